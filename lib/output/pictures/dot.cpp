#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "output/pictures/formats.h"

namespace animbus {
namespace {

/// Graphviz reads backslash codes and HTML entities even in a plain label.
std::string dot_string(const std::vector<std::string>& lines, std::string_view line_end = "\\n") {
  std::string text = "\"";
  for (const std::string& line : lines) {
    if (&line != lines.data()) text += line_end;
    text += replace_all(replace_all(replace_all(line, "\\", "\\\\"), "\"", "\\\""), "&", "&amp;");
  }
  return text + (line_end == "\\l" ? "\\l\"" : "\"");
}

std::string dot_tooltip(const Diagram::Marks& marks) {
  return marks.empty() ? "" : ", tooltip=" + dot_string({marks.front().message});
}

std::string dot_node(const Diagram& diagram, std::int32_t id) {
  constexpr std::array<std::string_view, 5> kShapes = {
      "shape=cds, style=filled, margin=\"0.2,0.12\", height=0.6", "", "peripheries=2",
      "shape=octagon, style=filled", "shape=ellipse, style=\"dashed,filled\", margin=0.04"};
  const Diagram::Node& node = diagram.nodes[id];
  const std::string_view shape = kShapes.at(static_cast<std::size_t>(node.kind));
  const Paint paint = paint_of(node);
  return fmt::format("n{} [label={}, {}{}fillcolor=\"{}\", color=\"{}\"{}{}];\n", id,
                     dot_string(node_lines(node)), shape, shape.empty() ? "" : ", ", paint.fill,
                     paint.line, node.marks.empty() ? "" : ", penwidth=2", dot_tooltip(node.marks));
}

std::string dot_stage(const Diagram& diagram, std::size_t id) {
  const Diagram::Stage& stage = diagram.stages[id];
  const Paint paint = paint_of(stage);
  std::string text = fmt::format(
      "  subgraph cluster_{} {{\n    graph [label={}, labeljust=l, fontsize=12, "
      "style=\"rounded,filled\", fillcolor=\"{}\", color=\"{}\", margin=14{}];\n",
      id, dot_string(with_marks({stage.name, stage.detail}, stage.marks), "\\l"), paint.fill,
      paint.line, dot_tooltip(stage.marks));
  for (const std::int32_t node : stage.nodes) text += "    " + dot_node(diagram, node);
  return text + "  }\n";
}

std::string dot_edge(const Diagram::Edge& edge) {
  std::vector<std::string> looks;
  const std::vector<std::string> label = with_marks(edge.label, edge.marks);
  if (!label.empty()) looks.push_back("label=" + dot_string(label));
  if (edge.from.stage != kNone) looks.push_back(fmt::format("ltail=cluster_{}", edge.from.stage));
  if (edge.to.stage != kNone) looks.push_back(fmt::format("lhead=cluster_{}", edge.to.stage));
  if (edge.immediate) looks.emplace_back("arrowhead=normalnormal");
  if (!edge.marks.empty()) {
    looks.push_back(fmt::format(R"(style=dashed, penwidth=2, color="{0}", fontcolor="{0}"{1})",
                                paint_of(edge.marks).line, dot_tooltip(edge.marks)));
  }
  return fmt::format("  n{} -> n{}{};\n", edge.from.node, edge.to.node,
                     looks.empty() ? "" : " [" + join(looks, ", ") + "]");
}

std::string dot_note(std::string_view id, const std::vector<std::string>& lines, Paint paint) {
  return fmt::format(
      "  {} [label={}, shape=note, style=filled, fontsize=10, fillcolor=\"{}\", color=\"{}\"];\n",
      id, dot_string(lines, "\\l"), paint.fill, paint.line);
}

}  // namespace

std::string dot_text(const Diagram& diagram) {
  std::string text = fmt::format(
      "digraph scene {{\n"
      "  graph [label={0}, labelloc=t, rankdir=LR, compound=true, pad=0.2, fontname=Helvetica, "
      "fontsize=16, fontcolor=\"{1}\"];\n"
      "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=12, "
      "fontcolor=\"{1}\"];\n"
      "  edge [fontname=Helvetica, fontsize=10, fontcolor=\"{1}\", color=\"{2}\", "
      "arrowsize=0.8];\n",
      dot_string({diagram.name}), kInk, kPhasePaint.line);
  for (std::int32_t id = 0; id < std::ssize(diagram.nodes); ++id) {
    if (diagram.nodes[id].stage == kNone) text += "  " + dot_node(diagram, id);
  }
  for (std::size_t id = 0; id < diagram.stages.size(); ++id) text += dot_stage(diagram, id);
  for (const Diagram::Edge& edge : diagram.edges) text += dot_edge(edge);
  if (!diagram.marks.empty())
    text += dot_note("findings", scene_mark_lines(diagram), paint_of(diagram.marks));
  if (!diagram.remarks.empty()) text += dot_note("remarks", diagram.remarks, kStagePaint);
  return text + "}\n";
}

}  // namespace animbus
