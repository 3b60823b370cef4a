#include "analysis/ranges/ranges.h"

#include <tuple>
#include <utility>

#include "engine/outcome.h"

namespace animbus {
namespace {

/// How often a place's box may grow before its bounds jump to thresholds, and to their limits.
constexpr int kExactGrowths = 3;
constexpr int kSteppedGrowths = 24;

}  // namespace

Ranges::Ranges(const Program& program, const Usage& usage, const SceneGraph& graph, Budget& budget)
    : program_(program),
      scene_(*program.scene),
      usage_(usage),
      graph_(graph),
      budget_(budget),
      space_(scene_, usage),
      evaluator_(scene_, space_, budget),
      inputs_only_(scene_.roads.size()),
      reach_(scene_) {
  for_each_effect(scene_, [&](const Effect& effect) {
    Conditions read = effect.when;
    read.insert(read.end(), {effect.value, effect.chance});
    for (const VarId id : variables_in(scene_, read))
      effects_read_triggers_ |= variable_at(scene_, id).trigger;
  });
  for (const Clip& clip : scene_.clips) clip_lengths_.push_back(point(clip.length));
  for (const Scenario& scenario : scene_.scenarios) {
    for (const Override& change : scenario.overrides) {
      Interval& lengths = clip_lengths_[change.from];
      lengths = hull(lengths, point(scene_.clips[change.to].length));
    }
  }
}

bool Ranges::follow_from_start(const Box& start) {
  for (const CellId ticket : cells_of_kind(scene_, CellKind::ticket)) flow(ticket, start);
  return settle(false);
}

bool Ranges::follow_to_no_depot(PhaseId phase, const Box& looping) {
  flow(entry_of(phase) + 1, looping);
  return settle(true);
}

std::vector<bool> Ranges::roads_closed_anywhere() {
  std::vector<bool> closed(scene_.roads.size());
  judging_only_ = true;
  std::vector<bool> judged(program_.groups.size());
  for (const FlowOp& op : program_.flow) {
    if (op.code != FlowOp::Code::choose || op.moment != Moment::loop_end || judged[op.range.begin])
      continue;
    judged[op.range.begin] = true;
    Box box = space_.anywhere();
    sure_roads_.clear();
    choose(op, {}, box);
    if (budget_.is_spent()) break;
    for (const Candidate& one : program_.candidates_of(op))
      closed[one.road] = !reach_.roads[one.road];
  }
  return closed;
}

Box Ranges::at_looks(RoadId road) {
  if (places_.empty()) return space_.anywhere();
  const Road& it = scene_.roads[road];
  const auto looks_of = [](const Road& of) {
    return std::tuple(of.from_cell, of.from_phase, is_looked_at_between_loop_ends(of));
  };
  if (last_watched_ != nullptr && looks_of(*last_watched_) == looks_of(it)) return watched_box_;
  last_watched_ = &it;
  watched_ = is_looked_at_between_loop_ends(it) ? Moment::entry : Moment::loop_end;
  watched_box_.clear();
  judging_only_ = true;
  const auto visit_phase = [&](PhaseId phase) {
    visit(entry_of(phase));
    visit(entry_of(phase) + 1);
  };
  if (it.from_phase != kNone) {
    visit_phase(it.from_phase);
  } else if (it.from_cell != kNone) {
    visit(it.from_cell);
    for (const PhaseId phase : scene_.cells[it.from_cell].phases) visit_phase(phase);
  } else {
    for (PhaseId phase = 0; phase < std::ssize(scene_.phases); ++phase) visit_phase(phase);
  }
  watched_.reset();
  return watched_box_;
}

Box Ranges::at_loop_end(PhaseId id, Box box) {
  const Phase& phase = scene_.phases[id];
  space_.set(box, kTime, surviving(Op::add, space_.get(box, kTime), loop_length(box, phase)));
  for (const FlowOp& op : program_.ops_from(program_.phases[id].at_loop_end)) {
    if (op.code == FlowOp::Code::choose || op.code == FlowOp::Code::require_fit) break;
    follow(op, {phase.stage, id}, box);
  }
  return box;
}

Interval Ranges::length(const Box& box, const Playback& playback) const {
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

bool Ranges::settle(bool stop_at_depot) {
  while (!pending_.empty() && !budget_.is_spent() && !(stop_at_depot && met_depot_)) {
    const std::int32_t place = -pending_.top().second;
    pending_.pop();
    places_[place].queued = false;
    visit(place);
  }
  if (budget_.is_spent()) places_.clear();
  return !budget_.is_spent() && !(stop_at_depot && met_depot_);
}

void Ranges::flow(std::int32_t place, Box box) {
  if (box.empty() || judging_only_) return;
  if (places_.empty()) {
    places_.resize(entry_of(static_cast<PhaseId>(scene_.phases.size())));
    components_ = graph_.digraph().components().of;
    budget_.spend(std::ssize(places_) + std::ssize(scene_.roads));
  }
  space_.drop_inputs(box);
  Place& target = places_[place];
  // A new box costs its memory too.
  budget_.spend(2 + std::ssize(box.slots) / (target.box.empty() ? 1 : 8));
  merge(box, target.box);
  if (box.slots == target.box.slots && box.shapes == target.box.shapes) return;
  if (target.growths >= kExactGrowths) {
    space_.widen(target.box, box, target.growths == kSteppedGrowths);
  }
  if (target.growths < kSteppedGrowths) ++target.growths;
  target.box = std::move(box);
  if (std::exchange(target.queued, true)) return;
  const std::int32_t past_cells = place - entry_of(0);
  pending_.emplace(components_[past_cells < 0 ? place : graph_.phase_vertex(past_cells / 2)],
                   -place);
}

void Ranges::visit(std::int32_t place) {
  budget_.spend(1);
  Box box = places_[place].box;
  if (box.empty()) return;
  space_.free_inputs(box);
  budget_.spend(8);
  const std::int32_t past_cells = place - entry_of(0);
  if (past_cells < 0) return take_turn(program_.cells[place].entry, {place}, box);
  const PhaseId phase = past_cells / 2;
  if (past_cells % 2 == 1) return play_loop(phase, std::move(box));
  take_turn(program_.phases[phase].entry, {scene_.phases[phase].stage, phase}, box);
  flow(place + 1, std::move(box));
}

Interval Ranges::loop_length(const Box& box, const Phase& phase) const {
  return phase.speed == kOne ? length(box, phase.play) : Interval{0, kMaxFixed};
}

void Ranges::play_loop(PhaseId id, Box box) {
  const Interval seconds = loop_length(box, scene_.phases[id]);
  const Interval began = space_.get(box, kTime);
  const Whereabouts here = {scene_.phases[id].stage, id};
  if (seconds.high > 0) {
    Box stopped = box;
    space_.set(stopped, kTime, surviving(Op::add, began, {0, seconds.high}));
    take_turn(program_.phases[id].at_stop, here, stopped);
    // The loop still ends when it would have.
    space_.set(stopped, kTime, began);
    flow(entry_of(id) + 1, std::move(stopped));
  }
  space_.set(box, kTime, surviving(Op::add, began, seconds));
  take_turn(program_.phases[id].at_loop_end, here, box);
  flow(entry_of(id) + 1, std::move(box));
}

void Ranges::take_turn(FlowId first, Whereabouts here, Box& box) {
  sure_roads_.clear();
  for (const FlowOp& op : program_.ops_from(first)) follow(op, here, box);
}

void Ranges::follow(const FlowOp& op, Whereabouts here, Box& box) {
  using Code = FlowOp::Code;
  if (box.empty()) return;
  switch (op.code) {
    case Code::enter_cell:
      reach_.cells[op.id] = true;
      met_depot_ |= scene_.cells[op.id].kind == CellKind::depot;
      space_.set(box, kCurrentCell, point(scene_.cells[op.id].symbol));
      space_.set(box, kCurrentPhase, point(kEmptyText));
      for (const VarId counter : {kCellLoops, kPhaseLoops}) space_.set(box, counter, point(0));
      break;
    // Those who come have moved already, which spares the box from growing.
    case Code::enter_phase: reach_.phases[op.id] = true; break;
    case Code::run: return evaluator_.run(box, *program_.effect_lists[op.detail]);
    case Code::require:
      box = evaluator_.split(std::move(box), *program_.requirements[op.detail]).yes;
      break;
    case Code::choose:
      if (!watched_) return choose(op, here, box);
      if (op.moment >= *watched_) merge(watched_box_, box);
      return box.clear();
    case Code::count_loop:
      for (const VarId counter : {kCellLoops, kPhaseLoops, kTotalLoops}) {
        space_.set(box, counter, surviving(Op::add, space_.get(box, counter), point(kOne)));
      }
      break;
    case Code::let_world_act: return space_.free_inputs(box);
    case Code::change_cast: return empty_queues(box);
    case Code::require_fit:
      if (!watched_) may_strand_ |= !space_.keep_fitting(box, scene_.cells[here.cell]);
      break;
    case Code::ignite: return ignite(scene_.cells[op.id], box);
    case Code::begin_transition: return travel(scene_.roads[op.id], std::move(box));
    case Code::end:
      may_strand_ |= outcome_of(static_cast<Ending>(op.id)) == Outcome::stranded;
      break;
    case Code::begin_loop:
    case Code::rest: break;
  }
}

void Ranges::ignite(const Cell& stage, const Box& box) {
  for (const PhaseId phase : stage.ignitions) {
    if (evaluator_.value(box, scene_.phases[phase].weight).high <= 0) continue;
    Box entering = box;
    space_.set(entering, kCurrentPhase, point(scene_.phases[phase].symbol));
    flow(entry_of(phase), std::move(entering));
  }
}

void Ranges::empty_queues(Box& box) const {
  const Interval joining = space_.get(box, kJoinQueue);
  const Interval leaving = space_.get(box, kExitQueue);
  if (joining.high == 0 && leaving.high == 0) return;
  const Interval change = {joining.low - leaving.high, joining.high - leaving.low};
  space_.set(box, kActorCount, surviving(Op::add, space_.get(box, kActorCount), change));
  space_.set(box, kJoinQueue, point(0));
  space_.set(box, kExitQueue, point(0));
  box.shapes = BoxSpace::kAnyShape;
  // A joiner's variables need no care: an actor variable's bounds never give up its start.
  space_.narrow(box, kActorCount, space_.declared(kActorCount));
}

}  // namespace animbus
