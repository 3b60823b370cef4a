#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "lint/rules/checks.h"
#include "lint/words.h"

namespace animbus {

void check_missing_ignitions(const Scene& scene, const SceneGraph& graph, Findings& findings) {
  // A way back through another cell starts the stage anew.
  std::vector<Arc> arcs = graph.digraph().arcs();
  std::erase_if(arcs, [&](const Arc& arc) { return graph.cell_at(arc.to) != kNone; });
  const Components parts = Digraph(graph.digraph().size(), arcs).components();
  // A road of each stage that leads where none leads back. Every phase leads to its stage's hub,
  // so a `from_any` road is one if some phase is not in its target's component.
  std::vector<Arc> one_way(scene.cells.size(), {kNone, kNone});
  std::vector<bool> led_to(parts.size());
  for (const Arc& arc : arcs) {
    const PhaseId from = graph.phase_at(arc.from);
    if (from == kNone || parts.of[arc.from] == parts.of[arc.to]) continue;
    const CellId stage = scene.phases[from].stage;
    PhaseId to = graph.phase_at(arc.to);
    if (to == kNone && scene.cells[stage].from_any.empty()) continue;
    if (to == kNone) to = scene.roads[scene.cells[stage].from_any.front()].to_phase;
    led_to[parts.of[graph.phase_vertex(to)]] = true;
    if (one_way[stage].from == kNone) one_way[stage] = {from, to};
  }

  for (CellId id = 0; id < std::ssize(scene.cells); ++id) {
    const Cell& stage = scene.cells[id];
    if (stage.own_ignitions || one_way[id].from == kNone) continue;
    const PhaseId opening = *std::ranges::find_if(
        stage.phases, [&](PhaseId p) { return !led_to[parts.of[graph.phase_vertex(p)]]; });
    const Phase& late = scene.phases[one_way[id].to];
    findings.add(kMissingIgnition, stage,
                 fmt::format("{} may start in any phase, even {}, which follows {} and never leads "
                             "back to it",
                             cell_words(scene, id), ticked(late.name),
                             ticked(scene.phases[one_way[id].from].name)),
                 fmt::format("say where it starts: `ignitions: [{}]`", scene.phases[opening].name));
  }
}

}  // namespace animbus
