#include "lint/rules/rivals.h"

namespace animbus {
namespace {

/// Of one list, or of the lists of a scene or stage.
constexpr std::size_t kMostNeighbours = 100;

}  // namespace

Rivals::Rivals(Analysis& analysis, RoadId road)
    : analysis_(analysis),
      scene_(analysis.scene),
      evaluator_(analysis.ranges_for(road).evaluator()),
      road_(scene_.roads[road]) {
  const auto add = [&](const std::vector<RoadId>& list) {
    for (std::size_t i = 0; i < std::min(list.size(), kMostNeighbours); ++i) {
      if (analysis_.possible().roads[list[i]]) neighbours_.push_back(list[i]);
    }
  };
  const Cell* cell = road_.from_cell != kNone ? &scene_.cells[road_.from_cell] : nullptr;
  if (cell == nullptr || cell->kind == CellKind::stage) add(scene_.from_any);
  if (cell == nullptr) {
    for (std::size_t i = 0; i < std::min(scene_.cells.size(), kMostNeighbours); ++i) {
      if (scene_.cells[i].kind == CellKind::stage) add(scene_.cells[i].roads);
    }
    return;
  }
  add(cell->roads);
  add(cell->from_any);
  if (road_.from_phase != kNone) {
    add(scene_.phases[road_.from_phase].roads);
    return;
  }
  for (std::size_t i = 0; i < std::min(cell->phases.size(), kMostNeighbours); ++i) {
    add(scene_.phases[cell->phases[i]].roads);
  }
}

bool Rivals::comes_first(RoadId id) const {
  const Road& other = scene_.roads[id];
  if (other.from_any && !other.self && other.to_phase != kNone &&
      other.to_phase == road_.from_phase) {
    return false;
  }
  if (other.immediate != road_.immediate) return other.immediate;
  if (other.exit_time != road_.exit_time)
    return other.exit_time.value_or(kOne) < road_.exit_time.value_or(kOne);
  const auto list = [](const Road& road) {
    return road.from_cell == kNone ? 0 : road.from_phase != kNone ? 3 : road.from_any ? 2 : 1;
  };
  return list(other) != list(road_) ? list(other) < list(road_) : other.priority > road_.priority;
}

std::vector<RoadId> Rivals::immediate() const {
  std::vector<RoadId> found = neighbours_;
  std::erase_if(found, [&](RoadId id) { return !scene_.roads[id].immediate; });
  return found;
}

std::vector<RoadId> Rivals::earlier(const Box& open) const {
  std::vector<RoadId> found = neighbours_;
  std::erase_if(found, [&](RoadId id) {
    return !comes_first(id) || evaluator_.split(open, scene_.roads[id].when).yes.empty();
  });
  return found;
}

bool Rivals::cover(const std::vector<RoadId>& some, const Box& open) const {
  Box left = open;
  // What one rules out may let an earlier one rule out more.
  for (std::size_t round = 0; round < std::min<std::size_t>(some.size(), 2); ++round) {
    for (const RoadId id : some) {
      left =
          evaluator_
              .split(std::move(left), conjuncts_beyond(scene_, scene_.roads[id].when, road_.when))
              .no;
    }
  }
  return left.empty();
}

std::vector<RoadId> Rivals::winners(const Box& open) const {
  constexpr std::size_t kMostToSift = 32;
  std::vector<RoadId> sure = earlier(open);
  std::erase_if(sure, [&](RoadId id) {
    const Road& other = scene_.roads[id];
    const bool everywhere = other.from_phase == kNone || other.from_phase == road_.from_phase;
    return !everywhere || evaluator_.value(open, other.chance).low < kOne ||
           evaluator_.value(open, other.weight).low <= 0;
  });
  for (const RoadId id : sure) {
    if (cover({id}, open)) return {id};
  }
  if (!cover(sure, open)) return {};
  for (std::size_t i = std::min(sure.size(), kMostToSift); i-- > 0;) {
    std::vector<RoadId> rest = sure;
    std::erase(rest, sure[i]);
    if (cover(rest, open)) sure.swap(rest);
  }
  return sure;
}

std::vector<RoadId> Rivals::early_leavers(const std::vector<VarId>& counters) const {
  const auto is_counter = [&](VarId id) { return contains(counters, id); };
  const auto is_input = [&](VarId id) { return analysis_.usage.variables[id].input; };
  std::vector<RoadId> alike;
  std::vector<RoadId> others;
  for (const RoadId id : neighbours_) {
    const Road& other = scene_.roads[id];
    const std::vector<VarId> read = variables_in(scene_, other.when);
    const bool ends_count =
        other.to_cell != kNone || is_counter(kPhaseLoops) || other.from_phase == road_.from_phase;
    if (other.chance != kNone || !ends_count || std::ranges::any_of(read, is_input)) continue;
    (std::ranges::all_of(read, is_counter) ? alike : others).push_back(id);
  }
  return alike.empty() ? others : alike;
}

}  // namespace animbus
