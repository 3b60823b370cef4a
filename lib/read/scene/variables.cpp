#include <fmt/core.h>

#include "base/text.h"
#include "read/scene/parts.h"

namespace animbus::reading {
namespace {

void set_start(Variable& variable, Type type, Fixed start) {
  variable.type = type;
  variable.start = start;
  if (type == Type::number) return;
  variable.min = 0;
  variable.max = kOne;
}

/// Sets the type and start. False if the type is unknown.
bool read_start(Reader& reader, const YamlNode& node, Variable& variable, bool may_be_trigger) {
  if (is_absent(node)) return true;
  variable.start_span = node.span;
  if (!reader.params_in(node).empty()) {
    const ExprId formula = reader.number_or_boolean(node, "a variable's start");
    const std::optional<Fixed> start = fold(reader.context, formula, "a variable's start");
    if (start) set_start(variable, reader.scene.exprs[formula].type, *start);
    return start.has_value();
  }
  const std::optional<bool> truth = parse_boolean(trim(node.text()));
  variable.trigger = reader.is_keyword(node, "trigger");
  if (truth || variable.trigger) {
    set_start(variable, Type::boolean, from_bool(truth.value_or(false)));
    if (!variable.trigger || may_be_trigger) return true;
    reader.bad_value(node.span, "a trigger cannot be declared here",
                     "write it as `NAME: trigger`, under `vars`");
    return false;
  }
  if (node.text().find_first_of("0123456789") == std::string_view::npos &&
      reader.closest_param(node.text()).empty()) {
    reader.wrong_kind(node, "a variable's start",
                      may_be_trigger
                          ? "a number, `true`, `false` or `trigger`; no variable holds text"
                          : "a number, `true` or `false`; no variable holds text");
    return false;
  }
  const std::optional<Fixed> start = reader.number(node, "a variable's start");
  variable.start = start.value_or(0);
  return start.has_value();
}

void read_range(Reader& reader, const Fields& fields, Variable& variable) {
  if (variable.type == Type::boolean) {
    for (const std::string_view key : {"min", "max", "whole"}) {
      if (!fields.has(key) || (key == "whole" && !variable.whole)) continue;
      reader.bad_value(fields.entry(key)->key.span, fmt::format("a boolean has no `{}`", key),
                       "delete it, or start the variable at a number");
      return;
    }
    return;
  }
  variable.min = reader.number(fields["min"], "`min`").value_or(-kMaxFixed);
  variable.max = reader.number(fields["max"], "`max`").value_or(kMaxFixed);
  const bool too_low = variable.start < variable.min;
  if (variable.min > variable.max) {
    reader.bad_value(fields["max"].span,
                     fmt::format("`max` is {}, below the `min` of {}", format_fixed(variable.max),
                                 format_fixed(variable.min)),
                     "swap them");
  } else if ((too_low || variable.start > variable.max) &&
             (fields.has("start") || !fields.is_damaged())) {
    reader.bad_value(
        fields.has("start") ? fields["start"].span : variable.span,
        fmt::format("{} starts at {}, {} of {}", ticked(variable.name),
                    format_fixed(variable.start), too_low ? "below its `min`" : "above its `max`",
                    format_fixed(too_low ? variable.min : variable.max)),
        "give it a `start` within its range, or widen the range");
  }
}

std::optional<Variable> read_variable(Reader& reader, const Named& entry, bool of_bus) {
  Variable variable{.name = entry.name, .span = entry.key.span, .scope = reader.complaints.scope};
  if (!entry.value.is_map()) {
    return read_start(reader, entry.value, variable, of_bus) ? std::optional(variable)
                                                             : std::nullopt;
  }
  const Fields fields(reader, entry.value, kVariableShape);
  const InScope in_scope(reader, fields.scope());
  variable.scope = fields.scope();
  variable.input = reader.flag(fields["input"], "`input`");
  variable.whole = reader.flag(fields["whole"], "`whole`");
  if (!read_start(reader, fields["start"], variable, false)) return std::nullopt;
  read_range(reader, fields, variable);
  if (fields.is_damaged() && !fields.has("start")) return std::nullopt;
  return variable;
}

/// The controller's transitions have been built for its type.
void amend_parameter(Reader& reader, const Named& entry, Variable& parameter) {
  std::optional<Variable> variable =
      is_absent(entry.value) ? std::nullopt : read_variable(reader, entry, true);
  if (!variable) return;
  if (variable->type == parameter.type && variable->trigger == parameter.trigger) {
    variable->used = parameter.used;
    parameter = std::move(*variable);
    return;
  }
  reader.complaints
      .error("type-mismatch", entry.value.span,
             fmt::format("in the controller, {} is {}", ticked(entry.name),
                         parameter.trigger ? "a trigger" : type_noun(parameter.type)),
             "keep its type, or choose another name")
      .notes.push_back({"it is declared here", parameter.span});
}

void read_variable_table(Reader& reader, const YamlNode& table, bool of_bus) {
  NameTable& names = of_bus ? reader.context.variable_names : reader.context.actor_variable_names;
  for (const Named& entry : reader.table(table, "variable")) {
    const VarId namesake = reader.context.variable_names.find(entry.name);
    if (of_bus && namesake >= kBuiltinCount && !reader.scene.variables[namesake].is_param) {
      amend_parameter(reader, entry, reader.scene.variables[namesake]);
    } else if (namesake != kNone && (of_bus || reader.scene.variables[namesake].is_param)) {
      report_taken_name(reader, entry,
                        "delete this, or choose another name; a scenario's `set` gives a "
                        "built-in variable its first value");
      if (!of_bus) reader.complaints.excuse(entry.name);
    } else if (!of_bus && entry.name == "type") {
      reader.bad_value(entry.key.span, "`type` is built in", "choose another name");
    } else if (std::optional<Variable> variable = read_variable(reader, entry, of_bus)) {
      names.add(entry.name, of_bus ? reader.builder.add(std::move(*variable))
                                   : reader.builder.add_for_actors(std::move(*variable)));
    } else {
      reader.complaints.excuse(entry.name);
    }
  }
}

}  // namespace

void report_taken_name(Reader& reader, const Named& entry, std::string help_if_built_in) {
  const VarId id = reader.context.variable_names.find(entry.name);
  if (id < kBuiltinCount) {
    reader.bad_value(entry.key.span, fmt::format("`{}` is built in", entry.name),
                     std::move(help_if_built_in));
    return;
  }
  reader.duplicate(fmt::format("a param and a variable are both named {}", ticked(entry.name)),
                   entry.key.span, reader.scene.variables[id].span,
                   "rename one; a variable can start at a param, as in `hp: full_hp`");
}

void read_variables(Reader& reader, const Fields& scene) {
  read_variable_table(reader, scene["vars"], true);
  read_variable_table(reader, scene["actor_vars"], false);
}

}  // namespace animbus::reading
