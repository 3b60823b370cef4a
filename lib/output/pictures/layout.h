#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "output/pictures/diagram.h"

namespace animbus {

/// Where the parts of a diagram go, in pixels from the top left.
struct Layout {
  struct Point {
    double x = 0;
    double y = 0;
  };

  struct Box {
    Point corner;
    Point size;
  };

  struct Route {
    /// A cubic Bézier path: its start, then three points for each piece. Empty if Graphviz found
    /// no way for the edge.
    std::vector<Point> curve;
    /// Of the arrowhead, which begins where the curve ends.
    Point tip;
    /// Its middle. A crowded layout has no labels.
    std::optional<Point> label;
  };

  /// If not empty there is no layout, and this says why and what to do.
  std::string missing;
  Point size;
  /// Beside the diagram's.
  std::vector<Box> nodes;
  std::vector<Box> stages;
  std::vector<Route> routes;
};

/// A layout for each diagram, from Graphviz's `dot`. The work is bounded by the diagrams' sizes,
/// for each and for all together, so the earlier ones should be those that matter most.
std::vector<Layout> lay_out(std::span<const Diagram> diagrams, unsigned jobs);

}  // namespace animbus
