#include <fmt/core.h>

#include "read/scene/parts.h"

namespace animbus::reading {
namespace {

/// Of the stages and depots.
std::span<const std::string_view> target_names(Reader& reader) {
  std::vector<std::string_view>& names = reader.target_names;
  if (!names.empty()) return names;
  const auto all = reader.context.cell_names.names();
  append(names, all.first(all.size() - reader.scene.layers.size()).subspan(reader.ticket_count()));
  // A misspelt road leaves out the very cell that it means.
  if (reader.context.left_out != nullptr) append(names, reader.context.left_out->cells);
  return names;
}

constexpr const char* kHowToMoveALayer =
    "a layer runs by itself from the start; to move it, give it a road that waits for a variable "
    "or for `at('STAGE/PHASE')`";

/// Whether `name` is the name or the key of another machine's phase.
bool is_of_another_machine(const Reader& reader, const std::string& name) {
  const Scene& scene = reader.scene;
  if (scene.layers.empty()) return false;
  PhaseId phase = reader.context.phase_names.find(name.substr(name.find('/') + 1));
  if (phase != kNone && name != scene.phases[phase].name && name != scene.phases[phase].key)
    phase = kNone;
  return phase != kNone && scene.machine_of(scene.phases[phase]) != reader.context.machine;
}

void explain_other_machine(const Reader& reader, const std::string& name, Diagnostic* error) {
  if (error == nullptr || !is_of_another_machine(reader, name)) return;
  error->help =
      "it is a phase of another machine, which only its own roads can move; give that one a road "
      "that waits for a variable or for `at(...)`";
  error->edit.reset();
}

PhaseId target_phase(Reader& reader, const std::string& name, Span span, const RoadOrigin& origin) {
  const PhaseId phase = origin.phases->find(name);
  if (phase != kNone) return phase;
  const Cell& own = reader.scene.cells[origin.cell];
  const bool may_leave = own.kind == CellKind::stage && !origin.from_any;
  std::vector<std::string_view> names(origin.phases->names().begin(), origin.phases->names().end());
  if (may_leave) append(names, target_names(reader));
  Diagnostic* error =
      reader.complaints.unknown_name(span, name, "phase of " + ticked(own.name), names,
                                     fmt::format("add it to the {}'s `phases`", name_of(own.kind)));
  if (error != nullptr && reader.context.cell_names.has(name)) {
    error->help = own.kind == CellKind::layer
                      ? "it is a cell, and a layer keeps to its own phases; give the bus a road "
                        "that waits for `at('LAYER/PHASE')`"
                      : "it is a cell, and this road can only lead to a phase; move the road to "
                        "the stage's `roads`";
    error->edit.reset();
  }
  explain_other_machine(reader, name, error);
  if (error != nullptr && error->edit) error->edit->is_safe = true;
  return kNone;
}

CellId target_cell(Reader& reader, const std::string& name, Span span, const RoadOrigin& origin) {
  const std::vector<Cell>& cells = reader.scene.cells;
  const CellId cell = reader.context.cell_names.find(name);
  if (cell != kNone && cells[cell].kind != CellKind::ticket && cells[cell].machine == kBus)
    return cell;
  if (cell != kNone && !reader.complaints.is_excused(name)) {
    reader.bad_value(
        span,
        fmt::format("{} is a {}, and no road can lead to one", ticked(name),
                    name_of(cells[cell].kind)),
        cells[cell].kind == CellKind::layer ? kHowToMoveALayer : "lead it to a stage or a depot");
    return kNone;
  }
  Diagnostic* error = reader.complaints.unknown_name(
      span, name, "stage or depot", target_names(reader), "add it to `stages` or `depots`");
  if (error != nullptr && reader.context.phase_names.has(name)) {
    error->help =
        origin.phases != nullptr && origin.phases->has(name)
            ? "it is a phase; move the road to a phase's `roads` or the stage's `from_any`"
            : "it is a phase; lead the road to its stage, and name it in `ignitions`";
    error->edit.reset();
  }
  explain_other_machine(reader, name, error);
  if (error != nullptr && error->edit) error->edit->is_safe = true;
  return kNone;
}

void read_target(Reader& reader, const YamlNode& node, const RoadOrigin& origin, Road& road) {
  const std::optional<std::string> name = reader.name(node, "a road's target");
  if (!name) return;
  const bool leaves_stage = origin.phase != kNone && reader.context.machine == kBus &&
                            !origin.phases->has(*name) && reader.context.cell_names.has(*name);
  if (!leaves_stage && (origin.phase != kNone || (origin.from_any && origin.cell != kNone))) {
    road.to_phase = target_phase(reader, *name, node.span, origin);
  } else {
    road.to_cell = target_cell(reader, *name, node.span, origin);
  }
}

void read_timing(Reader& reader, const Fields& fields, Road& road) {
  road.immediate = reader.flag(fields["immediate"], "`immediate`");
  road.exit_time = reader.number(fields["exit_time"], "`exit_time`", Sign::positive);
  road.transition_share = reader
                              .number(fields["transition_share"], "`transition_share`",
                                      Sign::not_negative, Unit::percent)
                              .value_or(0);
  const auto refuse_on_ticket = [&](std::string_view key) {
    reader.bad_value(fields.entry(key)->key.span,
                     fmt::format("a ticket's road cannot have `{}`", key),
                     "delete it: a ticket plays no loop, and its road is taken at once");
  };
  if (road.from_cell != kNone && reader.scene.cells[road.from_cell].kind == CellKind::ticket) {
    if (road.immediate) refuse_on_ticket("immediate");
    if (road.exit_time) refuse_on_ticket("exit_time");
    if (road.transition_share > 0) refuse_on_ticket("transition_share");
  } else if (road.immediate && road.exit_time) {
    reader.bad_value(fields.entry("exit_time")->key.span,
                     "a road cannot both be `immediate` and wait for an `exit_time`",
                     "delete one of them");
  }
}

Span first_line_of(Span span) {
  const std::string_view text = span.text();
  const std::string_view line = text.substr(0, text.find('\n'));
  span.end = span.begin + static_cast<std::uint32_t>(line.find_last_not_of(" \t") + 1);
  return span;
}

Road read_road(Reader& reader, const YamlNode& node, const RoadOrigin& origin) {
  Road road{.from_cell = origin.cell, .from_phase = origin.phase, .from_any = origin.from_any};
  road.span = first_line_of(node.span);
  road.scope = reader.complaints.scope;
  if (node.is_scalar()) {
    read_target(reader, node, origin, road);
    return road;
  }
  const Fields fields(reader, node, kRoadShape);
  const InScope in_scope(reader, fields.scope());
  road.scope = fields.scope();
  if (fields.has("to")) {
    read_target(reader, fields["to"], origin, road);
  } else if (!fields.is_damaged()) {
    reader.bad_value(road.span, "this road has no `to`",
                     "say where it leads; if it belongs to the road above, delete its `-`");
  }
  if (fields.has("name")) road.name = reader.name(fields["name"], "a road's name").value_or("");
  road.when = read_when(reader, fields);
  road.chance = read_chance(reader, fields["chance"]);
  if (road.chance != kNone) road.chance_span = fields["chance"].span;
  road.weight = reader.expression(fields["weight"], Type::number, "a weight");
  road.priority = reader.whole_number(fields["priority"], "`priority`", Sign::any).value_or(0);
  road.transition = read_playback(reader, fields["transition"], 0);
  road.effects = read_effects(reader, fields["do"]);
  read_timing(reader, fields, road);
  read_entrance(reader, fields, road);
  road.self = reader.flag(fields["self"], "`self`");
  if (road.self && !road.from_any) {
    reader.bad_value(fields.entry("self")->key.span, "only a `from_any` road can have `self`",
                     "delete it: any other road may already lead to where the bus is");
  }
  road.cuts_fades = reader.flag(fields["cuts_fades"], "`cuts_fades`");
  if (road.cuts_fades && (!road.from_any || road.from_cell == kNone || road.immediate)) {
    reader.bad_value(fields.entry("cuts_fades")->key.span,
                     "`cuts_fades` is for a `from_any` road of a stage or layer that is not "
                     "`immediate`",
                     "delete it: an immediate `from_any` road cuts any fade, and a phase's roads "
                     "one that is `interrupted_by` them");
  }
  return road;
}

}  // namespace

void read_roads(Reader& reader, const YamlNode& node, const RoadOrigin& origin) {
  for (const YamlNode* item : reader.items(node))
    reader.builder.add(read_road(reader, *item, origin));
}

}  // namespace animbus::reading
