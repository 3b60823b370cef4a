#include "analysis/reach.h"

#include <algorithm>
#include <functional>

namespace animbus {

void Reach::add(const Reach& other) {
  for (const auto list : {&Reach::cells, &Reach::phases, &Reach::roads}) {
    std::vector<bool>& own = this->*list;
    std::transform(own.begin(), own.end(), (other.*list).begin(), own.begin(), std::logical_or());
  }
}

void Reach::keep_only(const Reach& other) {
  for (const auto list : {&Reach::cells, &Reach::phases, &Reach::roads}) {
    std::vector<bool>& own = this->*list;
    std::transform(own.begin(), own.end(), (other.*list).begin(), own.begin(), std::logical_and());
  }
}

Reach reach_by_roads(const Scene& scene, const SceneGraph& graph, const std::vector<CellId>& first,
                     const std::vector<bool>& closed) {
  const std::vector<Arc>& all = graph.digraph().arcs();
  std::vector<Arc> open;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i >= closed.size() || !closed[i]) open.push_back(all[i]);
  }
  const std::vector<bool> reached =
      Digraph(graph.digraph().size(), std::move(open)).reachable_from(first);
  Reach reach(scene);
  for (std::size_t i = 0; i < reach.cells.size(); ++i) reach.cells[i] = reached[i];
  for (std::size_t i = 0; i < reach.phases.size(); ++i) {
    reach.phases[i] = reached[graph.phase_vertex(static_cast<PhaseId>(i))];
  }
  for (std::size_t i = 0; i < reach.roads.size(); ++i) {
    reach.roads[i] = reached[all[i].from] && !closed[i];
  }
  return reach;
}

std::vector<bool> reached_vertices(const SceneGraph& graph, const Reach& reach) {
  std::vector<bool> reached = reach.cells;
  append(reached, reach.phases);
  reached.resize(graph.digraph().size());
  for (const Arc& arc : graph.digraph().arcs()) {
    if (arc.to >= graph.hub(kNone) && reached[arc.from]) reached[arc.to] = true;
  }
  return reached;
}

}  // namespace animbus
