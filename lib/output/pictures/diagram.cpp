#include "output/pictures/diagram.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "model/print.h"

namespace animbus {
namespace {

constexpr std::size_t kDescriptionWidth = 600;

/// Empty for no time at all.
std::string playback_words(const Scene& scene, const Playback& playback) {
  std::vector<std::string> parts;
  bool plays = false;
  for (const Playback::Entry& entry : playback.entries) {
    plays = plays || entry.clip != kNone || entry.seconds > 0;
    parts.push_back(entry.clip == kNone ? format_fixed(entry.seconds) + " s"
                                        : scene.clips[entry.clip].name);
  }
  return plays ? join(parts, ", ") : "";
}

std::string phase_words(const Scene& scene, const Phase& phase) {
  std::string words = playback_words(scene, phase.play);
  if (words.empty()) words = "0 s";
  if (phase.live_length != kNone) {
    const bool names_clip = std::ranges::any_of(
        phase.play.entries, [](const Playback::Entry& entry) { return entry.clip != kNone; });
    words = (names_clip ? words + ", length " : "length ") + expr_text(scene, phase.live_length);
  }
  return phase.live_speed == kNone ? words
                                   : words + " at speed " + expr_text(scene, phase.live_speed);
}

std::string requirement_words(const Scene& scene, const Cell& stage) {
  if (stage.kind == CellKind::layer) return "layer";
  std::vector<std::string> slots;
  for (const ActorSlot& types : stage.required) {
    std::vector<std::string> names;
    for (const Symbol type : types) names.push_back(scene.symbols.text(type));
    slots.push_back(names.empty() ? "any" : join(names, " or "));
  }
  if (slots.empty()) return "";
  const bool takes_any = std::count(slots.begin(), slots.end(), "any") == std::ssize(slots);
  return "for " + (takes_any ? counted(slots.size(), "actor") : join(slots, ", "));
}

/// A constant as a percentage.
std::string part_words(const Scene& scene, ExprId part) {
  const Expr& expr = scene.exprs[part];
  const bool is_plain = expr.op == Op::constant && expr.value >= 0 && expr.value <= kOne;
  return is_plain ? format_fixed(expr.value * 100) + "%" : expr_text(scene, part);
}

void add_fade_words(const Scene& scene, const Road& road, std::vector<std::string>& parts) {
  constexpr std::array<std::string_view, 5> kCutters = {
      "", "source", "target", "source, then target", "target, then source"};
  std::vector<std::string> lengths;
  if (road.fade > scene.frame) lengths.push_back(format_fixed(road.fade) + " s");
  if (road.fade_share > 0) lengths.push_back(format_fixed(road.fade_share) + " of a loop");
  if (!lengths.empty()) parts.push_back("fade " + join(lengths, " or "));
  if (road.interrupted_by != Interruption::none) {
    parts.push_back("interrupted by " +
                    std::string(kCutters.at(static_cast<std::size_t>(road.interrupted_by))) +
                    (road.ordered ? ", in order" : ""));
  } else if (road.ordered && road.from_any) {
    parts.emplace_back("interrupted in order");
  }
  if (road.cuts_fades) parts.emplace_back("cuts fades");
}

bool restarts_stage(const Road& road) {
  return road.to_cell != kNone && road.to_cell == road.from_cell;
}

std::vector<std::string> road_paragraphs(const Scene& scene, const Road& road) {
  std::vector<std::string> parts;
  if (std::string when = conditions_for_people(scene, road.when); !when.empty())
    parts.push_back(std::move(when));
  if (road.chance != kNone) parts.push_back("chance " + part_words(scene, road.chance));
  if (road.weight != kNone) parts.push_back("weight " + expr_text(scene, road.weight));
  if (road.priority != 0) parts.push_back("priority " + std::to_string(road.priority));
  if (road.exit_time) parts.push_back("exit time " + format_fixed(*road.exit_time));
  if (restarts_stage(road)) parts.emplace_back("restarts the stage");
  const std::string transition = playback_words(scene, road.transition);
  if (!transition.empty()) parts.push_back("via " + transition);
  add_fade_words(scene, road, parts);
  if (road.offset != kNone) parts.push_back("offset " + part_words(scene, road.offset));
  return parts;
}

class DiagramMaker {
 public:
  DiagramMaker(const Scene& scene, const Room& room) : scene_(scene), room_(room) {}

  Diagram make() {
    diagram_.name = clipped(scene_.name, room_.name_width);
    for (const Phase& phase : scene_.phases) {
      add_node(Kind::phase, phase.name, phase_words(scene_, phase));
      diagram_.nodes.back().is_assumed = phase.play.is_assumed;
    }
    for (const Cell& cell : scene_.cells) {
      const Kind kind = cell.kind == CellKind::ticket ? Kind::ticket : Kind::depot;
      diagram_.cells.push_back(cell.has_phases() ? add_stage(cell)
                                                 : End{add_node(kind, cell.name)});
    }
    for (const Road& road : scene_.roads) add_edge(road);
    return std::move(diagram_);
  }

 private:
  using Kind = Diagram::Node::Kind;
  using End = Diagram::End;

  std::int32_t add_node(Kind kind, std::string_view name, std::string_view detail = "") {
    diagram_.nodes.push_back(
        {kind, clipped(name, room_.name_width), clipped(detail, room_.name_width)});
    return static_cast<std::int32_t>(diagram_.nodes.size()) - 1;
  }

  End add_stage(const Cell& cell) {
    const auto stage = static_cast<std::int32_t>(diagram_.stages.size());
    diagram_.stages.push_back({clipped(cell.name, room_.name_width),
                               clipped(requirement_words(scene_, cell), room_.name_width),
                               cell.phases,
                               {},
                               cell.kind == CellKind::layer});
    for (const PhaseId phase : cell.phases) diagram_.nodes[phase].stage = stage;
    for (const PhaseId phase : cell.ignitions) diagram_.nodes[phase].kind = Kind::ignition;
    hubs_.push_back(kNone);
    exits_.push_back(farthest_phase(cell));
    // Graphviz breaks cycles by a search from the first node.
    std::vector<std::int32_t>& nodes = diagram_.stages.back().nodes;
    std::stable_partition(nodes.begin(), nodes.end(),
                          [&](PhaseId id) { return diagram_.nodes[id].kind == Kind::ignition; });
    // A hub stands before all the phases.
    return {cell.from_any.empty() ? nodes.front() : hub_of(stage), stage};
  }

  /// The stage's roads are drawn from behind this phase, so that they do not cross the others.
  PhaseId farthest_phase(const Cell& stage) const {
    std::vector<PhaseId> found;
    std::vector<bool> seen(stage.phases.size());
    const auto find = [&](PhaseId phase) {
      if (phase == kNone) return;
      if (!seen[phase - stage.phases.front()]) found.push_back(phase);
      seen[phase - stage.phases.front()] = true;
    };
    for (const PhaseId phase : stage.ignitions) find(phase);
    for (const RoadId road : stage.from_any) find(scene_.roads[road].to_phase);
    for (std::size_t next = 0; next < found.size();) {
      const Phase& phase = scene_.phases[found[next++]];
      for (const RoadId road : phase.roads) find(scene_.roads[road].to_phase);
    }
    return found.empty() ? stage.phases.back() : found.back();
  }

  /// Made when a road first needs it.
  std::int32_t hub_of(std::int32_t stage) {
    std::int32_t& hub = stage == kNone ? scene_hub_ : hubs_[stage];
    if (hub != kNone) return hub;
    hub = add_node(Kind::hub, stage == kNone ? "any stage" : "any phase");
    diagram_.nodes[hub].stage = stage;
    if (stage != kNone) diagram_.stages[stage].nodes.push_back(hub);
    return hub;
  }

  End start_of(const Road& road) {
    if (road.from_phase != kNone) return {road.from_phase};
    if (road.from_cell == kNone) return {hub_of(kNone)};
    const End cell = diagram_.cells[road.from_cell];
    if (cell.stage == kNone) return cell;
    // Graphviz cannot draw an edge from a cluster to itself.
    if (road.from_any || restarts_stage(road)) return {hub_of(cell.stage)};
    return {exits_[cell.stage], cell.stage};
  }

  void add_edge(const Road& road) {
    End to = road.to_phase != kNone ? End{road.to_phase} : diagram_.cells[road.to_cell];
    if (restarts_stage(road)) to = {diagram_.stages[to.stage].nodes.front()};
    std::vector<std::string> paragraphs = road_paragraphs(scene_, road);
    const std::string description = clipped(join(paragraphs, " · "), kDescriptionWidth);
    paragraphs.insert(paragraphs.begin(),
                      road.name + (road.name.empty() || road.when.empty() ? "" : ":"));
    diagram_.edges.push_back({.from = start_of(road),
                              .to = to,
                              .label = wrapped(paragraphs, room_),
                              .description = description,
                              .immediate = road.immediate});
  }

  const Scene& scene_;
  const Room& room_;
  Diagram diagram_;
  std::int32_t scene_hub_ = kNone;
  /// By stage.
  std::vector<std::int32_t> hubs_;
  std::vector<PhaseId> exits_;
};

}  // namespace

Diagram diagram_of(const Scene& scene, const Room& room) {
  return DiagramMaker(scene, room).make();
}

}  // namespace animbus
