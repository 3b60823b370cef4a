#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/scene.h"
#include "output/pictures/caption.h"

namespace animbus {

/// What every picture of a scene shows, before it has a layout or a format. All its texts are
/// `printable` and of bounded length, but not escaped.
struct Diagram {
  /// A lint finding.
  struct Mark {
    Severity severity = Severity::error;
    std::string rule;
    std::string message;
  };
  using Marks = std::vector<Mark>;

  struct Node {
    /// A `hub` is where the roads of a `from_any` start.
    enum class Kind : std::uint8_t { ticket, phase, ignition, depot, hub };

    Kind kind = Kind::phase;
    std::string name;
    /// What a phase plays, and a speed that may change.
    std::string detail;
    /// The index of the stage that holds it, if any.
    std::int32_t stage = kNone;
    Marks marks;
    /// The length of a phase is a guess.
    bool is_assumed = false;
  };

  /// Or a layer.
  struct Stage {
    std::string name;
    /// The cast that it requires, or that it is a layer.
    std::string detail;
    std::vector<std::int32_t> nodes;
    Marks marks;
    bool is_layer = false;
  };

  /// Where a road starts or ends. At a `stage` it stops at the border, aiming for the node.
  struct End {
    std::int32_t node = kNone;
    std::int32_t stage = kNone;
  };

  struct Edge {
    End from;
    End to;
    /// Its name, conditions and odds, as lines.
    std::vector<std::string> label;
    /// The same without the name, on one line, and far longer before it is cut.
    std::string description;
    bool immediate = false;
    Marks marks;
  };

  std::string name;
  /// The phases come first, so a phase's node is its id.
  std::vector<Node> nodes;
  std::vector<Stage> stages;
  /// By `RoadId`.
  std::vector<Edge> edges;
  /// By `CellId`: a ticket's or depot's node, or a stage and the node that roads into it aim for.
  std::vector<End> cells;
  /// The findings that belong to no node, stage or edge.
  Marks marks;
  /// What the scene's reader had to assume or leave out, as lines.
  std::vector<std::string> remarks;
};

Diagram diagram_of(const Scene& scene, const Room& room);

/// Puts each finding on what it is about.
void mark_findings(Diagram& diagram, const Scene& scene, std::span<const Diagnostic> findings);

void add_remarks(Diagram& diagram, const std::vector<std::string>& remarks);

/// All that an export writes in a node.
std::vector<std::string> node_lines(const Diagram::Node& node);
/// `error: dead-road`.
std::string mark_text(const Diagram::Mark& mark);
bool has_error(const Diagram::Marks& marks);
/// `lines`, then one for each rule among `marks`. Empty lines are left out.
std::vector<std::string> with_marks(std::vector<std::string> lines, const Diagram::Marks& marks);
/// The findings that belong to the scene as a whole, in words.
std::vector<std::string> scene_mark_lines(const Diagram& diagram);

}  // namespace animbus
