#include "run/sim/why_false.h"

#include <fmt/core.h>

#include "base/text.h"
#include "engine/interpreter.h"
#include "model/print.h"
#include "run/figures/result.h"
#include "run/sim/seeded_chance.h"

namespace animbus {
namespace {

/// Conditions make no draws and change nothing, so they can be evaluated again, part by part.
class Explainer {
 public:
  Explainer(const Program& program, const State& state)
      : scene_(*program.scene), machine_(program, state, SeededChance(0, 0), {}, {}) {
    machine_.state.rest = Rest::start;
    machine_.state.work = 0;
  }

  bool is(ExprId expr, bool value) { return (machine_.evaluate(expr) != 0) == value; }

  /// Adds the parts that keep `expr` from being `wanted`.
  void blame(ExprId id, bool wanted, std::vector<FalsePart>& parts) {
    const Expr& expr = scene_.exprs[id];
    if (expr.op == Op::logical_not) return blame(expr.a, !wanted, parts);
    if (expr.is_at || (expr.op != Op::logical_and && expr.op != Op::logical_or))
      return parts.push_back(part(id, wanted));
    const bool needs_both = (expr.op == Op::logical_and) == wanted;
    if (!is(expr.a, wanted)) {
      blame(expr.a, wanted, parts);
      if (needs_both) return;
    }
    blame(expr.b, wanted, parts);
  }

 private:
  FalsePart part(ExprId id, bool wanted) {
    const Expr& expr = scene_.exprs[id];
    const bool compares = !expr.is_at && expr.op >= Op::less && expr.op <= Op::not_equal;
    FalsePart result{expr_text(scene_, id)};
    if (names_what_is_made_up(scene_, id)) {
      result.excuse =
          wanted ? "it has a fault, which `animbus lint` shows" : "the bus is between two phases";
    }
    if (wanted && expr.op == Op::variable &&
        machine_.state.has_used(static_cast<VarId>(expr.value)))
      result.excuse = fmt::format("this machine has used `{}` already", result.condition);
    if (!wanted)
      result.condition = compares ? "not (" + result.condition + ")" : "not " + result.condition;
    if (!compares) return result;
    for (const ExprId side : {expr.a, expr.b}) {
      if (machine_.program.nodes[side].op == Op::constant && scene_.exprs[side].written == kNone)
        continue;
      const Type type = scene_.exprs[side].type;
      const Fixed value = machine_.evaluate(side);
      result.values.emplace_back(expr_text(scene_, side), type == Type::text
                                                              ? Json(scene_.symbols.text(value))
                                                              : value_json(type, value));
    }
    return result;
  }

  const Scene& scene_;
  Interpreter<SeededChance, StillWorld, Unobserved> machine_;
};

std::string shown_value(const Json& value) {
  if (value.is_string()) return "'" + value.as_string() + "'";
  return value.is_number() ? format_fixed(parse_fixed(value.dump()).value) : value.dump();
}

}  // namespace

std::vector<FalsePart> false_parts(const Program& program, const State& state,
                                   const Conditions& when) {
  Explainer explainer(program, state);
  std::vector<FalsePart> parts;
  for (auto part = when.begin(); part != when.end() && parts.empty(); ++part) {
    if (explainer.is(*part, false)) explainer.blame(*part, true, parts);
  }
  return parts;
}

std::string describe(const std::vector<FalsePart>& parts) {
  std::vector<std::string> clauses;
  for (const FalsePart& part : parts) {
    std::vector<std::string> values;
    for (const auto& member : part.values) values.push_back(shown_value(member.second));
    clauses.push_back(!part.excuse.empty()
                          ? part.excuse
                          : fmt::format("`{}` was false{}{}", part.condition,
                                        values.empty() ? "" : ": ", join(values, " against ")));
  }
  return join(clauses, "; ");
}

}  // namespace animbus
