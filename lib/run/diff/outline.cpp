#include "run/diff/outline.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "model/print.h"

namespace animbus {
namespace {

OutlinePart named_part(std::string_view kind, std::string key, FieldList fields, Span span = {}) {
  OutlinePart part{kind, kind, std::move(key), std::move(fields), span};
  part.identities = {part.key};
  return part;
}

std::string fields_but(FieldList fields, std::string_view key) {
  std::erase_if(fields, [&](const Field& field) { return field.key == key; });
  return join(written_fields(fields), "\n");
}

const std::string& field_text(const FieldList& fields, std::string_view key) {
  return std::ranges::find(fields, key, &Field::key)->text;
}

class Outliner {
 public:
  explicit Outliner(const Scene& scene)
      : scene_(scene),
        origin_(*scene.origin),
        printer_(scene),
        is_controller_(origin_.has_only_phases) {}

  Outline outline() {
    parts_.push_back(named_part("scene", "", printer_.of_scene()));
    for (VarId id = kBuiltinCount; id < std::ssize(scene_.variables); ++id) {
      const Variable& variable = scene_.variables[id];
      add_variable(variable.is_param ? "param" : "variable", variable);
    }
    for (const Variable& variable : scene_.actor_variables)
      add_variable("actor variable", variable);
    for (const Clip& clip : scene_.clips) {
      // A controller's clip has the span of a state that plays it.
      const Span span = is_of_controller(clip.span) || !clip.declared ? Span() : clip.span;
      parts_.push_back(named_part("clip", clip.name, printer_.of(clip), span));
    }
    add_roads(scene_.from_any, "*");
    for (const Cell& cell : scene_.cells) add_cell(cell);
    for (const Promise& promise : scene_.promises)
      parts_.push_back(named_part("promise", promise.name, printer_.of(promise), promise.span));
    for (const Measure& measure : scene_.measures)
      parts_.push_back(named_part("measure", measure.name, printer_.of(measure), measure.span));
    return std::move(parts_);
  }

 private:
  void add_variable(std::string_view kind, const Variable& variable) {
    if (variable.is_made_up || variable.is_of_promise) return;
    parts_.push_back(named_part(kind, variable.name, printer_.of(variable), variable.span));
  }

  void add_cell(const Cell& cell) {
    // A controller's layer is the stage of one scene, and may be a layer of others.
    const CellKind kind = is_controller_ && cell.has_phases() ? CellKind::layer : cell.kind;
    OutlinePart part = named_part(name_of(kind), cell.key, printer_.of(cell), span_of(cell.span));
    part.label = cell.key;
    part.list = cell.kind == CellKind::ticket ? "tickets" : kind == CellKind::layer ? "layers" : "";
    if (!part.list.empty()) part.ties = {part.list};
    constexpr std::size_t kMostPhases = 8;
    const auto name_of_phase = [&](PhaseId id) { return scene_.phases[id].name; };
    if (is_controller_ && cell.kind == CellKind::layer) {
      part.contents = "runs beside " + scene_.name;
    } else if (cell.has_phases()) {
      part.contents =
          "phases: [" + join_some(transformed(cell.phases, name_of_phase), kMostPhases) + "]";
    }
    parts_.push_back(std::move(part));
    add_roads(cell.roads, cell.key);
    add_roads(cell.from_any, cell.key + "/*");
    for (const PhaseId id : cell.phases) add_phase(scene_.phases[id]);
  }

  void add_phase(const Phase& phase) {
    OutlinePart part = named_part("phase", phase.key, printer_.of(phase), span_of(phase.span));
    part.noun = origin_.phase;
    part.cell = scene_.cells[phase.stage].key;
    parts_.push_back(std::move(part));
    add_roads(phase.roads, phase.key);
  }

  /// A road's key changes with its target and with the roads before it, so it is no identity.
  void add_roads(const std::vector<RoadId>& roads, const std::string& list) {
    const bool is_by_order =
        !roads.empty() && is_of_controller(scene_.roads[roads[0]].span) && counts_down(roads);
    for (const RoadId id : roads) {
      const Road& road = scene_.roads[id];
      OutlinePart part{"road", origin_.road, road.key, printer_.of(road), road.span};
      if (is_by_order)
        std::erase_if(part.fields, [](const Field& field) { return field.key == "priority"; });
      if (road.from_cell != kNone) part.cell = scene_.cells[road.from_cell].key;
      if (road.from_phase != kNone) part.phase = scene_.phases[road.from_phase].key;
      const std::string& to = field_text(part.fields, "to");
      part.identities = {fields_but(part.fields, ""), road.name.empty() ? "" : road.key,
                         to + "\n" + field_text(part.fields, "when"), to,
                         "to any\n" + fields_but(part.fields, "to")};
      part.list = list;
      // Roads to one target are numbered by their order.
      part.ties = {is_by_order ? "" : std::to_string(road.priority), "to " + to + road.name};
      part.label = label_of(road, to);
      parts_.push_back(std::move(part));
    }
  }

  bool is_of_controller(Span part) const {
    return is_controller_ || scene_.includes_as(Inclusion::Kind::controller, part);
  }

  /// Priorities that only spell out the order would all change with one more road.
  bool counts_down(const std::vector<RoadId>& roads) const {
    std::int64_t priority = std::ssize(roads);
    return std::ranges::all_of(roads,
                               [&](RoadId id) { return scene_.roads[id].priority == --priority; });
  }

  static std::string label_of(const Road& road, const std::string& to) {
    if (!road.name.empty()) return road.key;
    const std::size_t mark = road.key.rfind('#');
    const bool is_repeat = mark != std::string::npos && !road.key.ends_with('`');
    return is_repeat ? to + road.key.substr(mark) : to;
  }

  /// The keys of a cell or a phase may come from several files.
  Span span_of(Span name) const {
    return is_controller_ || scene_.sources.size() == 1 ? name : Span();
  }

  const Scene& scene_;
  const Origin& origin_;
  FieldPrinter printer_;
  bool is_controller_;
  Outline parts_;
};

}  // namespace

Outline outline_of(const Scene& scene) { return Outliner(scene).outline(); }

Outline outline_of(const Scene& scene, const Scenario& scenario) {
  Outline parts = {named_part("scenario", scenario.name, FieldPrinter(scene).of(scenario),
                              scene.sources.size() == 1 ? scenario.span : Span())};
  parts.front().identities = {"scenario"};
  for (const Check& check : scenario.expect) {
    OutlinePart part = named_part("check", scenario.name, {{"", check.text}}, check.span);
    const std::string metric = join(check.metric, "\n");
    const std::string test = fmt::format("{}\n{}", metric, comparison_text(check.comparison));
    part.identities = {fmt::format("{}{:.12g}", test, check.bound), test, metric};
    parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace animbus
