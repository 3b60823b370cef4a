#include <fmt/core.h>

#include "lint/closure.h"
#include "lint/gaps.h"
#include "lint/rules/checks.h"
#include "lint/search/shortcuts.h"
#include "lint/story.h"
#include "lint/words.h"

namespace animbus {

namespace {

/// Why the road is closed as the witness ends.
std::string why_closed_at_end(Analysis& analysis, const Witness& witness, RoadId id) {
  const Scene& scene = analysis.scene;
  const Road& road = scene.roads[id];
  const Cell& target = scene.cells[road.to_cell];
  if (road.from_any && !road.self && road.to_cell == witness.end.cell) return "the bus is there";
  if (road.from_phase != kNone && road.from_phase != witness.end.phase)
    return "the bus is in " + phase_words(scene, witness.end.phase);
  if (witness.end.fade.left > 0 && !(road.from_any && road.immediate))
    return "the bus is in a fade";
  if (!cast_fits(witness.end, target)) {
    return fmt::format("{} requires {}", ticked(target.name),
                       required_words(scene, target.required));
  }
  BoxSpace& space = analysis.ranges().space();
  Box box = space.anywhere();
  for (VarId variable = 0; variable < std::ssize(scene.variables); ++variable) {
    space.set(box, variable, point(witness.end.slots[variable]));
  }
  const std::optional<Closure> closure = find_closure(scene, analysis.ranges(), box, id);
  if (!closure) {
    return road.chance != kNone ? "its `chance` fails"
                                : condition_words(scene, road.when) + " is false";
  }
  const std::string values = final_values(scene, witness, variables_in(scene, {closure->culprit}));
  const std::string cause = values.empty() ? "" : ", as " + values;
  if (closure->kind == Closure::Kind::weight) return "its `weight` is 0" + cause;
  if (closure->kind == Closure::Kind::chance) return "its `chance` is 0" + cause;
  return fmt::format("it needs {}{}", condition_words(scene, {closure->culprit}),
                     values.empty() ? "" : ", but " + values);
}

std::vector<RoadId> roads_out_of(const Scene& scene, const Cell& cell) {
  std::vector<RoadId> roads = cell.kind == CellKind::stage ? scene.from_any : std::vector<RoadId>();
  append(roads, cell.roads);
  for (const PhaseId id : cell.phases) {
    std::ranges::copy_if(scene.phases[id].roads, std::back_inserter(roads),
                         [&](RoadId road) { return scene.roads[road].to_cell != kNone; });
  }
  return roads;
}

void report_strand(Analysis& analysis, const Witness& witness, const StateGraph& search,
                   Findings& findings) {
  constexpr std::size_t kMostRoads = 8;
  const Scene& scene = analysis.scene;
  const Cell& cell = scene.cells[witness.end.cell];
  const std::string place = cell_words(scene, witness.end.cell);
  Diagnostic& finding =
      cell.kind == CellKind::ticket
          ? findings.add(kMayStrand, cell,
                         fmt::format("a bus can be stranded at {}: {}", place,
                                     cell.roads.empty() ? "it has no roads"
                                                        : "all its roads can be closed at once"),
                         cell.roads.empty() ? "add a road to a stage"
                                            : "close the gap between the roads, or add one that is "
                                              "always open, with `priority: -1`")
          : findings.add(
                kMayStrand, cell,
                fmt::format("a bus can be stranded in {}: it requires {}, and the cast can "
                            "become {} with no road open",
                            place, required_words(scene, cell.required),
                            cast_words(scene, cast_of(witness.end))),
                "add a road that is open to that cast, or widen `requires`");
  finding.notes = tell(scene, analysis.usage, witness, way_in_heading(search));
  const std::vector<RoadId> roads = roads_out_of(scene, cell);
  for (std::size_t i = 0; i < std::min(roads.size(), kMostRoads); ++i) {
    finding.notes.push_back({fmt::format("{} is closed: {}", road_words(scene, roads[i]),
                                         why_closed_at_end(analysis, witness, roads[i])),
                             scene.roads[roads[i]].span});
  }
}

}  // namespace

bool strands_itself(Analysis& analysis) {
  const auto strands_in = [&](CellId stage) { return analysis.strands_in(stage); };
  return analysis.usage.focus == kBus && analysis.usage.by_scene.any() &&
         std::ranges::any_of(cells_of_kind(analysis.scene, CellKind::stage), strands_in);
}

void check_strands(Analysis& analysis, const Causes& causes, Findings& findings) {
  const Scene& scene = analysis.scene;
  if (scene.origin->has_only_phases || analysis.usage.focus != kBus) return;
  std::vector<bool> settled(scene.cells.size());
  std::vector<bool> trapped;
  for (StateGraph& search : analysis.searches()) {
    for (const StateGraph::Incident& stranding : search.incidents(kStranding)) {
      if (settled[stranding.cell]) continue;
      if (trapped.empty()) trapped = cells_without_way_out(analysis);
      const Cell& cell = scene.cells[stranding.cell];
      const std::vector<RoadId> roads = roads_out_of(scene, cell);
      const auto is_dead = [&](RoadId id) {
        return !analysis.possible().roads[id] && !causes.spared.contains(id);
      };
      // With no other cause, a road out of a stage is dead because the bus strands first.
      const bool has_other_cause =
          !causes.roads.empty() || !causes.places.empty() || cell.kind == CellKind::ticket;
      if ((roads.empty() && trapped[stranding.cell]) ||
          (has_other_cause && std::ranges::any_of(roads, is_dead))) {
        findings.excuse(kMayStrand, cell.scope);
        settled[stranding.cell] = true;
        continue;
      }
      const Witness witness =
          search.witness(shortcut_to(search, stranding, analysis.renew_budget(4)));
      settled[stranding.cell] = witness.holds;
      if (witness.holds) report_strand(analysis, witness, search, findings);
    }
  }
  for (CellId id = 0; id < std::ssize(scene.cells); ++id) {
    if (!settled[id] && analysis.strands_in(id))
      analysis.note_doubt(kMayStrand, {Place::Kind::cell, id}, std::string(kNoReplay));
  }
}

}  // namespace animbus
