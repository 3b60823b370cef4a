#include "run/replay/recording.h"

#include <algorithm>
#include <map>

#include "engine/scenario_world.h"
#include "engine/stepper.h"
#include "run/replay/follower.h"
#include "run/sim/seeded_chance.h"

namespace animbus {
namespace {

class Recorder : public PoseFollower {
 public:
  using Kind = Recording::Visit::Kind;

  Recorder(const Program& code, Fixed fps, std::size_t samples, Recording& recording)
      : PoseFollower(code), clock_(fps), samples_left_(samples), recording_(recording) {
    recording.visits.resize(scene.machine_count());
    take_poses(0);
  }

  void entered_cell(const State& state) { visit(state, Kind::cell, state.cell); }
  void entered_phase(const State& state) { visit(state, Kind::phase, state.phase); }

  void began_loop(const State& state) {
    PoseFollower::began_loop(state);
    if (state.slots[kPhaseLoops] > 0) visit(state, Kind::phase, state.phase);
    if (is_past(state.slots[kTime])) return;
    Recording::Visit& loop = recording_.visits[state.machine].back();
    loop.length = state.left;
    if (!program.is_plain) set_pace(loop, state, state.length - state.left);
  }

  void began_transition(const State& state) {
    PoseFollower::began_transition(state);
    visit(state, Kind::road, state.road, state.left);
  }

  void time_passed(const State& state, Fixed seconds) {
    const Fixed now = state.slots[kTime];
    PoseFollower::time_passed(state, seconds);
    for (MachineId id = 0; id < state.machine_count() && !is_past(now - seconds); ++id)
      follow_pace(recording_.visits[id], state.position(id), now, seconds);
    take_poses(now - seconds);
    for (std::int64_t frame = clock_.first_from(now - seconds + 1);
         poses.is_moving() && clock_.time_of(frame) < now; ++frame) {
      if (!take_poses(static_cast<Fixed>(clock_.time_of(frame)))) break;
    }
  }

  void wrote(const State& state, VarId variable, Fixed before, const Effect* /*cause*/) {
    change(state, kNone, scene.variables[variable], before, state.slots[variable]);
  }

  void wrote_actor(const State& state, std::int32_t actor, std::int32_t variable, Fixed before,
                   const Effect* /*cause*/) {
    change(state, poses.id_of(actor), scene.actor_variables[variable], before,
           state.actor(actor)[State::kActorVariables + variable]);
  }

  void emptied_queues(const State& state, Fixed integrity_before) {
    const Fixed now = state.slots[kTime];
    PoseFollower::emptied_queues(state, integrity_before);
    wrote(state, kIntegrity, integrity_before, nullptr);
    if (is_past(now)) return;
    for (const std::int32_t id : aboard_) recording_.tracks[id].left_at = now;
    take_poses(now);
  }

  /// Returns whether there was room.
  bool take_poses(Fixed time) {
    if (is_past(time)) return false;
    aboard_.clear();
    for (const PosedActor& actor : poses.at(time)) {
      if (actor.id == std::ssize(recording_.tracks)) recording_.tracks.push_back({actor.type});
      Recording::Track& track = recording_.tracks[actor.id];
      aboard_.push_back(actor.id);
      track.left_at = kNever;
      if (!track.keys.empty() && track.keys.back().time == time) track.keys.pop_back();
      const bool is_new = track.keys.empty() || track.keys.back().pose != actor.pose ||
                          track.keys.back().clip != actor.clip;
      if (is_new) track.keys.push_back({time, actor.clip, actor.pose});
      if (is_new || poses.is_moving()) count_sample(time);
    }
    return true;
  }

  bool is_past(Fixed time) const { return time > recording_.until; }
  bool is_full() const { return samples_left_ == 0; }

 private:
  void count_sample(Fixed time) {
    if (samples_left_ == 0 || --samples_left_ > 0) return;
    recording_.is_cut = true;
    recording_.until = time;
  }

  static void set_pace(Recording::Visit& loop, const MachineState& at, Fixed played) {
    loop.length = at.stands ? 0 : at.length;
    loop.part = at.length > 0 ? static_cast<Fixed>(divide(played, at.length)) : 0;
  }

  /// Notes a pace that a machine took up before the last `seconds`.
  void follow_pace(std::vector<Recording::Visit>& visits, const MachineState& at, Fixed now,
                   Fixed seconds) {
    if (at.rest != Rest::loop || !scene.phases[at.phase].is_live()) return;
    Recording::Visit loop = visits.back();
    if (loop.length == (at.stands ? 0 : at.length)) return;
    loop.fade = std::max<Fixed>(loop.time + loop.fade - (now - seconds), 0);
    loop.time = now - seconds;
    set_pace(loop, at, played_before(at, seconds));
    visits.push_back(loop);
  }

  void visit(const State& state, Kind kind, std::int32_t id, Fixed length = 0) {
    const Fixed now = state.slots[kTime];
    if (is_past(now)) return;
    recording_.visits[state.machine].push_back(
        {now, kind, id, length, state.slots[kTotalLoops] / kOne, 0, state.fade.left});
  }

  void change(const State& state, std::int32_t actor, const Variable& variable, Fixed before,
              Fixed after) {
    const Fixed now = state.slots[kTime];
    if (before == after || variable.is_made_up || is_past(now) || is_full()) return;
    const auto [place, is_new] = series_.try_emplace({actor, &variable}, recording_.series.size());
    if (is_new) {
      const Fixed since = actor == kNone ? 0 : recording_.tracks[actor].keys.front().time;
      recording_.series.push_back({variable.name, variable.type, actor, {{since, before}}});
    }
    recording_.series[place->second].values.push_back({now, after});
    count_sample(now);
  }

  FrameClock clock_;
  std::size_t samples_left_;
  Recording& recording_;
  std::vector<std::int32_t> aboard_;
  std::map<std::pair<std::int32_t, const Variable*>, std::size_t> series_;
};

}  // namespace

Recording record_run(const Program& program, std::uint64_t seed, std::uint64_t run, Fixed fps,
                     const RecordingLimits& limits) {
  Recording recording;
  recording.end = trace_run(program, seed, run, [&](const TraceEvent& event) {
    if (event.kind == TraceEvent::Kind::end) recording.story = event.detail;
    if (recording.is_cut || event.is_repeat) return;
    recording.until = event.time;
    recording.is_cut = recording.events.size() == limits.events;
    if (recording.is_cut) return;
    recording.events.push_back(
        {event.kind, event.time, event.subject, event.detail, {}, event.is_made_up, event.layer});
  });

  Recorder recorder(program, fps, limits.samples, recording);
  Stepper<SeededChance, ScenarioWorld, Recorder&> bus(program, initial_state(program),
                                                      SeededChance(seed, run), {}, recorder);
  while (!bus.state.ended() && !recorder.is_past(bus.state.slots[kTime])) bus.step();
  recorder.take_poses(bus.state.slots[kTime]);

  std::erase_if(recording.events, [&](const TraceEvent& event) {
    return event.is_made_up || event.time > recording.until;
  });
  std::ranges::stable_sort(recording.series,
                           [](const auto& a, const auto& b) { return a.actor < b.actor; });
  return recording;
}

}  // namespace animbus
