#include "analysis/ranges/box_stepper.h"

#include <utility>

#include "engine/outcome.h"
#include "model/walk.h"

// A step may drop no state without an `Event` that says why, and may change no slot but through
// `BoxSpace::move`: the game would take the first for a way out, and the second for progress.

namespace animbus {
namespace {

/// After so many turns in no time a step ends, so that a circle of them shows as a cycle of boxes.
constexpr std::int32_t kMostTurns = 7;

Boxes just(Box box) {
  Boxes boxes;
  if (!box.empty()) boxes.push_back(std::move(box));
  return boxes;
}

}  // namespace

CellId cell_of(const Scene& scene, Place place) {
  if (place.kind <= Place::Kind::cell) return place.id;
  if (place.kind != Place::Kind::road) return scene.phases[place.id].stage;
  const Road& road = scene.roads[place.id];
  return road.to_cell != kNone ? road.to_cell : scene.phases[road.to_phase].stage;
}

BoxStepper::BoxStepper(const Program& program, const Usage& usage, const Precision& precision,
                       Budget& budget)
    : program_(program),
      scene_(*program.scene),
      usage_(usage),
      precision_(precision),
      budget_(budget),
      space_(scene_, usage, precision.detail),
      partition_(space_, budget, precision.cuts, precision.scopes),
      evaluator_(scene_, usage, space_, partition_, budget),
      inputs_only_(scene_.roads.size()),
      reach_(scene_),
      truths_(scene_.roads.size()) {
  if (precision.is_fine() && !scene_.promises.empty()) promise_ = &scene_.promises.front();
  for (const VarId counter : {kCellLoops, kPhaseLoops, kTotalLoops})
    counts_loops_ |= usage.variables[counter].read;
  evaluator_.keeps_ends = promise_ != nullptr;
  for (const Clip& clip : scene_.clips) clip_lengths_.push_back(point(clip.length));
  for (const Scenario& scenario : scene_.scenarios) {
    for (const Override& change : scenario.overrides) {
      Interval& lengths = clip_lengths_[change.from];
      lengths = hull(lengths, point(scene_.clips[change.to].length));
    }
  }
  if (!program.is_plain) survey_timing();
}

bool BoxStepper::can_follow() const {
  const auto acts_late = [](const Phase& phase) { return !phase.hooks.on_first_frame.empty(); };
  // Another machine's road brings a test of promises at which this one has not looked yet.
  return !usage_.others_recast && (scene_.layers.empty() || promise_ == nullptr) &&
         (scene_.frame == 0 || std::ranges::none_of(scene_.phases, acts_late));
}

Events BoxStepper::step(Place place, Box box, Events goal, std::vector<Lead>& leads) {
  budget_.spend(8 + std::ssize(box.slots) / 4);
  goal_ = goal;
  leads_ = &leads;
  leads.clear();
  taken_.clear();
  evaluator_.events = 0;
  depth_ = 0;
  box.turns = 0;
  partition_at(place);
  space_.free_inputs(box);
  if (place.kind == Place::Kind::start) evaluator_.let_world_write(box);
  if (place.kind == Place::Kind::loop || place.kind == Place::Kind::road) {
    play(place, std::move(box));
  } else {
    add_entry(place, just(std::move(box)), 0);
  }
  for (std::size_t i = 0; i < turns_.size() && !budget_.is_spent(); ++i) {
    Turn turn = std::move(turns_[i]);
    depth_ = turn.depth;
    if (partition_.enter(turn.here.cell)) partition_.cut(turn.boxes);
    take_turn(turn.first, turn.here, turn.fading, turn.boxes);
  }
  turns_.clear();
  watch_ends();
  return evaluator_.events;
}

const Partition& BoxStepper::partition_at(Place place) {
  partition_.enter(cell_of(scene_, place));
  return partition_;
}

Box BoxStepper::at_looks(Place place, Box box, Moment from) {
  looks_from_ = from;
  looks_ = {};
  std::vector<Lead> unused;
  if (precision_.is_fine()) unfold(place, box);
  step(place, std::move(box), 0, unused);
  looks_from_.reset();
  return std::move(looks_);
}

Interval BoxStepper::length(const Box& box, const Playback& playback) const {
  const Interval actors = space_.get(box, kActorCount);
  Interval longest = point(0);
  Fixed number = 0;
  for (const Playback::Entry& entry : playback.entries) {
    const Interval own = entry.clip != kNone ? clip_lengths_[entry.clip] : point(entry.seconds);
    number += kOne;
    if (number <= actors.low) longest.low = std::max(longest.low, own.low);
    if (number <= actors.high) longest.high = std::max(longest.high, own.high);
  }
  return longest;
}

Interval BoxStepper::length_at(Place place, const Box& box) const {
  if (place.kind == Place::Kind::loop) {
    const Interval whole = loop_length(place.id, box);
    if (place.entrance == kNone || place.loops > 0) return whole;
    const Interval offset = offset_of(place.entrance);
    return {whole.low - share_of(offset.high, whole.low),
            whole.high - (whole.high < kMaxFixed ? share_of(offset.low, whole.high) : 0)};
  }
  if (place.kind != Place::Kind::road) return point(0);
  const Road& road = scene_.roads[place.id];
  const Interval seconds = length(box, road.transition);
  return {seconds.low, road.transition_share != 0 ? kMaxFixed : seconds.high};
}

bool BoxStepper::may_be_instant(Place place, const Box& box) const {
  return place.kind != Place::Kind::road && length_at(place, box).low == 0;
}

void BoxStepper::play(Place place, Box box) {
  if (evaluator_.plan != nullptr) return play_as_planned(place, std::move(box));
  Interval seconds = length_at(place, box);
  const bool loops = place.kind == Place::Kind::loop;
  if (!loops) seconds.low = std::max<Fixed>(seconds.low, 1);
  const bool looks = loops && !program_.flow[program_.phases[place.id].at_stop].is_last();
  if (seconds.high > 0 && (looks || promise_ != nullptr)) {
    Boxes staying = stop_inside(place, box);
    const std::size_t first = leads_->size();
    add_leads(place, std::move(staying), *leads_);
    for (Lead& lead : std::span(*leads_).subspan(first)) lead.stays = true;
  }
  finish(place, after_time(place, std::move(box), seconds));
}

void BoxStepper::play_as_planned(Place place, Box box) {
  Interval seconds = length_at(place, box);
  if (place.kind != Place::Kind::loop) {
    seconds.low = std::max<Fixed>(seconds.low, 1);
    return finish(place, after_time(place, std::move(box), seconds));
  }
  const PhaseCode& phase = program_.phases[place.id];
  const FlowOp& first = program_.flow[phase.at_stop];
  const Interval fade = fade_of(place.entrance);
  // Any number of stops may lie ahead, and one stands for them only if it changes nothing.
  const bool has_many_stops =
      phase.has_exit_parts || !scene_.layers.empty() ||
      (fade.high > 0 && (scene_.frame > 0 || scene_.roads[place.entrance].can_be_cut_by_source() ||
                         program_.cells[scene_.phases[place.id].stage].cuts_fades));
  const auto pass_stops = [&](Looks looks) {
    if (first.code == FlowOp::Code::run || promise_ != nullptr) evaluator_.events |= kFault;
    stop_inside(place, box, looks);
  };
  const bool can_stop = !first.is_last() && seconds.low > 1 &&
                        (fade.high == 0 || time_in_phase(place, box).low > fade.high + 1);
  if (can_stop && evaluator_.plan->decide({Plan::Decision::Kind::stop}, 2) == 1) {
    if (has_many_stops && fade.high > 0) pass_stops(kInFade);
    return add_leads(place, stop_inside(place, box, kOutOfFade), *leads_);
  }
  // A clock that stands brings no end of a loop.
  if (seconds.high >= kMaxFixed) evaluator_.events |= kFault;
  if (has_many_stops) {
    pass_stops(kAnyLook);
  } else if (fade.high > 0) {
    for (Box& stopped : stop_inside(place, box, kOutOfFade))
      finish(place, after_time(place, std::move(stopped), seconds));
  }
  finish(place, after_time(place, std::move(box), seconds));
}

Boxes BoxStepper::after_time(Place place, Box box, Interval seconds) {
  const Box before = seconds.low == 0 && space_.full_integrity() != kNone ? box : Box();
  space_.pass_time(box, seconds);
  const CellId from = place.kind == Place::Kind::road ? scene_.roads[place.id].from_cell : kNone;
  if (from != kNone && !scene_.cells[from].has_phases()) set_own(box, kPhaseTime, point(0));
  if (seconds.high > 0 && (seconds.low > 0 || evaluator_.plan == nullptr))
    evaluator_.let_world_write(box);
  if (!before.empty()) {
    Interval& full = box.slots[space_.full_integrity()];
    full = hull(full, before.slots[space_.full_integrity()]);
  }
  if (usage_.variables[kIntegrity].foreign && !box.empty())
    box.slots[space_.full_integrity()].low = 1;
  Boxes boxes = just(std::move(box));
  if (!space_.timed().empty()) partition_.cut(boxes);
  return boxes;
}

Boxes BoxStepper::stop_inside(Place place, const Box& box, Looks looks) {
  // Another machine may bring a look in the instant in which the loop began.
  const Interval played = {scene_.layers.empty() ? 1 : 0,
                           std::max<Fixed>(length_at(place, box).high, 1)};
  Box later = box;
  if (place.kind == Place::Kind::loop) set_own(later, kProgress, {0, kOne});
  if (played.low == 0) evaluator_.let_world_write(later);
  Boxes boxes = after_time(place, std::move(later), played);
  if (place.kind == Place::Kind::loop) {
    const Interval fade = fade_of(place.entrance);
    const FlowId first = program_.phases[place.id].at_stop;
    Boxes fading = (looks & kInFade) != 0 && fade.high > 0 ? boxes : Boxes();
    if ((looks & kOutOfFade) == 0 || time_in_phase(place, box).high <= fade.low) boxes.clear();
    take_turn(first, whereabouts_of(place.id), {place.entrance, place.loops, true}, fading);
    take_turn(first, whereabouts_of(place.id), {}, boxes);
    partition_.gather(boxes, std::move(fading));
  }
  watch(Occasion::rest, boxes);
  // The loop or transition still ends when it would have.
  for (Box& stopped : boxes) {
    const std::uint32_t rewritten = stopped.rewritten;
    space_.pass_time(stopped, mirrored(played));
    for (std::size_t i = 0; i < space_.timed().size(); ++i) {
      if ((rewritten >> i & 1U) != 0) continue;
      const Slot slot = space_.timed()[i].slot;
      stopped.slots[slot] = box.slots[slot];
      if (!box.moved.empty()) stopped.moved[slot] = box.moved[slot];
    }
  }
  return boxes;
}

void BoxStepper::begin(Place stretch, Box box) {
  const Interval seconds = length_at(stretch, box);
  const bool loops = stretch.kind == Place::Kind::loop;
  const bool may_look_again = loops && !scene_.layers.empty() && fade_of(stretch.entrance).low == 0;
  if (may_look_again && evaluator_.plan != nullptr) look_again(stretch, box);
  if (!precision_.is_fine()) {
    if (loops || seconds.low > 0) return add_leads(stretch, just(std::move(box)), *leads_);
    return finish(stretch, after_time(stretch, std::move(box), seconds));
  }
  if (seconds.high > 0) {
    Boxes resting = just(seconds.low > 0 ? std::exchange(box, {}) : box);
    watch(Occasion::rest, resting);
    add_leads(stretch, std::move(resting), *leads_);
  }
  if (loops && depth_ >= kMostTurns) return add_leads(stretch, just(std::move(box)), *leads_);
  finish(stretch, just(std::move(box)));
}

// The world writes nothing between a machine's turn and the look that another's turn brings.
void BoxStepper::look_again(Place loop, Box box) {
  space_.free_foreign(box);
  Boxes boxes = just(std::move(box));
  take_turn(program_.phases[loop.id].at_stop, whereabouts_of(loop.id), {}, boxes);
}

void BoxStepper::finish(Place stretch, Boxes boxes) {
  if (boxes.empty()) return;
  if (stretch.kind == Place::Kind::loop) {
    const FlowId first = program_.phases[stretch.id].at_loop_end;
    const Whereabouts here = whereabouts_of(stretch.id);
    if (const Interval fade = fade_of(stretch.entrance); fade.high > 0) {
      Interval played = time_in_phase(stretch, boxes.front());
      for (const Box& box : boxes) played = hull(played, time_in_phase(stretch, box));
      if (played.low < fade.high)
        turns_.push_back({first, here, boxes, depth_ + 1, {stretch.entrance, stretch.loops, true}});
      if (played.high < fade.low) return;
    }
    return turns_.push_back({first, here, std::move(boxes), depth_ + 1});
  }
  const Road& road = scene_.roads[stretch.id];
  const RoadId entrance = road.fades() || road.offset != kNone ? stretch.id : kNone;
  enter(road.to_cell != kNone ? Place{Place::Kind::cell, road.to_cell}
                              : Place{Place::Kind::phase, road.to_phase, entrance},
        std::move(boxes));
}

void BoxStepper::enter(Place place, Boxes boxes) {
  if (!precision_.is_fine() || depth_ >= kMostTurns)
    return add_leads(place, std::move(boxes), *leads_);
  add_entry(place, std::move(boxes), depth_ + 1);
}

void BoxStepper::add_entry(Place place, Boxes boxes, std::int32_t depth) {
  if (place.kind != Place::Kind::phase)
    return turns_.push_back({program_.cells[place.id].entry, {place.id}, std::move(boxes), depth});
  const Interval fade = fade_of(place.entrance);
  Turn turn = {program_.phases[place.id].entry,
               whereabouts_of(place.id),
               std::move(boxes),
               depth,
               {place.entrance, 0, fade.high > 0}};
  if (fade.high > 0 && fade.low == 0) turns_.emplace_back(turn).fading.is_in_fade = false;
  turns_.push_back(std::move(turn));
}

void BoxStepper::add_leads(Place place, Boxes boxes, std::vector<Lead>& leads) {
  const CellId here = partition_.cell();
  partition_at(place);
  std::erase_if(boxes, [](const Box& box) { return box.empty(); });
  for (Box& box : boxes) forget(place, box);
  partition_.cut(boxes);
  for (Box& box : boxes) {
    space_.drop_inputs(box);
    leads.push_back({place, std::move(box)});
  }
  partition_.enter(here);
}

void BoxStepper::take_turn(FlowId first, Whereabouts here, Fading fading, Boxes& boxes) {
  using Code = FlowOp::Code;
  const std::span<const FlowOp> ops = program_.ops_from(first);
  const Fading outer = std::exchange(fading_, fading);
  const auto takes_roads = [](const FlowOp& op) {
    return op.code == Code::choose || op.code == Code::if_fading || op.code == Code::require_fit;
  };
  auto op = ops.begin();
  for (; op != ops.end() && !takes_roads(*op); ++op) follow(*op, here, boxes);
  // No effect is left to divide a box.
  for (Box& box : boxes) {
    sure_roads_.clear();
    for (auto later = op; later != ops.end() && !box.empty() && !budget_.is_spent(); ++later) {
      if (later->code != Code::choose || !fading.is_in_fade) follow(*later, here, box);
    }
  }
  fading_ = outer;
  std::erase_if(boxes, [](const Box& box) { return box.empty(); });
}

void BoxStepper::follow(const FlowOp& op, Whereabouts here, Boxes& boxes) {
  if (op.code == FlowOp::Code::run) return evaluator_.run(boxes, *program_.effect_lists[op.detail]);
  if (op.code == FlowOp::Code::change_cast) return evaluator_.change_cast(boxes);
  for (Box& box : boxes) follow(op, here, box);
  std::erase_if(boxes, [](const Box& box) { return box.empty(); });
  if (op.code == FlowOp::Code::count_loop && counts_loops_) partition_.cut(boxes);
}

void BoxStepper::follow(const FlowOp& op, Whereabouts here, Box& box) {
  using Code = FlowOp::Code;
  const auto set = [&](VarId id, Fixed value) {
    space_.move(box, space_.slot_of(id), point(value));
  };
  switch (op.code) {
    case Code::enter_cell:
      reach_.cells[op.id] = true;
      set(kCurrentCell, scene_.cells[op.id].symbol);
      for (const VarId cleared : {kCurrentPhase, kCellLoops, kPhaseLoops, kPhaseTime, kProgress})
        set(cleared, 0);
      break;
    case Code::enter_phase:
      reach_.phases[op.id] = true;
      set(kCurrentPhase, scene_.phases[op.id].symbol);
      for (const VarId cleared : {kPhaseLoops, kPhaseTime}) set(cleared, 0);
      set_own(box, kProgress, offset_of(fading_.entrance));
      break;
    case Code::require: return require(op, box);
    case Code::if_fading:
      if (!fading_.is_in_fade || op.moment == Moment::entry) return;
      if (!looks_from_) return choose_in_fade(op, here, box);
      [[fallthrough]];
    case Code::choose:
      if (!looks_from_)
        return evaluator_.plan != nullptr ? choose_as_planned(op, here, box)
                                          : choose(op, here, box);
      if (op.moment >= *looks_from_) merge(looks_, box);
      return box.clear();
    case Code::count_loop:
      for (const VarId counter : {kCellLoops, kPhaseLoops, kTotalLoops}) {
        if (const Slot slot = space_.slot_of(counter); slot != kNone)
          space_.move(box, slot, sum_of(box.slots[slot], point(kOne)), point(kOne));
      }
      set(kProgress, kOne);
      break;
    case Code::let_world_act: return evaluator_.let_world_write(box);
    case Code::require_fit: return require_fit(op, here, box);
    case Code::ignite: return ignite(scene_.cells[op.id], std::exchange(box, {}));
    case Code::begin_loop: {
      Place loop = {Place::Kind::loop, here.phase, fading_.entrance};
      if (op.moment == Moment::loop_end) {
        set(kProgress, 0);
        if (fading_.is_in_fade) loop.loops = std::min(fading_.loops + 1, kManyFadingLoops);
      }
      // These may fault, or read what is not sent.
      for (const ExprId pace :
           {scene_.phases[here.phase].live_speed, scene_.phases[here.phase].live_length})
        evaluator_.value(box, pace);
      return begin(loop, std::exchange(box, {}));
    }
    case Code::begin_transition: return begin({Place::Kind::road, op.id}, std::exchange(box, {}));
    case Code::end:
      return evaluator_.end(static_cast<Ending>(op.id) == Ending::depot ? kArrival : kStranding,
                            std::exchange(box, {}));
    case Code::run:
    case Code::change_cast:
    case Code::unless_held:
    case Code::rest: break;
  }
}

void BoxStepper::require(const FlowOp& op, Box& box) {
  const Conditions& conditions = *program_.requirements[op.detail];
  if (usage_.focus == kBus) {
    Split parts = evaluator_.split(std::move(box), conditions);
    evaluator_.end(kBrokenAlways, parts.no);
    box = std::move(parts.yes);
    return;
  }
  Box of_bus = box;
  for (const VarId id : kOwnBuiltins) space_.set(of_bus, id, space_.declared(id));
  evaluator_.end(kBrokenAlways, evaluator_.split(std::move(of_bus), conditions).no);
}

void BoxStepper::require_fit(const FlowOp& op, Whereabouts here, Box& box) {
  if (!usage_.cast_changes() || looks_from_) return;
  Box unfit = box;
  if (space_.keep_fitting(box, scene_.cells[here.cell])) return;
  if (!op.range.empty() && !fading_.is_in_fade) {
    const std::vector<RoadId> before = sure_roads_;
    evaluator_.plan != nullptr ? choose_as_planned(op, here, unfit) : choose(op, here, unfit);
    sure_roads_ = before;
  }
  evaluator_.end(kStranding, unfit);
}

void BoxStepper::ignite(const Cell& stage, const Box& box) {
  std::vector<PhaseId> possible;
  std::vector<PhaseId> sure;
  for (const PhaseId phase : stage.ignitions) {
    const Interval weight = evaluator_.value(box, scene_.phases[phase].weight);
    if (weight.low < 0) evaluator_.end(kFault, box);
    if (weight.high > 0) possible.push_back(phase);
    if (weight.low > 0) sure.push_back(phase);
  }
  if (sure.empty()) evaluator_.end(kFault, box);
  if (evaluator_.plan != nullptr && !sure.empty()) {
    const Plan::Decision which = {Plan::Decision::Kind::ignition, sure.front(), box.turns};
    possible = {sure[evaluator_.plan->decide(which, end_of(sure))]};
  }
  for (const PhaseId phase : possible) enter({Place::Kind::phase, phase}, just(box));
}

void BoxStepper::watch(Occasion occasion, Boxes& boxes) {
  if (promise_ == nullptr) return;
  evaluator_.is_watching = true;
  for (const FlowOp& op : program_.ops_watching(occasion)) follow(op, {}, boxes);
  evaluator_.is_watching = false;
  for (Box& box : boxes) {
    if (space_.get(box, promise_->flag).high != 0) evaluator_.events |= kFlagRaised;
    space_.narrow(box, promise_->flag, point(0));
    if (box.empty() || promise_->kind != Promise::Kind::eventually) continue;
    if (space_.get(box, promise_->active).low == 0) evaluator_.events |= kPayment;
    if ((goal_ & kPayment) != 0) space_.narrow(box, promise_->active, point(kOne));
  }
  std::erase_if(boxes, [](const Box& box) { return box.empty(); });
}

void BoxStepper::watch_ends() {
  for (BoxEvaluator::End& end : std::exchange(evaluator_.ends, {})) {
    // Only a real run can tell what such a promise makes of an empty bus.
    const auto minds = [&](ExprId part) { return depends_on_cast(scene_, part); };
    if (end.is_deserted && std::ranges::any_of(promise_->conditions(), minds))
      evaluator_.events |= kFlagRaised;
    Boxes boxes = just(std::move(end.box));
    watch(end.how == kArrival ? Occasion::arrival : Occasion::end, boxes);
    if (promise_->kind != Promise::Kind::eventually || (end.how & kEndsByTheScene) == 0) continue;
    for (const Box& box : boxes) {
      if (space_.get(box, promise_->active).high != 0) evaluator_.events |= kFlagRaised;
    }
  }
}

}  // namespace animbus
