// How a `BoxStepper` chooses and takes roads.

#include <utility>

#include "analysis/ranges/box_stepper.h"

namespace animbus {

std::vector<bool> BoxStepper::roads_closed_anywhere() {
  std::vector<bool> closed(scene_.roads.size());
  std::vector<bool> judged(program_.groups.size());
  goal_ = kRoadTaken;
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

bool BoxStepper::is_passed_over(const Candidate& candidate, const FlowOp& op,
                                Whereabouts here) const {
  if (cutting_) {
    const bool waits_for_loop_end = !is_looked_at_between_loop_ends(scene_.roads[candidate.road]);
    const bool is_early = cutting_ == FadeList::Whose::target && op.moment != Moment::loop_end;
    if (!may_cut(scene_, candidate.road, fading_.entrance) || (is_early && waits_for_loop_end))
      return true;
  }
  return (op.moment == Moment::entry && candidate.exit_part != 0) ||
         (here.cell != kNone && candidate.is_closed_in(here.cell, here.phase));
}

void BoxStepper::choose(const FlowOp& op, Whereabouts here, Box& box) {
  constexpr std::size_t kLongList = 16;
  const std::span<const Candidate> list = program_.candidates_of(op);
  budget_.spend(std::ssize(list));
  // Roads of one priority all see the same states; those that stay are closed to each of them.
  Box offered;
  bool narrowed = true;
  for (std::size_t i = 0; i < list.size() && !budget_.is_spent(); ++i) {
    const RoadId id = list[i].road;
    const Road& road = scene_.roads[id];
    if (i == 0 || scene_.roads[list[i - 1].road].priority > road.priority) {
      if (std::exchange(narrowed, false)) offered = box;
      outranking_ = sure_roads_.size();
    }
    if (is_passed_over(list[i], op, here)) continue;
    const bool is_known = reach_.roads[id] && (list.size() > kLongList || !precision_.is_fine());
    if (is_known && list.size() > kLongList && waits_for_inputs_only(id) &&
        (road.immediate || !cutting_)) {
      // Its conditions say nothing that a place keeps, and `is_beaten` still sees them.
      take(id, op, offered);
      sure_roads_.push_back(id);
      continue;
    }
    // Seen from nowhere, a road that is beaten at a loop's end may yet be taken at another look.
    const bool leaves_stage = road.from_phase != kNone && road.to_cell != kNone;
    const bool unbeatable = here.cell == kNone && (is_looked_at_between_loop_ends(road) ||
                                                   has_interruptions_ || leaves_stage);
    Opening opening = opening_of(id, unbeatable ? space_.anywhere() : offered);
    if (opening.box.empty() || (!is_known && !unbeatable && is_beaten(road, opening.box))) continue;
    take(id, op, std::move(opening.box));
    const bool may_be_there = road.from_any && !road.self && here.cell == kNone;
    if (!opening.is_sure || may_be_there) continue;
    sure_roads_.push_back(id);
    box = evaluator_.split(std::move(box), road.when).no;
    narrowed = true;
  }
}

void BoxStepper::choose_as_planned(const FlowOp& op, Whereabouts here, Box& box) {
  std::vector<RoadId> open;
  for (const Group group : std::span(program_.groups).subspan(op.range.begin, op.range.size())) {
    open.clear();
    for (const Candidate& one : std::span(program_.candidates).subspan(group.begin, group.size())) {
      if (is_passed_over(one, op, here)) continue;
      if (group.size() == 1 || !opening_of(one.road, box).box.empty()) open.push_back(one.road);
    }
    if (open.empty()) continue;
    const Plan::Decision which = {Plan::Decision::Kind::road, open.front(), box.turns};
    std::swap(open.front(), open[evaluator_.plan->decide(which, end_of(open))]);
    for (const RoadId id : open) {
      Opening opening = opening_of(id, box);
      if (opening.box.empty()) continue;
      take(id, op, std::move(opening.box));
      if (opening.is_sure) box = evaluator_.split(std::move(box), scene_.roads[id].when).no;
    }
  }
}

BoxStepper::Opening BoxStepper::opening_of(RoadId id, Box box) {
  const Road& road = scene_.roads[id];
  const bool all_fit =
      road.to_cell == kNone || space_.keep_fitting(box, scene_.cells[road.to_cell]);
  if (box.empty()) return {};
  box = evaluator_.split(std::move(box), road.when).yes;
  truths_[id] = std::max(truths_[id], box.empty() ? kSeenFalse : kSeenTrue);
  if (box.empty()) return {};
  const Interval weight = evaluator_.value(box, road.weight);
  if (weight.low < 0) evaluator_.end(kFault, box);
  const Interval succeeds = evaluator_.roll(box, road.chance);
  if (weight.high <= 0 || succeeds.high == 0) return {};
  const bool is_due = cutting_ ? road.immediate : road.exit_time.value_or(kOne) == kOne;
  return {std::move(box), all_fit && weight.low > 0 && succeeds.low != 0 && is_due};
}

bool BoxStepper::waits_for_inputs_only(RoadId id) {
  std::optional<bool>& known = inputs_only_[id];
  if (known) return *known;
  const Road& road = scene_.roads[id];
  const std::vector<VarId> read = variables_in(scene_, road.when);
  const bool plain = road.weight == kNone && road.chance == kNone && !road.exit_time &&
                     (road.to_cell == kNone || scene_.cells[road.to_cell].required.empty());
  known = plain && !read.empty() &&
          std::ranges::all_of(read, [&](VarId it) { return usage_.is_free(it); });
  return *known;
}

// Bounds cannot say that two conditions never hold together. So each rival that is sure to be taken
// is tried again on just those states in which this road is open.
bool BoxStepper::is_beaten(const Road& road, const Box& open) {
  constexpr std::size_t kMostRivals = 128;
  if (outranking_ == 0) return false;

  Box left = open;
  for (std::size_t i = 0; i < std::min(outranking_, kMostRivals) && !left.empty(); ++i) {
    const Conditions more = conjuncts_beyond(scene_, scene_.roads[sure_roads_[i]].when, road.when);
    budget_.spend(4);
    left = evaluator_.split(std::move(left), more).no;
  }
  return left.empty();
}

void BoxStepper::take(RoadId id, const FlowOp& choice, Box box) {
  if (box.empty()) return;
  reach_.roads[id] = true;
  if (taken_.empty() || taken_.back() != id) taken_.push_back(id);
  evaluator_.events |= kRoadTaken;
  if ((goal_ & kRoadTaken) != 0) return;
  const RoadCode& road = program_.roads[id];
  budget_.spend(2 + std::ssize(box.slots) / 32);
  if (!road.offset.is_constant()) evaluator_.value(box, road.offset.expr);
  Boxes boxes;
  boxes.push_back(std::move(box));
  watch(Occasion::road, boxes);
  for (Box& one : boxes) {
    for (std::int32_t i = road.triggers.begin; i < road.triggers.end; ++i)
      space_.set(one, program_.triggers[i], point(0));
  }
  for (const FlowOp& op : program_.ops_on_leaving(choice, road.to_cell != kNone))
    follow(op, {}, boxes);
  for (const FlowOp& op : program_.ops_from(road.departure)) follow(op, {}, boxes);
}

}  // namespace animbus
