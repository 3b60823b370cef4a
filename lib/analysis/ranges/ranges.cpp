#include "analysis/ranges/ranges.h"

#include <tuple>
#include <utility>

namespace animbus {
namespace {

/// How often a place's box may grow before its bounds jump to thresholds, and to their limits.
constexpr int kExactGrowths = 3;
constexpr int kSteppedGrowths = 24;

}  // namespace

Ranges::Ranges(const Scene& scene, const Usage& usage, const SceneGraph& graph, Budget& budget)
    : scene_(scene),
      usage_(usage),
      graph_(graph),
      budget_(budget),
      space_(scene, usage),
      evaluator_(scene, space_, budget),
      inputs_only_(scene.roads.size()),
      reach_(scene) {
  for_each_effect(scene, [&](const Effect& effect) {
    Conditions read = effect.when;
    read.insert(read.end(), {effect.value, effect.chance});
    for (const VarId id : variables_in(scene, read))
      effects_read_triggers_ |= variable_at(scene, id).trigger;
  });
  for (const Clip& clip : scene.clips) clip_lengths_.push_back(point(clip.length));
  for (const Scenario& scenario : scene.scenarios) {
    for (const Override& change : scenario.overrides) {
      Interval& lengths = clip_lengths_[change.from];
      lengths = hull(lengths, point(scene.clips[change.to].length));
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
  const auto judge = [&](const std::vector<RoadId>& list) {
    if (list.empty() || budget_.is_spent()) return;
    Box box = space_.anywhere();
    sure_roads_.clear();
    choose(list, {}, Moment::anywhere, box);
    if (budget_.is_spent()) return;
    for (const RoadId id : list) closed[id] = !reach_.roads[id];
  };
  judge(scene_.from_any);
  for (const Phase& phase : scene_.phases) judge(phase.roads);
  for (const Cell& cell : scene_.cells) {
    judge(cell.roads);
    judge(cell.from_any);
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
  watched_ = last_watched_ = &it;
  watched_box_.clear();
  judging_only_ = true;
  const auto visit_phase = [&](PhaseId phase) {
    visit(entry_of(phase));
    visit(entry_of(phase) + 1);
  };
  if (watched_->from_phase != kNone) {
    visit_phase(watched_->from_phase);
  } else if (watched_->from_cell != kNone) {
    visit(watched_->from_cell);
    for (const PhaseId phase : scene_.cells[watched_->from_cell].phases) visit_phase(phase);
  } else {
    for (PhaseId phase = 0; phase < std::ssize(scene_.phases); ++phase) visit_phase(phase);
  }
  watched_ = nullptr;
  return watched_box_;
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
  if (past_cells < 0) return enter_cell(place, std::move(box));
  if (past_cells % 2 == 0) return enter_phase(past_cells / 2, std::move(box));
  play_loop(past_cells / 2, std::move(box));
}

void Ranges::enter_cell(CellId id, Box box) {
  const Cell& cell = scene_.cells[id];
  reach_.cells[id] = true;
  met_depot_ |= cell.kind == CellKind::depot;
  space_.set(box, kCurrentCell, point(cell.symbol));
  space_.set(box, kCurrentPhase, point(kEmptyText));
  space_.set(box, kCellLoops, point(0));
  space_.set(box, kPhaseLoops, point(0));
  evaluator_.run(box, cell.hooks.on_enter);
  if (box.empty()) return;
  if (cell.kind == CellKind::ticket) {
    if (watched_ != nullptr) watched_box_ = box;
    sure_roads_.clear();
    choose(cell.roads, {id}, Moment::loop_end, box);
    may_strand_ |= !box.empty();
    return;
  }
  for (const PhaseId phase : cell.ignitions) {
    if (evaluator_.value(box, scene_.phases[phase].weight).high <= 0) continue;
    Box entering = box;
    space_.set(entering, kCurrentPhase, point(scene_.phases[phase].symbol));
    flow(entry_of(phase), std::move(entering));
  }
}

void Ranges::enter_phase(PhaseId id, Box box) {
  reach_.phases[id] = true;
  evaluator_.run(box, scene_.phases[id].hooks.on_enter);
  look(id, Moment::entry, box);
  flow(entry_of(id) + 1, std::move(box));
}

Interval Ranges::loop_length(const Box& box, const Phase& phase) const {
  return phase.speed == kOne ? length(box, phase.play) : Interval{0, kMaxFixed};
}

void Ranges::play_loop(PhaseId id, Box box) {
  const Interval seconds = loop_length(box, scene_.phases[id]);
  const Interval began = space_.get(box, kTime);
  if (seconds.high > 0) {
    Box stopped = box;
    space_.set(stopped, kTime, add_intervals(began, {0, seconds.high}));
    look(id, Moment::stop, stopped);
    // The loop still ends when it would have.
    space_.set(stopped, kTime, began);
    flow(entry_of(id) + 1, std::move(stopped));
  }
  finish_loop(id, box);
  look(id, Moment::loop_end, box);
  flow(entry_of(id) + 1, std::move(box));
}

void Ranges::finish_loop(PhaseId id, Box& box) {
  const Phase& phase = scene_.phases[id];
  space_.set(box, kTime, add_intervals(space_.get(box, kTime), loop_length(box, phase)));
  for (const VarId counter : {kCellLoops, kPhaseLoops, kTotalLoops}) {
    space_.set(box, counter, add_intervals(space_.get(box, counter), point(kOne)));
  }
  evaluator_.run(box, phase.hooks.on_loop);
  evaluator_.run(box, scene_.cells[phase.stage].hooks.on_loop);
  space_.free_inputs(box);
  empty_queues(box);
}

void Ranges::empty_queues(Box& box) const {
  if (box.empty()) return;
  const Interval joining = space_.get(box, kJoinQueue);
  const Interval leaving = space_.get(box, kExitQueue);
  if (joining.high == 0 && leaving.high == 0) return;
  const Interval change = {joining.low - leaving.high, joining.high - leaving.low};
  space_.set(box, kActorCount, add_intervals(space_.get(box, kActorCount), change));
  space_.set(box, kJoinQueue, point(0));
  space_.set(box, kExitQueue, point(0));
  box.shapes = BoxSpace::kAnyShape;
  // A joiner's variables need no care: an actor variable's bounds never give up its start.
  space_.narrow(box, kActorCount, space_.declared(kActorCount));
}

}  // namespace animbus
