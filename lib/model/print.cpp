#include "model/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "model/keys.h"
#include "model/walk.h"

namespace animbus {
namespace {

/// How tightly an operator binds, loosest first.
enum Binding { kOr, kAnd, kComparison, kSum, kProduct, kUnary, kAtom };

struct Spelling {
  std::string_view text;
  Binding binding;
};

Spelling spelling_of(Op op) {
  switch (op) {
    case Op::logical_or: return {"or", kOr};
    case Op::logical_and: return {"and", kAnd};
    case Op::less: return {"<", kComparison};
    case Op::less_equal: return {"<=", kComparison};
    case Op::greater: return {">", kComparison};
    case Op::greater_equal: return {">=", kComparison};
    case Op::equal: return {"==", kComparison};
    case Op::not_equal: return {"~=", kComparison};
    case Op::add: return {"+", kSum};
    case Op::subtract: return {"-", kSum};
    case Op::multiply: return {"*", kProduct};
    case Op::divide: return {"/", kProduct};
    case Op::modulo: return {"%", kProduct};
    case Op::negate: return {"-", kUnary};
    case Op::logical_not: return {"not ", kUnary};
    case Op::min: return {"min", kAtom};
    case Op::max: return {"max", kAtom};
    case Op::clamp: return {"clamp", kAtom};
    case Op::abs: return {"abs", kAtom};
    case Op::floor: return {"floor", kAtom};
    case Op::any: return {"any", kAtom};
    case Op::all: return {"all", kAtom};
    case Op::count: return {"count", kAtom};
    case Op::sum: return {"sum", kAtom};
    case Op::randint: return {"randint", kAtom};
    case Op::uniform: return {"uniform", kAtom};
    default: return {"", kAtom};
  }
}

std::string operand_text(const Scene& scene, ExprId id, int loosest) {
  const Expr& node = scene.exprs[id];
  if (node.written != kNone) return operand_text(scene, node.written, loosest);
  const std::string text = expr_text(scene, id);
  return !node.is_at && spelling_of(node.op).binding < loosest ? "(" + text + ")" : text;
}

std::string text_literal(std::string_view text) {
  return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

/// Of the comparisons that `at` stands for.
std::string key_tested_by(const Scene& scene, const Expr& test) {
  const auto part = [&](const Expr& name) { return key_part(scene.symbols.text(name.value)); };
  if (test.op == Op::at_other)
    return part(test) + (test.a == kNone ? "" : "/" + part(scene.exprs[test.a]));
  if (test.op == Op::equal) return part(scene.exprs[test.b]);
  return key_tested_by(scene, scene.exprs[test.a]) + "/" +
         key_tested_by(scene, scene.exprs[test.b]);
}

std::string actor_text(const Scene& scene, const Expr& expr) {
  return expr.a == kNone ? "actor" : fmt::format("actors[{}]", expr_text(scene, expr.a));
}

}  // namespace

std::string identifier_text(std::string_view name) {
  static constexpr std::array<std::string_view, 14> kWords = {
      "and",  "or",   "not", "true",    "false", "function", "return",
      "then", "else", "end", "animbus", "if",    "actor",    "actors"};
  const auto is_plain = [&](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
  };
  if (!name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_plain) &&
      !contains(kWords, name)) {
    return std::string(name);
  }
  return in_backticks(name);
}

std::string value_text(const Scene& scene, Type type, Fixed value) {
  if (type == Type::number) return format_fixed(value);
  if (type == Type::boolean) return value != 0 ? "true" : "false";
  return text_literal(scene.symbols.text(value));
}

std::string setting_text(const Scene& scene, const Setting& setting) {
  const Variable& variable = scene.variables[setting.variable];
  return identifier_text(variable.name) + "=" + value_text(scene, variable.type, setting.value);
}

std::string expr_text(const Scene& scene, ExprId expr) {
  const Expr& node = scene.exprs[expr];
  if (node.written != kNone) return expr_text(scene, node.written);
  if (node.is_at || node.op == Op::at_other)
    return "at(" + text_literal(key_tested_by(scene, node)) + ")";
  switch (node.op) {
    case Op::constant: return value_text(scene, node.type, node.value);
    case Op::variable: return identifier_text(scene.variables[node.value].name);
    case Op::actor_type: return actor_text(scene, node) + ".type";
    case Op::actor_var:
      return actor_text(scene, node) + "." +
             identifier_text(scene.actor_variables[node.value].name);
    default: break;
  }
  const auto [text, binding] = spelling_of(node.op);
  if (binding == kUnary) {
    const std::string operand = operand_text(scene, node.a, kUnary);
    // Two minus signs would begin a comment.
    return fmt::format("{}{}{}", text, operand.starts_with('-') ? " " : "", operand);
  }
  if (binding != kAtom) {
    const int right = binding <= kAnd ? binding : binding + 1;
    return fmt::format("{} {} {}", operand_text(scene, node.a, binding), text,
                       operand_text(scene, node.b, right));
  }
  std::vector<std::string> arguments;
  for (const ExprId argument : {node.a, node.b, node.c}) {
    if (argument != kNone) arguments.push_back(expr_text(scene, argument));
  }
  return fmt::format("{}({})", text, join(arguments, ", "));
}

std::string conditions_text(const Scene& scene, const Conditions& conditions) {
  std::vector<std::string> parts;
  for (const ExprId part : conditions) {
    parts.push_back(operand_text(scene, part, conditions.size() > 1 ? kAnd : kOr));
  }
  return join(parts, " and ");
}

bool names_what_is_made_up(const Scene& scene, ExprId expr) {
  const auto is_made_up = [&](VarId id) { return variable_at(scene, id).is_made_up; };
  return std::ranges::any_of(variables_in(scene, {expr}), is_made_up);
}

std::string conditions_for_people(const Scene& scene, Conditions conditions) {
  bool has_fault = false;
  std::erase_if(conditions, [&](ExprId part) {
    const bool is_made_up = names_what_is_made_up(scene, part);
    has_fault |= is_made_up && scene.exprs[part].op == Op::variable;
    return is_made_up;
  });
  const std::string text = conditions_text(scene, conditions);
  return !has_fault ? text : text + (text.empty() ? "" : " and ") + "its fault is mended";
}

std::string effect_text(const Scene& scene, const Effect& write) {
  constexpr std::array<std::string_view, 4> kSigns = {"=", "+=", "-=", "*="};
  const std::string target = expr_text(scene, write.target);
  if (write.kind == Effect::Kind::fire) return "fire " + target;
  if (write.written_sum != kNone) return target + " = " + expr_text(scene, write.written_sum);
  return fmt::format("{} {} {}", target, kSigns.at(static_cast<std::size_t>(write.kind)),
                     expr_text(scene, write.value));
}

std::string cast_text(const Scene& scene, const Cast& cast) {
  std::vector<std::string> types;
  for (const Symbol type : cast) types.push_back(scene.symbols.text(type));
  return join(types, ", ");
}

std::string_view comparison_text(Op comparison) { return spelling_of(comparison).text; }

}  // namespace animbus
