#include <algorithm>
#include <map>
#include <utility>

#include "model/walk.h"
#include "output/pictures/diagram.h"
#include "output/results/premise_words.h"

namespace animbus {
namespace {

/// Finds what a finding is about from where it points.
class MarkPlaces {
 public:
  MarkPlaces(Diagram& diagram, const Scene& scene) : scene_(scene) {
    for (std::size_t id = 0; id < scene.roads.size(); ++id) {
      add_road(scene.roads[id], diagram.edges[id].marks);
    }
    for (std::size_t id = 0; id < scene.phases.size(); ++id) {
      const Phase& phase = scene.phases[id];
      const Owner owner{&diagram.nodes[id].marks, scene.cells[phase.stage].name, phase.name};
      add(phase.span, owner);
      add(phase.play.span, owner);
      for (const ExprId number : {phase.weight, phase.live_speed, phase.live_length})
        add_expr(number, owner);
    }
    for (std::size_t id = 0; id < scene.cells.size(); ++id) {
      const Diagram::End at = diagram.cells[id];
      add(scene.cells[id].span,
          {at.stage == kNone ? &diagram.nodes[at.node].marks : &diagram.stages[at.stage].marks,
           scene.cells[id].name});
    }
  }

  /// A YAML alias gives several things one place. Then the names in the message are all that
  /// tells them apart.
  std::vector<Diagram::Marks*> of(const Diagnostic& finding) const {
    const auto found = owners_.find({finding.span.source, finding.span.begin});
    if (found == owners_.end()) return {};
    const auto mentions = [&](std::string_view name) {
      return finding.message.find("`" + std::string(name) + "`") != std::string::npos ? 1 : 0;
    };
    std::map<int, std::vector<Diagram::Marks*>> by_mentions;
    for (const Owner& owner : found->second) {
      by_mentions[mentions(owner.cell) + mentions(owner.phase)].push_back(owner.marks);
    }
    return by_mentions.rbegin()->second;
  }

 private:
  struct Owner {
    Diagram::Marks* marks = nullptr;
    /// The names of where it is, or for a road of where it starts.
    std::string_view cell;
    std::string_view phase;
  };

  void add(const Span& span, const Owner& owner) {
    if (span.source == nullptr) return;
    std::vector<Owner>& here = owners_[{span.source, span.begin}];
    if (here.empty() || here.back().marks != owner.marks) here.push_back(owner);
  }

  void add_expr(ExprId id, const Owner& owner) {
    for_each_node(scene_, id, [&](ExprId node) { add(scene_.exprs[node].span, owner); });
  }

  void add_road(const Road& road, Diagram::Marks& marks) {
    Owner owner{&marks};
    if (road.from_cell != kNone) owner.cell = scene_.cells[road.from_cell].name;
    if (road.from_phase != kNone) owner.phase = scene_.phases[road.from_phase].name;
    for (const Span& span : {road.span, road.chance_span, road.transition.span}) add(span, owner);
    for (const ExprId part : road.when) add_expr(part, owner);
    for (const ExprId number : {road.chance, road.weight, road.offset}) add_expr(number, owner);
  }

  const Scene& scene_;
  std::map<std::pair<const Source*, std::uint32_t>, std::vector<Owner>> owners_;
};

}  // namespace

void mark_findings(Diagram& diagram, const Scene& scene, std::span<const Diagnostic> findings) {
  constexpr std::size_t kMessageWidth = 300;
  if (findings.empty()) return;
  const MarkPlaces places(diagram, scene);
  for (const Diagnostic& finding : findings) {
    const Diagram::Mark mark{finding.severity, finding.rule,
                             clipped(finding.message, kMessageWidth)};
    const std::vector<Diagram::Marks*> owners = places.of(finding);
    for (Diagram::Marks* marks : owners) marks->push_back(mark);
    if (owners.empty()) diagram.marks.push_back(mark);
  }
}

void add_remarks(Diagram& diagram, const std::vector<std::string>& remarks) {
  const auto note = [](const std::string& remark) { return "note: " + remark; };
  diagram.remarks = wrapped(transformed(remarks, note), {.label_width = 72, .label_lines = 60});
}

std::vector<std::string> node_lines(const Diagram::Node& node) {
  return with_marks({node.name, node.detail, std::string(node.is_assumed ? kLengthAssumed : "")},
                    node.marks);
}

std::string mark_text(const Diagram::Mark& mark) {
  return (mark.severity == Severity::error ? "error: " : "warning: ") + mark.rule;
}

bool has_error(const Diagram::Marks& marks) {
  return std::ranges::any_of(
      marks, [](const Diagram::Mark& mark) { return mark.severity == Severity::error; });
}

std::vector<std::string> with_marks(std::vector<std::string> lines, const Diagram::Marks& marks) {
  std::erase(lines, "");
  for (const Diagram::Mark& mark : marks) {
    std::string line = mark_text(mark);
    add_once(lines, line);
  }
  return lines;
}

std::vector<std::string> scene_mark_lines(const Diagram& diagram) {
  std::vector<std::string> paragraphs;
  paragraphs.reserve(diagram.marks.size());
  for (const Diagram::Mark& mark : diagram.marks) {
    paragraphs.push_back(mark_text(mark) + ": " + mark.message);
  }
  return wrapped(paragraphs, {.label_width = 72, .label_lines = 20});
}

}  // namespace animbus
