#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "output/pictures/diagram.h"

namespace animbus {

/// How to ask Graphviz for a diagram's layout.
///
/// It is given only boxes of fixed sizes, so the layout depends on no font and no name can upset
/// it. A page sets its text in a monospace font, which fits those boxes.
struct Sketch {
  /// About how many nodes `dot` must place, counting one wherever an edge crosses a rank. Its time
  /// grows much faster than this.
  std::uint64_t work = 0;
  /// Small enough to lay out with care, and both ways round.
  bool small = false;
  bool labelled = true;
  bool downward = false;
  /// By edge: laid out from its head to its tail, which keeps a large graph shallow.
  std::vector<bool> turned;
};

Sketch sketch_of(const Diagram& diagram);

/// Nodes are `n0`, `n1`, ..., stages `cluster_0`, ..., and each edge has its index as its `id`.
std::string sketch_text(const Diagram& diagram, const Sketch& sketch);

}  // namespace animbus
