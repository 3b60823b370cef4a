#include <utility>

#include "analysis/ranges/ranges.h"

// How the range analysis chooses and takes roads.

namespace animbus {

void Ranges::choose(const FlowOp& op, Whereabouts here, Box& box) {
  constexpr std::size_t kLongList = 16;
  const std::span<const Candidate> list = program_.candidates_of(op);
  budget_.spend(std::ssize(list));
  std::vector<RoadId> order;
  for (const Candidate& one : list) {
    if (op.moment != Moment::entry || one.exit_part == 0) order.push_back(one.road);
  }
  const auto outranks = [&](RoadId a, RoadId b) {
    return scene_.roads[a].priority > scene_.roads[b].priority;
  };
  // Roads of one priority all see the same states; those that stay are closed to each of them.
  Box offered;
  bool narrowed = true;
  for (std::size_t i = 0; i < order.size() && !budget_.is_spent(); ++i) {
    if (i == 0 || outranks(order[i - 1], order[i])) {
      if (std::exchange(narrowed, false)) offered = box;
      outranking_ = sure_roads_.size();
    }
    const Road& road = scene_.roads[order[i]];
    if (road.from_any && !road.self && here.cell != kNone &&
        (road.to_cell == here.cell || road.to_phase == here.phase)) {
      continue;
    }
    if (list.size() > kLongList && reach_.roads[order[i]] && waits_for_inputs_only(order[i])) {
      // Its conditions say nothing that a place keeps, and `is_beaten` still sees them.
      if (!judging_only_) take(order[i], op, offered);
      sure_roads_.push_back(order[i]);
      continue;
    }
    // Seen from nowhere, a road that is beaten at a loop's end may yet be taken before it.
    const bool unbeatable = here.cell == kNone && is_looked_at_between_loop_ends(road);
    const std::size_t outranking = std::exchange(outranking_, unbeatable ? 0 : outranking_);
    const bool sure = try_road(order[i], op, here, unbeatable ? space_.anywhere() : offered);
    outranking_ = outranking;
    if (!sure) continue;
    sure_roads_.push_back(order[i]);
    box = evaluator_.split(std::move(box), road.when).no;
    narrowed = true;
  }
}

bool Ranges::waits_for_inputs_only(RoadId id) {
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

bool Ranges::try_road(RoadId id, const FlowOp& choice, Whereabouts here, Box box) {
  const Road& road = scene_.roads[id];
  const bool all_fit =
      road.to_cell == kNone || space_.keep_fitting(box, scene_.cells[road.to_cell]);
  box = evaluator_.split(std::move(box), road.when).yes;
  if (box.empty()) return false;
  const Interval weight = evaluator_.value(box, road.weight);
  const Interval chance = evaluator_.value(box, road.chance);
  if (weight.high <= 0 || chance.high <= 0) return false;
  if (!reach_.roads[id] && is_beaten(road, box)) return false;
  reach_.roads[id] = true;
  if (!judging_only_) take(id, choice, std::move(box));
  const bool may_be_there = road.from_any && !road.self && here.cell == kNone;
  return all_fit && weight.low > 0 && chance.low >= kOne && !road.exit_time && !may_be_there;
}

// Bounds cannot say that two conditions never hold together. So each rival that is sure to be taken
// is tried again on just those states in which this road is open.
bool Ranges::is_beaten(const Road& road, const Box& open) {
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

void Ranges::take(RoadId id, const FlowOp& choice, Box box) {
  const RoadCode& road = program_.roads[id];
  budget_.spend(2 + std::ssize(box.slots) / 32);
  for (std::int32_t i = road.triggers.begin; effects_read_triggers_ && i < road.triggers.end; ++i) {
    space_.set(box, program_.triggers[i], point(0));
  }
  for (const FlowOp& op : program_.ops_on_leaving(choice, road.to_cell != kNone))
    follow(op, {}, box);
  for (const FlowOp& op : program_.ops_from(road.departure)) follow(op, {}, box);
}

void Ranges::travel(const Road& road, Box box) {
  Interval seconds = length(box, road.transition);
  if (road.transition_share != 0) seconds.high = kMaxFixed;
  space_.set(box, kTime, surviving(Op::add, space_.get(box, kTime), seconds));
  space_.set(box, kPhaseLoops, point(0));
  if (road.to_cell != kNone) {
    // Entering a cell sets these anew; blanking them here spares its box from growing.
    for (const VarId it : {kCurrentCell, kCurrentPhase, kCellLoops}) space_.set(box, it, point(0));
    return flow(road.to_cell, std::move(box));
  }
  space_.set(box, kCurrentPhase, point(scene_.phases[road.to_phase].symbol));
  flow(entry_of(road.to_phase), std::move(box));
}

}  // namespace animbus
