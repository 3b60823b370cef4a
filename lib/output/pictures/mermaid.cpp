#include <fmt/core.h>

#include <array>
#include <map>

#include "base/text.h"
#include "output/pictures/formats.h"

namespace animbus {
namespace {

bool is_word_byte(char byte) {
  const char lower = static_cast<char>(byte | 0x20);
  return (byte & 0x80) != 0 || (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9');
}

/// Mermaid reads a label as its own syntax, then as Markdown, then as HTML. This lets through only
/// what means nothing to any of them.
bool is_inert(std::string_view line, std::size_t at) {
  const std::string_view before = line.substr(0, at);
  const bool word_follows = at + 1 < line.size() && is_word_byte(line[at + 1]);
  const char byte = line[at];
  if (is_word_byte(byte)) return true;
  switch (byte) {
    case '(':
    case '\'':
    case ',':
    case '/':
    case '?': return true;
    // `direction TB` is a statement even inside quotes.
    case ' ': return at > 0 && !before.ends_with("direction");
    case '_': return at > 0 && is_word_byte(before.back()) && word_follows;
    case '.': return word_follows && !before.ends_with("www");
    // `1)` starts a list.
    case ')': return before.find_first_not_of("0123456789") != std::string_view::npos;
    case ':': return at + 1 == line.size() || line[at + 1] == ' ';
    case '%': return at + 1 == line.size() && !before.ends_with('%');
    case '+':
    case '-':
    case '=':
    case '>': return at > 0;
    default: return false;
  }
}

std::string mermaid_string(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    if (!text.empty()) text += "<br>";
    for (std::size_t at = 0; at < line.size(); ++at) {
      text += is_inert(line, at) ? line.substr(at, 1) : fmt::format("#{};", int{line[at]});
      // In a node, `\n`, `$$` and `fa:fa-ICON` act even when spelt as entities. A space of no width
      // breaks them up.
      const bool is_icon = line.compare(at, 4, ":fa-") == 0;
      if (line[at] == '\\' || line[at] == '$' || is_icon) text += "#8203;";
    }
  }
  return "\"" + (text.empty() ? " " : text) + "\"";
}

class MermaidWriter {
 public:
  explicit MermaidWriter(const Diagram& diagram) : diagram_(diagram) {}

  std::string write() {
    text_ = "flowchart LR\n";
    for (std::int32_t id = 0; id < std::ssize(diagram_.nodes); ++id) {
      if (diagram_.nodes[id].stage == kNone) add_node(id, "  ");
    }
    for (std::size_t id = 0; id < diagram_.stages.size(); ++id) add_stage(id);
    for (std::size_t id = 0; id < diagram_.edges.size(); ++id) add_edge(id);
    if (!diagram_.marks.empty()) {
      text_ += fmt::format("  findings[{}]\n", mermaid_string(scene_mark_lines(diagram_)));
      paint("findings", "", diagram_.marks, paint_of(diagram_.marks));
    }
    if (!diagram_.remarks.empty()) {
      text_ += fmt::format("  remarks[{}]\n", mermaid_string(diagram_.remarks));
      paint("remarks", "remark", {}, kStagePaint);
    }
    for (const auto& [name, style] : styles_) {
      text_ += fmt::format("  classDef {0} fill:{1},stroke:{2},color:{3}\n  class {4} {0}\n", name,
                           style.paint.fill, style.paint.line, kInk, join(style.members, ","));
    }
    return text_ + link_styles_;
  }

 private:
  struct Class {
    Paint paint;
    std::vector<std::string> members;
  };

  void paint(std::string id, std::string_view kind, const Diagram::Marks& marks, Paint with) {
    if (!marks.empty()) kind = has_error(marks) ? "lintError" : "lintWarning";
    styles_[kind].paint = with;
    styles_[kind].members.push_back(std::move(id));
  }

  void add_node(std::int32_t id, std::string_view indent) {
    struct Shape {
      std::string_view kind, open, close;
    };
    constexpr std::array<Shape, 5> kShapes = {{{"ticket", ">", "]"},
                                               {"phase", "(", ")"},
                                               {"ignition", "[[", "]]"},
                                               {"depot", "{{", "}}"},
                                               {"phase", "([", "])"}}};
    const Diagram::Node& node = diagram_.nodes[id];
    const Shape& shape = kShapes.at(static_cast<std::size_t>(node.kind));
    text_ += fmt::format("{}n{}{}{}{}\n", indent, id, shape.open, mermaid_string(node_lines(node)),
                         shape.close);
    paint(fmt::format("n{}", id), shape.kind, node.marks, paint_of(node));
  }

  void add_stage(std::size_t id) {
    const Diagram::Stage& stage = diagram_.stages[id];
    // A second line of a title would lie under the nodes.
    const std::string title = join(with_marks({stage.name, stage.detail}, stage.marks), " · ");
    text_ += fmt::format("  subgraph s{}[{}]\n    direction LR\n", id, mermaid_string({title}));
    for (const std::int32_t node : stage.nodes) add_node(node, "    ");
    text_ += "  end\n";
    paint(fmt::format("s{}", id), stage.is_layer ? "layer" : "stage", stage.marks, paint_of(stage));
  }

  void add_edge(std::size_t id) {
    const auto name = [](Diagram::End end) {
      return end.stage == kNone ? fmt::format("n{}", end.node) : fmt::format("s{}", end.stage);
    };
    const Diagram::Edge& edge = diagram_.edges[id];
    const std::vector<std::string> label = with_marks(edge.label, edge.marks);
    text_ += fmt::format("  {} {}{} {}\n", name(edge.from), edge.immediate ? "==>" : "-->",
                         label.empty() ? "" : "|" + mermaid_string(label) + "|", name(edge.to));
    if (edge.marks.empty()) return;
    link_styles_ += fmt::format("  linkStyle {} stroke:{},stroke-dasharray:5 4\n", id,
                                paint_of(edge.marks).line);
  }

  const Diagram& diagram_;
  std::string text_;
  std::string link_styles_;
  std::map<std::string_view, Class> styles_;
};

}  // namespace

std::string mermaid_text(const Diagram& diagram) { return MermaidWriter(diagram).write(); }

}  // namespace animbus
