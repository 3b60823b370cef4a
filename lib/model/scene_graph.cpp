#include "model/scene_graph.h"

namespace animbus {

SceneGraph::SceneGraph(const Scene& scene)
    : cell_count_(static_cast<std::int32_t>(scene.cells.size())),
      phase_count_(static_cast<std::int32_t>(scene.phases.size())),
      digraph_(hub(cell_count_), collect_arcs(scene)) {}

PhaseId SceneGraph::phase_at(Vertex vertex) const {
  return vertex >= cell_count_ && vertex < cell_count_ + phase_count_ ? vertex - cell_count_
                                                                      : kNone;
}

std::vector<Arc> SceneGraph::collect_arcs(const Scene& scene) const {
  std::vector<Arc> arcs;
  for (const Road& road : scene.roads) {
    const Vertex own = road.from_phase != kNone ? phase_vertex(road.from_phase) : road.from_cell;
    arcs.push_back({road.from_any ? hub(road.from_cell) : own,
                    road.to_phase != kNone ? phase_vertex(road.to_phase) : road.to_cell});
  }
  for (CellId id = 0; id < cell_count_; ++id) {
    const Cell& stage = scene.cells[id];
    if (stage.kind == CellKind::stage) arcs.push_back({id, hub(kNone)});
    for (const PhaseId phase : stage.ignitions) arcs.push_back({id, phase_vertex(phase)});
    for (const PhaseId phase : stage.phases) arcs.push_back({phase_vertex(phase), hub(id)});
  }
  return arcs;
}

}  // namespace animbus
