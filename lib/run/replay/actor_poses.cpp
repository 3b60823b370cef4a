#include "run/replay/actor_poses.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/failure.h"
#include "base/text.h"

namespace animbus {

struct ActorPoses::Puppet {
  std::int32_t id = 0;
  Symbol type = kEmptyText;
  ClipId clip = kNone;
  bool leaving = false;
  bool moving = false;
  /// `pose` and `memory` are as they were `played` seconds into the clip.
  Pose pose = kRestPose;
  std::vector<Fixed> memory;
  Fixed played = 0;
};

/// The host through which a clip's action moves a pose, for one moment in time.
class ActorPoses::ClipHost {
 public:
  ClipHost(ActorPoses& poses, ClipId clip, Pose& pose)
      : poses_(poses), scene_(*poses.program_.scene), clip_(scene_.clips[clip]), pose_(pose) {}

  bool begin_step(const Timeline::Step& step) {
    if (++steps_ > poses_.program_.limits.max_instant_steps) {
      refuse(step.span, "repeats with no time passing; give it a `wait` or an `over`");
    }
    poses_.spend(1);
    return true;
  }
  Fixed evaluate(ExprId expr) const { return scene_.exprs[expr].value; }
  Fixed read(const Move& move) const { return pose_[move.target]; }
  bool write(const Move& move, Int128 value) {
    if (!in_bounds(value)) refuse(move.span, "moves its actor past 10^12; use smaller amounts");
    pose_[move.target] = static_cast<Fixed>(value);
    poses_.spend(1);
    return true;
  }
  // The loader refuses effects, conditions and negative lengths in a clip.
  static bool run(Block /*effects*/) { return true; }
  static bool check_length(Fixed /*seconds*/, ExprId /*expr*/) { return true; }
  static bool test(const Timeline::Step& /*wait_until*/, bool& /*holds*/) { return true; }

 private:
  [[noreturn]] void refuse(const Span& span, std::string_view fault) const {
    throw Failure(fmt::format("{}: the action of clip `{}` {}", span.place(), clip_.name, fault));
  }

  ActorPoses& poses_;
  const Scene& scene_;
  const Clip& clip_;
  Pose& pose_;
  std::int64_t steps_ = 0;
};

ActorPoses::ActorPoses(const Program& program) : program_(program) {
  for (const Clip& clip : program.scene->clips) {
    stand_ins_.push_back(static_cast<ClipId>(stand_ins_.size()));
    actions_.push_back(clip.action ? compile_timeline(*clip.action) : Timeline{});
  }
  for (const Override& change : program.scenario->overrides) stand_ins_[change.from] = change.to;
  for (const Symbol type : program.scenario->cast) board(type);
}

ActorPoses::~ActorPoses() = default;

void ActorPoses::board(Symbol type) { puppets_.push_back({boarded_++, type}); }

void ActorPoses::play(const Playback& playback, const ClipPace& pace, Fixed now) {
  spend(std::ssize(puppets_));
  for (Puppet& puppet : puppets_) puppet.pose = pose_at(puppet, now);
  change_pace(pace, now);
  for (std::size_t i = 0; i < puppets_.size(); ++i) {
    Puppet& puppet = puppets_[i];
    const std::size_t entry = playback.per_actor ? i : 0;
    const ClipId named = entry < playback.entries.size() ? playback.entries[entry].clip : kNone;
    puppet.clip = named == kNone ? kNone : stand_ins_[named];
    puppet.played = 0;
    puppet.moving = puppet.clip != kNone && !actions_[puppet.clip].strands.empty();
    if (!puppet.moving) continue;
    if (pace.played > 0) puppet.pose = start_that_leads_to(puppet);
    start_action(puppet);
  }
}

void ActorPoses::change_pace(const ClipPace& pace, Fixed now) {
  began_ = now;
  pace_ = pace;
}

void ActorPoses::start_action(Puppet& puppet) {
  puppet.memory.assign(actions_[puppet.clip].memory_size, 0);
  ClipHost host(*this, puppet.clip, puppet.pose);
  TimelinePlayer(actions_[puppet.clip], puppet.memory.data(), host).start();
}

/// The pose from which the skipped part of the action would lead to the one that the puppet has.
/// Each channel of the result is linear in that of the start, so two trials find it. Where the
/// start makes next to no difference, a `to` is over, and the puppet has to jump.
Pose ActorPoses::start_that_leads_to(const Puppet& puppet) {
  constexpr Fixed kShift = 1000 * kOne;
  const auto result_from = [&](Fixed shift) {
    Puppet trial = puppet;
    for (Fixed& channel : trial.pose) channel += shift;
    start_action(trial);
    return pose_at(trial, began_);
  };
  const Pose plain = result_from(0);
  const Pose shifted = result_from(kShift);
  Pose start = puppet.pose;
  for (std::size_t i = 0; i < start.size(); ++i) {
    const Int128 effect = shifted[i] - plain[i];
    if (effect < kShift / 10'000) continue;
    const Int128 wanted = start[i] + divide_rounded(Int128{start[i] - plain[i]} * kShift, effect);
    if (in_bounds(wanted)) start[i] = static_cast<Fixed>(wanted);
  }
  return start;
}

Pose ActorPoses::pose_at(Puppet& puppet, Fixed now) {
  if (!puppet.moving) return puppet.pose;
  const Timeline& action = actions_[puppet.clip];
  const Fixed length = program_.scene->clips[puppet.clip].length;
  const Int128 passed = Int128{pace_.played} + (pace_.stands ? 0 : now - began_);
  const bool is_over =
      passed >= divide_rounded(Int128{length} * pace_.seconds, Int128{pace_.clip_seconds});
  // A change of pace may round the part played down.
  const Fixed target = is_over
                           ? length
                           : static_cast<Fixed>(std::clamp<Int128>(
                                 divide_rounded(passed * pace_.clip_seconds, Int128{pace_.seconds}),
                                 puppet.played, length));
  const auto advance = [&](Puppet& which, Fixed seconds) {
    ClipHost host(*this, which.clip, which.pose);
    TimelinePlayer(action, which.memory.data(), host).advance(seconds);
    which.played += seconds;
  };
  Fixed next = 0;
  while ((next = time_to_next_end(action, puppet.memory.data())) <= target - puppet.played) {
    advance(puppet, next);
  }
  puppet.moving = next != kNever && !is_over;
  if (next == kNever || target == puppet.played) return puppet.pose;
  // A `to` and a `by` on one channel make the result depend on the stops, so a look is no stop.
  Puppet glimpse = puppet;
  advance(glimpse, target - puppet.played);
  if (is_over) puppet.pose = glimpse.pose;
  return glimpse.pose;
}

void ActorPoses::note_leaving(std::int32_t actor) { puppets_[actor].leaving = true; }

void ActorPoses::change_cast(const State& state) {
  std::erase_if(puppets_, [](const Puppet& puppet) { return puppet.leaving; });
  const Cast cast = cast_of(state);
  while (puppets_.size() < cast.size()) board(cast[puppets_.size()]);
}

std::vector<PosedActor> ActorPoses::at(Fixed now) {
  std::vector<PosedActor> actors;
  actors.reserve(puppets_.size());
  for (Puppet& puppet : puppets_) {
    actors.push_back({puppet.id, puppet.type, puppet.clip, pose_at(puppet, now)});
  }
  const Anchor& place = program_.scenario->anchor;
  const std::int32_t leader = place.actor <= std::ssize(actors) ? place.actor - 1 : kNone;
  const Pose anchor = leader == kNone ? Pose{place.x, place.y, place.angle} : actors[leader].pose;
  for (std::int32_t i = 0; i < std::ssize(actors); ++i) {
    if (i != leader) actors[i].pose = anchored(actors[i].pose, anchor);
  }
  return actors;
}

bool ActorPoses::is_moving() const {
  return !pace_.stands &&
         std::ranges::any_of(puppets_, [](const Puppet& puppet) { return puppet.moving; });
}

std::int32_t ActorPoses::id_of(std::int32_t actor) const { return puppets_[actor].id; }

void ActorPoses::spend(Int128 work) {
  work_ += work;
  if (work_ <= program_.limits.max_work) return;
  throw Failure(fmt::format(
      "the poses of this run need more than the limit of {} units of work; shorten it with "
      "--max-time, lower --fps or raise --max-work",
      with_commas(program_.limits.max_work)));
}

Pose anchored(const Pose& pose, const Pose& anchor) {
  constexpr double kRadiansPerDegree = std::numbers::pi / 180;
  const double angle = to_double(modulo(anchor[kRotation], 360 * kOne)) * kRadiansPerDegree;
  // Rounded at once, so that the last bits of a sine, which differ by machine, do not count.
  constexpr Int128 kFine = Int128{kOne} * 1000;
  const Int128 cosine = std::llround(std::cos(angle) * static_cast<double>(kFine));
  const Int128 sine = std::llround(std::sin(angle) * static_cast<double>(kFine));
  const auto coarse = [&](Int128 fine) { return static_cast<Fixed>(divide_rounded(fine, kFine)); };
  return {anchor[kPoseX] + coarse(pose[kPoseX] * cosine - pose[kPoseY] * sine),
          anchor[kPoseY] + coarse(pose[kPoseX] * sine + pose[kPoseY] * cosine),
          anchor[kRotation] + pose[kRotation], pose[kScaleX], pose[kScaleY]};
}

}  // namespace animbus
