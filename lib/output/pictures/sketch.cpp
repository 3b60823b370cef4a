#include "output/pictures/sketch.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace animbus {
namespace {

// The columns of the fonts that lib/output/pages/web/graph.css sets, in pixels.
constexpr double kNameColumn = 7.9;
constexpr double kLabelColumn = 6.7;
constexpr double kLabelLine = 14;

constexpr std::uint64_t kMiddlingWork = 1600;

double text_width(std::string_view text, double column) {
  return static_cast<double>(display_width(text)) * column;
}

/// The nodes in the order in which a breadth-first search finds them.
std::vector<std::int32_t> discovery_order(const Diagram& diagram) {
  std::vector<std::vector<std::int32_t>> next(diagram.nodes.size());
  std::vector<bool> has_way_in(diagram.nodes.size());
  for (const Diagram::Edge& edge : diagram.edges) {
    next[edge.from.node].push_back(edge.to.node);
    has_way_in[edge.to.node] = true;
  }
  std::vector<std::int32_t> order;
  std::vector<bool> seen(diagram.nodes.size());
  const auto find = [&](std::int32_t node) {
    if (!seen[node]) order.push_back(node);
    seen[node] = true;
  };
  for (std::int32_t node = 0; node < std::ssize(next); ++node) {
    if (!has_way_in[node]) find(node);
  }
  std::int32_t unseen = 0;
  for (std::size_t done = 0; done < next.size(); ++done) {
    while (done == order.size()) find(unseen++);
    for (const std::int32_t node : next[order[done]]) find(node);
  }
  return order;
}

/// How many ranks the edges cross.
struct Crossings {
  std::uint64_t labelled = 0;
  /// Without labels, `dot` places the edges between two nodes as one.
  std::uint64_t bare = 0;
};

/// Turns each edge that points back in that order.
Crossings turn_back_edges(const Diagram& diagram, std::vector<bool>& turned) {
  const std::vector<std::int32_t> order = discovery_order(diagram);
  std::vector<std::size_t> place(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) place[order[i]] = i;
  std::vector<std::vector<std::size_t>> earlier(order.size());
  for (std::size_t id = 0; id < diagram.edges.size(); ++id) {
    const std::size_t from = place[diagram.edges[id].from.node];
    const std::size_t to = place[diagram.edges[id].to.node];
    turned[id] = from > to;
    earlier[std::max(from, to)].push_back(std::min(from, to));
  }
  Crossings crossed;
  std::vector<std::uint64_t> rank(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (const std::size_t other : earlier[i]) {
      if (other != i) rank[i] = std::max(rank[i], rank[other] + 1);
    }
    std::sort(earlier[i].begin(), earlier[i].end());
    for (std::size_t k = 0; k < earlier[i].size(); ++k) {
      const std::uint64_t span = std::max<std::uint64_t>(rank[i] - rank[earlier[i][k]], 1);
      crossed.labelled += span;
      crossed.bare += k > 0 && earlier[i][k] == earlier[i][k - 1] ? 1 : span;
    }
  }
  return crossed;
}

std::string blank_label(double width, double height) {
  return fmt::format(
      R"(label=<<table border="0" fixedsize="true" width="{:.0f}" height="{:.0f}"><tr><td></td></tr></table>>)",
      width, height);
}

std::string sketch_node(const Diagram& diagram, std::int32_t id) {
  using Kind = Diagram::Node::Kind;
  // A report writes a share, such as "43.2% of loops", under a name.
  constexpr double kLeastText = 92;
  constexpr double kPixelsPerInch = 72;
  const Diagram::Node& node = diagram.nodes[id];
  double width =
      std::max(text_width(node.name, kNameColumn), text_width(node.detail, kLabelColumn));
  if (node.kind == Kind::hub) width = text_width(node.name, kLabelColumn);
  if (node.kind != Kind::hub && node.kind != Kind::ticket) width = std::max(width, kLeastText);
  const double padding = node.kind == Kind::ticket ? 34 : 24;
  const double height = node.kind == Kind::hub ? 28 : node.kind == Kind::ticket ? 34 : 46;
  return fmt::format("n{} [width={:.3f}, height={:.3f}];\n", id, (width + padding) / kPixelsPerInch,
                     height / kPixelsPerInch);
}

/// The larger the graph, the sooner `dot` must stop improving it.
std::string_view effort_limits(const Sketch& sketch) {
  if (sketch.small) return "";
  return sketch.work <= kMiddlingWork ? ", nslimit=20, mclimit=0.5"
                                      : ", nslimit=2, nslimit1=10, mclimit=0.2, remincross=false";
}

std::string sketch_edge(const Diagram& diagram, const Sketch& sketch, std::size_t id) {
  const Diagram::Edge& edge = diagram.edges[id];
  const Diagram::End tail = sketch.turned[id] ? edge.to : edge.from;
  const Diagram::End head = sketch.turned[id] ? edge.from : edge.to;
  std::string text = fmt::format("n{} -> n{} [id={}", tail.node, head.node, id);
  if (sketch.turned[id]) text += ", dir=back";
  if (tail.stage != kNone) text += fmt::format(", ltail=cluster_{}", tail.stage);
  if (head.stage != kNone) text += fmt::format(", lhead=cluster_{}", head.stage);
  // The stage's margin takes up most of one rank's gap.
  const bool meets_border = head.stage != kNone || tail.stage != kNone;
  if (sketch.small && meets_border && edge.label.empty()) text += ", minlen=2";
  if (sketch.labelled && !edge.label.empty()) {
    double width = 0;
    for (const std::string& line : edge.label)
      width = std::max(width, text_width(line, kLabelColumn));
    text += ", " + blank_label(width + (sketch.downward ? 22 : 10),
                               kLabelLine * static_cast<double>(edge.label.size()) + 10);
  }
  return text + "];\n";
}

}  // namespace

Sketch sketch_of(const Diagram& diagram) {
  constexpr std::size_t kSmallNodes = 40;
  constexpr std::size_t kSmallEdges = 70;
  Sketch sketch{.turned = std::vector<bool>(diagram.edges.size())};
  const Crossings crossed = turn_back_edges(diagram, sketch.turned);
  sketch.small = diagram.nodes.size() <= kSmallNodes && diagram.edges.size() <= kSmallEdges;
  if (sketch.small) sketch.turned.assign(diagram.edges.size(), false);
  sketch.labelled = sketch.small || diagram.nodes.size() + crossed.labelled <= kMiddlingWork;
  sketch.work = diagram.nodes.size() + (sketch.labelled ? crossed.labelled : crossed.bare);
  return sketch;
}

std::string sketch_text(const Diagram& diagram, const Sketch& sketch) {
  std::string text = fmt::format(
      "digraph {{\ngraph [compound=true, rankdir={}, nodesep=0.28, ranksep={}{}];\n"
      "node [shape=box, fixedsize=true, label=\"\"];\n",
      sketch.downward ? "TB" : "LR", sketch.labelled ? "0.5" : "1.4", effort_limits(sketch));
  for (std::int32_t id = 0; id < std::ssize(diagram.nodes); ++id) {
    if (diagram.nodes[id].stage == kNone) text += sketch_node(diagram, id);
  }
  for (std::size_t id = 0; id < diagram.stages.size(); ++id) {
    const Diagram::Stage& stage = diagram.stages[id];
    const double width =
        text_width(stage.name, kNameColumn) + text_width(stage.detail, kLabelColumn) + 20;
    text += fmt::format("subgraph cluster_{} {{\ngraph [margin=14, labeljust=l, {}];\n", id,
                        blank_label(width, 18));
    for (const std::int32_t node : stage.nodes) text += sketch_node(diagram, node);
    text += "}\n";
  }
  for (std::size_t id = 0; id < diagram.edges.size(); ++id)
    text += sketch_edge(diagram, sketch, id);
  return text + "}\n";
}

}  // namespace animbus
