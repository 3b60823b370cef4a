#include "lint/closure.h"

#include <fmt/core.h>

#include "base/text.h"
#include "lint/words.h"
#include "model/params.h"
#include "model/print.h"

namespace animbus {
namespace {

/// Empty if the values say nothing that the variable's type does not.
std::string describe_range(const Scene& scene, VarId id, Interval values) {
  const Variable& variable = variable_at(scene, id);
  if (is_point(values)) return value_text(scene, variable.type, values.low);
  if (variable.type != Type::number) return "";
  // A bound just short of a round number comes from a strict comparison.
  const auto is_strict = [](Fixed bound, Fixed step) {
    return bound % 1000 != 0 && (bound + step) % 1000 == 0;
  };
  const std::string low = is_strict(values.low, -1) ? "above " + format_fixed(values.low - 1)
                                                    : "at least " + format_fixed(values.low);
  const std::string high = is_strict(values.high, 1) ? "below " + format_fixed(values.high + 1)
                                                     : "at most " + format_fixed(values.high);
  const bool has_low = values.low > -kMaxFixed;
  const bool has_high = values.high < kMaxFixed;
  if (has_low && has_high && !is_strict(values.low, -1) && !is_strict(values.high, 1)) {
    return fmt::format("between {} and {}", format_fixed(values.low), format_fixed(values.high));
  }
  if (has_low && has_high) return low + " and " + high;
  return has_high ? high : has_low ? low : "";
}

}  // namespace

std::optional<Closure> find_closure(const Scene& scene, Ranges& ranges, const Box& box,
                                    RoadId road) {
  const Road& it = scene.roads[road];
  BoxEvaluator& evaluator = ranges.evaluator();
  const Conditions parts = conjuncts(scene, it.when);
  for (const ExprId part : parts) {
    if (evaluator.split(box, part).yes.empty()) return Closure{Closure::Kind::condition, part};
  }
  Box open = box;
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    open = evaluator.split(std::move(open), *part).yes;
    if (!open.empty()) continue;
    const auto opposite = std::find_if(parts.begin(), part, [&](ExprId earlier) {
      return evaluator.split(box, Conditions{earlier, *part}).yes.empty();
    });
    return Closure{Closure::Kind::contradiction, *part,
                   opposite != part ? Conditions{*opposite} : Conditions(parts.begin(), part)};
  }
  if (evaluator.value(open, it.weight).high <= 0) return Closure{Closure::Kind::weight, it.weight};
  if (evaluator.value(open, it.chance).high <= 0) return Closure{Closure::Kind::chance, it.chance};
  return std::nullopt;
}

std::string describe_values(const Scene& scene, Ranges& ranges, const Box& box, ExprId expr) {
  const BoxSpace& space = ranges.space();
  Box loose = box;
  const auto stays_false_with = [&](VarId id, Interval values) {
    Box looser = loose;
    space.set(looser, id, values);
    const bool stays = scene.exprs[expr].type == Type::boolean && id != kIntegrityMax &&
                       ranges.evaluator().split(looser, expr).yes.empty();
    if (stays) loose = looser;
    return stays;
  };
  std::vector<std::string> facts;
  for (const VarId id : variables_in(scene, {expr})) {
    Interval values = space.get(box, id);
    if (!is_point(values) && stays_false_with(id, {-kMaxFixed, values.high})) {
      values.low = -kMaxFixed;
    } else if (!is_point(values) && stays_false_with(id, {values.low, kMaxFixed})) {
      values.high = kMaxFixed;
    }
    const std::string range = describe_range(scene, id, values);
    if (range.empty()) continue;
    facts.push_back(fmt::format("{} is {}", ticked(variable_at(scene, id).name), range));
  }
  for (const VarId id : params_in(scene, expr)) {
    const Variable& param = scene.variables[id];
    facts.push_back(
        fmt::format("{} is {}", ticked(param.name), value_text(scene, param.type, param.start)));
  }
  return listed(facts);
}

std::string condition_words(const Scene& scene, const Conditions& parts) {
  constexpr std::size_t kMostParts = 6;
  Conditions shown = conjuncts(scene, parts);
  std::erase_if(shown, [&](ExprId part) { return names_what_is_made_up(scene, part); });
  if (shown.empty()) return "";
  const char* more = shown.size() > kMostParts ? " and ..." : "";
  shown.resize(std::min(shown.size(), kMostParts));
  return fmt::format("`{}{}`", replace_all(conditions_text(scene, shown), "`", ""), more);
}

}  // namespace animbus
