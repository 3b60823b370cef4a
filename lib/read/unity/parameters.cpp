#include "read/unity/parameters.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/text.h"
#include "read/unity/asset.h"
#include "read/unity/names.h"

namespace animbus::unity {
namespace {

struct ParameterType {
  int code;
  Parameter::Kind kind;
  std::string_view name;
  std::string_view default_field;
  std::string_view modes;
  std::string_view setter;
};

/// In the order of `Parameter::Kind`.
constexpr std::array<ParameterType, 4> kParameterTypes = {{
    {1, Parameter::Kind::real, "a Float", "m_DefaultFloat", "Greater or Less", "SetFloat"},
    {3, Parameter::Kind::whole, "an Int", "m_DefaultInt", "Greater, Less, Equals or NotEqual",
     "SetInteger"},
    {4, Parameter::Kind::boolean, "a Bool", "m_DefaultBool", "true or false", "SetBool"},
    {9, Parameter::Kind::trigger, "a Trigger", "m_DefaultBool", "no comparison", "SetTrigger"},
}};

struct ConditionMode {
  int code;
  Op op;
  std::string_view words;
};

constexpr std::array<ConditionMode, 6> kConditionModes = {{
    {1, Op::variable, "as a Bool"},
    {2, Op::logical_not, "as a Bool"},
    {3, Op::greater, "with Greater"},
    {4, Op::less, "with Less"},
    {6, Op::equal, "with Equals"},
    {7, Op::not_equal, "with NotEqual"},
}};

/// The row of `table` whose code is in `fields[key]`.
template <class Table>
const auto& row_for(const Table& table, const YamlNode& fields, std::string_view key) {
  const double code = number_in(fields[key]);
  for (const auto& row : table) {
    if (row.code == code) return row;
  }
  refuse_code(fields[key], key, fields.span);
}

bool is_boolean(Parameter::Kind kind) {
  return kind == Parameter::Kind::boolean || kind == Parameter::Kind::trigger;
}

bool can_test(Op op, Parameter::Kind kind) {
  if (op == Op::variable || op == Op::logical_not) return is_boolean(kind);
  if (op == Op::greater || op == Op::less) return !is_boolean(kind);
  return kind == Parameter::Kind::whole;
}

/// A threshold with more than six places moves to where it divides six-place values the same way.
Fixed threshold_for(Op op, double threshold) {
  const Fixed nearest = nearest_fixed(threshold);
  if (nearest == kMaxFixed || nearest == -kMaxFixed) return nearest;
  // Unity compares in single precision, and writes 0.1 as 0.100000001.
  const auto rounded = static_cast<float>(to_double(nearest));
  const auto exact = static_cast<float>(threshold);
  if (op == Op::greater && rounded > exact) return nearest - 1;
  if (op == Op::less && rounded < exact) return nearest + 1;
  return nearest;
}

Condition condition_on(const Parameter& parameter, Op op, double threshold) {
  const bool whole = parameter.kind != Parameter::Kind::real;
  if (op == Op::logical_not) return {.op = Op::equal, .whole = whole};
  if (op == Op::variable) {
    return {.op = Op::not_equal,
            .whole = whole,
            .on_trigger = parameter.kind == Parameter::Kind::trigger};
  }
  if (std::isnan(threshold)) return {.value = from_bool(op == Op::not_equal)};
  return {.op = op, .value = threshold_for(op, threshold), .whole = whole};
}

Fixed start_of(const ParameterType& type, const YamlNode& fields) {
  const double start = number_in(fields[type.default_field]);
  if (is_boolean(type.kind)) return from_bool(start != 0);
  return nearest_fixed(type.kind == Parameter::Kind::whole ? std::trunc(start) : start);
}

}  // namespace

std::string_view words_for(Parameter::Kind kind) {
  return kParameterTypes.at(static_cast<std::size_t>(kind)).name;
}

std::string_view setter_of(Parameter::Kind kind) {
  return kParameterTypes.at(static_cast<std::size_t>(kind)).setter;
}

Parameter::Kind kind_of_parameter(std::string_view code) {
  for (const ParameterType& type : kParameterTypes) {
    if (std::to_string(type.code) == code) return type.kind;
  }
  return Parameter::Kind::real;
}

Parameters::Parameters(const YamlNode& list) {
  UniqueNames names;
  const std::vector<Variable> builtins = builtin_variables();
  for (VarId id = 0; id < kBuiltinCount; ++id) {
    if (!can_be_hidden(id)) names.claim(builtins[id].name);
  }
  for (const YamlNode& fields : list.items()) {
    const YamlNode& name = fields["m_Name"];
    const ParameterType& type = row_for(kParameterTypes, fields, "m_Type");
    if (!by_name_.emplace(name.text(), all_.size()).second) continue;
    all_.push_back({.name = names.claim(name.text()),
                    .written = std::string(name.text()),
                    .kind = type.kind,
                    .start = start_of(type, fields),
                    .span = span_or(name, fields.span)});
    if (all_.back().name != composed(name.text())) {
      remarks_.push_back(fmt::format("the parameter `{}` is called `{}` here",
                                     fit_name(name.text()), all_.back().name));
    }
  }
}

const Parameter* Parameters::use(std::string_view name) {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return nullptr;
  all_[found->second].used = true;
  return &all_[found->second];
}

std::optional<std::size_t> Parameters::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? std::optional(found->second) : std::nullopt;
}

void Parameters::animate(std::string_view name) {
  if (const Parameter* parameter = use(name)) all_[index_of(*parameter)].is_animated = true;
}

std::optional<std::size_t> Parameters::use_for_blend(std::string_view name) {
  const Parameter* named = use(name);
  if (named == nullptr) return std::nullopt;
  if (named->kind == Parameter::Kind::real) return index_of(*named);
  const auto first = std::ranges::find(all_, Parameter::Kind::real, &Parameter::kind);
  return first != all_.end() ? std::optional(index_of(*first)) : std::nullopt;
}

void Parameters::use_all_named_in(const YamlNode& node) {
  if (const Parameter* named = node.is_scalar() ? use(node.text()) : nullptr)
    all_[index_of(*named)].is_named_by_behaviour = true;
  for (const YamlNode& item : node.items()) use_all_named_in(item);
  for (const YamlEntry& entry : node.entries()) use_all_named_in(entry.value);
}

std::optional<Condition> Parameters::read_condition(const YamlNode& fields,
                                                    const std::string& subject,
                                                    std::vector<Diagnostic>& diagnostics) {
  const ConditionMode& mode = row_for(kConditionModes, fields, "m_ConditionMode");
  const YamlNode& name = fields["m_ConditionEvent"];
  const Parameter* parameter = use(name.text());
  if (parameter == nullptr) {
    diagnostics.push_back(unknown(fields, subject));
    return std::nullopt;
  }
  if (!can_test(mode.op, parameter->kind)) {
    const ParameterType& type = kParameterTypes[static_cast<std::size_t>(parameter->kind)];
    diagnostics.push_back(
        {.rule = "type-mismatch",
         .span = span_or(name, fields.span),
         .message = fmt::format("{} tests `{}` {}, but it is {}", subject, name.text(), mode.words,
                                type.name),
         .help =
             fmt::format("set the condition again ({} takes {}), or change the parameter's type",
                         type.name, type.modes),
         .notes = {{"the parameter is declared here", parameter->span}}});
    return std::nullopt;
  }
  Condition condition = condition_on(*parameter, mode.op, number_in(fields["m_EventTreshold"]));
  condition.parameter = index_of(*parameter);
  return condition;
}

Diagnostic Parameters::unknown(const YamlNode& fields, const std::string& subject) const {
  const YamlNode& name = fields["m_ConditionEvent"];
  std::vector<std::string_view> names;
  names.reserve(by_name_.size());
  for (const auto& entry : by_name_) names.emplace_back(entry.first);
  const std::string_view closest = closest_name(name.text(), names);
  return {.rule = "unknown-name",
          .span = span_or(name, fields.span),
          .message = name.text().empty()
                         ? subject + " has a condition without a parameter"
                         : fmt::format("{} tests `{}`, which is not a parameter of this controller",
                                       subject, name.text()),
          .help = closest.empty() ? "add the parameter, or remove the condition"
                                  : fmt::format("did you mean `{}`?", closest)};
}

}  // namespace animbus::unity
