#include <fmt/core.h>

#include <map>

#include "lint/rules/checks.h"
#include "lint/words.h"

namespace animbus {

namespace {

/// The depots, and the cells in which the scene's own effects may force the run to end.
std::vector<CellId> cells_with_an_end(Analysis& analysis) {
  const Scene& scene = analysis.scene;
  std::vector<CellId> cells = cells_of_kind(scene, CellKind::depot);
  const std::vector<Ranges::Zone>& zones = analysis.ranges().zones();
  for (const Ranges::Zone& zone : zones) {
    if ((zone.events & kDefeat) != 0) cells.push_back(cell_of(scene, zone.place));
  }
  const Usage& usage = analysis.usage;
  const bool may_force_an_end = usage.variables[kIntegrity].written ||
                                usage.variables[kInterrupted].written || usage.by_scene.leaves;
  if ((zones.empty() && may_force_an_end) || usage.others_can_end)
    append(cells, cells_of_kind(scene, CellKind::stage));
  return cells;
}

}  // namespace

std::vector<bool> cells_without_way_out(Analysis& analysis) {
  const Scene& scene = analysis.scene;
  std::vector<bool> trapped(scene.cells.size());
  if (scene.endless || analysis.usage.focus != kBus) return trapped;
  trapped = analysis.graph.digraph().reversed().reachable_from(cells_with_an_end(analysis));
  trapped.resize(scene.cells.size());
  trapped.flip();
  for (const CellId layer : scene.layers) trapped[layer] = false;
  return trapped;
}

void check_ways_out(Analysis& analysis, Findings& findings) {
  const Scene& scene = analysis.scene;
  const SceneGraph& graph = analysis.graph;
  const Reach& possible = analysis.possible();
  const std::vector<CellId> all_depots = cells_of_kind(scene, CellKind::depot);
  if (all_depots.empty()) return;
  const std::vector<bool> trapped = cells_without_way_out(analysis);
  if (!contains(trapped, true)) return;

  // A cell that leads on to other cells is trapped only because they are.
  std::vector<Arc> between_cells;
  for (const Arc& arc : graph.digraph().arcs()) {
    const bool to_hub = arc.to == graph.hub(kNone) && !scene.from_any.empty();
    if (!to_hub && graph.cell_at(arc.to) == kNone) continue;
    const PhaseId phase = graph.phase_at(arc.from);
    between_cells.push_back({phase != kNone ? scene.phases[phase].stage : arc.from, arc.to});
  }
  const Components parts = Digraph(graph.digraph().size(), std::move(between_cells)).components();
  std::map<std::int32_t, std::vector<CellId>> dead_ends;
  for (CellId id = 0; id < static_cast<CellId>(scene.cells.size()); ++id) {
    if (!trapped[id]) continue;
    findings.excuse(kNoWayOut, scene.cells[id].scope);
    if (possible.cells[id] && parts.closed[parts.of[id]]) dead_ends[parts.of[id]].push_back(id);
  }

  for (const auto& [component, cells] : dead_ends) {
    std::vector<std::string> names;
    for (const CellId id : cells) names.push_back(ticked(scene.cells[id].name));
    const Cell& first = scene.cells[cells.front()];
    const std::string why = cells.size() > 1          ? listed(names) + " lead only to each other"
                            : parts.cyclic[component] ? "it leads only back to itself"
                                                      : "it has no roads";
    findings.add(
        kNoWayOut, first,
        fmt::format("no road leads from {} to a depot: {}", cell_words(scene, cells.front()), why),
        fmt::format("add one to its `roads`, such as `{{to: {}}}`",
                    scene.cells[all_depots.front()].name));
  }
}

}  // namespace animbus
