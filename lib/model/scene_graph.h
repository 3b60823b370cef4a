#pragma once

#include <vector>

#include "model/digraph.h"
#include "model/scene.h"

namespace animbus {

/// The cells and phases of a scene, with an arc for each road and from each stage to its ignitions.
///
/// A `from_any` list starts at a hub, to which all its stages or phases lead, so the graph is
/// linear in the scene's size. A stage's roads start at the stage, and no arc leads to a layer.
/// The cells come first, and a cell's vertex is its id.
class SceneGraph {
 public:
  explicit SceneGraph(const Scene& scene);

  const Digraph& digraph() const { return digraph_; }
  Vertex phase_vertex(PhaseId phase) const { return cell_count_ + phase; }
  /// `kNone` unless the vertex is a cell.
  CellId cell_at(Vertex vertex) const { return vertex < cell_count_ ? vertex : kNone; }
  /// `kNone` unless the vertex is a phase.
  PhaseId phase_at(Vertex vertex) const;
  /// The hub of a stage's `from_any`, or for `kNone` of the scene's.
  Vertex hub(CellId stage) const { return cell_count_ + phase_count_ + 1 + stage; }
  /// A road's arc has the road's index.
  const Arc& arc_of(RoadId road) const { return digraph_.arcs()[road]; }

 private:
  std::vector<Arc> collect_arcs(const Scene& scene) const;

  std::int32_t cell_count_;
  std::int32_t phase_count_;
  Digraph digraph_;
};

}  // namespace animbus
