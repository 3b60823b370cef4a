#include <fmt/core.h>

#include "model/overrides.h"
#include "read/scene/checks.h"
#include "read/scene/parts.h"

namespace animbus::reading {
namespace {

CellId read_start_ticket(Reader& reader, const YamlNode& node) {
  const std::optional<std::string> name =
      is_absent(node) ? std::nullopt : reader.name(node, "a scenario's `ticket`");
  if (!name) return kNone;
  const std::vector<Cell>& cells = reader.scene.cells;
  const CellId cell = reader.context.cell_names.find(*name);
  if (cell != kNone && cells[cell].kind == CellKind::ticket) return cell;
  reader.complaints.unknown_name(node.span, *name, "ticket",
                                 reader.context.cell_names.names().first(reader.ticket_count()),
                                 "add it to `tickets`");
  return kNone;
}

std::vector<Override> read_overrides(Reader& reader, const YamlNode& table) {
  std::vector<Override> overrides;
  for (const Named& entry : reader.table(table, "clip")) {
    const ClipId from = use_clip(reader, entry.name, entry.key.span);
    if (is_absent(entry.value)) continue;
    const std::optional<std::string> name = reader.name(entry.value, "the clip that plays instead");
    if (!name) continue;
    if (is_digit((*name)[0]) && !reader.clip_names.has(*name) &&
        !reader.complaints.is_excused(*name)) {
      reader.bad_value(entry.value.span, fmt::format("{} is not a clip", ticked(*name)),
                       "an override names another clip; declare one of that length under `clips`");
      continue;
    }
    overrides.push_back({from, use_clip(reader, *name, entry.value.span), entry.key.span});
  }
  return overrides;
}

Anchor read_anchor(Reader& reader, const YamlNode& node) {
  const Fields fields(reader, node, kAnchorShape);
  const InScope in_scope(reader, fields.scope());
  Anchor anchor{.x = reader.number(fields["x"], "`x`").value_or(0),
                .y = reader.number(fields["y"], "`y`").value_or(0),
                .angle = reader.number(fields["angle"], "`angle`").value_or(0)};
  const std::optional<std::int64_t> actor =
      reader.whole_number(fields["actor"], "an anchor's `actor`", Sign::positive);
  if (!actor) return anchor;
  if (fields.has("x") || fields.has("y") || fields.has("angle")) {
    reader.bad_value(node.span, "an anchor is either a place or an actor",
                     "write `{x, y, angle}` or `{actor: N}`");
  } else if (*actor > static_cast<std::int64_t>(kMaxActors)) {
    reader.bad_value(fields["actor"].span, "no cast has so many actors",
                     "write the actor's place in the cast, from 1");
  } else {
    anchor.actor = static_cast<std::int32_t>(*actor);
  }
  return anchor;
}

VarId param_named(const Reader& reader, const Named& set) {
  if (!reader.has_params) return kNone;
  const VarId id = reader.context.variable_names.find(reader.variable_name_in(set.name));
  return id != kNone && reader.scene.variables[id].is_param ? id : kNone;
}

/// Its other numbers may be computed from these.
void read_params_of(Reader& reader, std::span<const Named> settings, Scenario& scenario) {
  for (const Named& set : settings) {
    const VarId id = param_named(reader, set);
    if (id == kNone) continue;
    // To be set is of no use to a param that nothing reads.
    const bool is_used = reader.scene.variables[id].used;
    if (const auto setting = read_setting(reader, set.key, set.value))
      scenario.set.push_back(*setting);
    reader.scene.variables[id].used = is_used;
  }
  if (!reader.has_params || reader.complaints.has_errors()) return;
  if (reader.choice != nullptr && reader.choice->scenario == scenario.name) {
    scenario.params = reader.choice->values;
  } else if (std::optional<ParamValues> values = params_under(reader.scene, scenario.set)) {
    scenario.params = std::move(*values);
  } else {
    reader.bad_value(scenario.span, "the params have no values under this scenario's `set`",
                     "see that none is computed from itself through another, divides by zero or "
                     "passes 10^12");
  }
  show_final_values(scenario.set, scenario.params);
}

Scenario read_scenario(Reader& reader, const Named& entry, CheckReader& checks) {
  const Fields fields(reader, entry.value, kScenarioShape);
  const InScope in_scope(reader, fields.scope());
  Scenario scenario = reader.builder.plain_scenario(entry.name, entry.key.span);
  scenario.scope = fields.scope();
  if (Cast cast = read_cast(reader, fields["actors"]); !cast.empty()) {
    scenario.cast = std::move(cast);
    scenario.own_cast = true;
    scenario.cast_span = fields["actors"].span;
  }
  scenario.ticket = read_start_ticket(reader, fields["ticket"]);
  const std::vector<Named> settings = reader.table(fields["set"], "variable");
  read_params_of(reader, settings, scenario);
  const WithParams with_params(reader.scene, scenario.params);
  for (const Named& set : settings) {
    if (param_named(reader, set) != kNone) continue;
    if (const auto setting = read_setting(reader, set.key, set.value))
      scenario.set.push_back(*setting);
  }
  scenario.overrides = read_overrides(reader, fields["overrides"]);
  if (!reader.complaints.has_errors()) {
    for (Diagnostic& idle : idle_overrides(reader.scene, scenario))
      reader.complaints.warning(std::move(idle));
  }
  scenario.each_loop = read_effects(reader, fields["each_loop"]);
  if (fields.has("timeline")) {
    scenario.timeline = read_action(reader, fields["timeline"], ActionHome::timeline);
  }
  scenario.random_player = reader.flag(fields["random_player"], "`random_player`");
  scenario.max_loops = reader.whole_number(fields["max_loops"], "`max_loops`", Sign::not_negative);
  scenario.max_time =
      reader.number(fields["max_time"], "`max_time`", Sign::not_negative, Unit::seconds);
  scenario.anchor = read_anchor(reader, fields["anchor"]);
  for (const YamlNode* item : reader.items(fields["expect"])) {
    if (std::optional<Check> check = checks.read(*item))
      scenario.expect.push_back(std::move(*check));
  }
  return scenario;
}

}  // namespace

std::optional<Setting> read_setting(Reader& reader, const YamlNode& name, const YamlNode& value) {
  const VarId id = reader.variable(name);
  if (id == kNone) return std::nullopt;
  const Variable& variable = reader.scene.variables[id];
  if (!can_be_set(reader.scene, id) && !check_writable(reader.context, id, name.span))
    return std::nullopt;
  const std::string role = "a value for " + ticked(variable.name);
  const ExprId formula =
      reader.expression(value, variable.type, role, variable.is_param ? Unit::any : Unit::none);
  const std::optional<Fixed> constant = fold(reader.context, formula, role);
  if (!constant) return std::nullopt;
  return Setting{id, *constant, name.span, value.span, formula};
}

std::vector<Scenario> read_scenarios(Reader& reader, const YamlNode& table) {
  CheckReader checks(reader);
  std::vector<Scenario> scenarios;
  for (const Named& entry : reader.table(table, "scenario")) {
    scenarios.push_back(read_scenario(reader, entry, checks));
  }
  if (scenarios.empty()) {
    scenarios.push_back(reader.builder.plain_scenario("default", reader.scene.span));
    scenarios.back().params = present_params(reader.scene);
  }
  return scenarios;
}

}  // namespace animbus::reading
