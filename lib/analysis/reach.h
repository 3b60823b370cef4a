#pragma once

#include <vector>

#include "model/scene_graph.h"

namespace animbus {

/// A set of the cells and phases that a bus gets to, and of the roads that it takes.
struct Reach {
  /// The empty set.
  explicit Reach(const Scene& scene)
      : cells(scene.cells.size()), phases(scene.phases.size()), roads(scene.roads.size()) {}

  void add(const Reach& other);
  void keep_only(const Reach& other);

  std::vector<bool> cells;
  std::vector<bool> phases;
  std::vector<bool> roads;
};

/// What chains of roads lead to from the `first` cells, if all but the `closed` are open.
Reach reach_by_roads(const Scene& scene, const SceneGraph& graph, const std::vector<CellId>& first,
                     const std::vector<bool>& closed);

/// For each vertex of the graph: the bus gets to it, or for a hub to one of its places.
std::vector<bool> reached_vertices(const SceneGraph& graph, const Reach& reach);

}  // namespace animbus
