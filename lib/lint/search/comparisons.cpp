#include "lint/search/comparisons.h"

#include "model/arithmetic.h"
#include "model/walk.h"

namespace animbus {

Comparisons::Comparisons(const Program& program, Budget& budget)
    : program_(program), budget_(budget), comparison_of_(program.nodes.size(), kNone) {
  for (ExprId id = 0; id < std::ssize(program.nodes); ++id) {
    const Node& node = program.nodes[id];
    if (!is_comparison(node.op) || node.tested != kNone) continue;
    note_operand(node.a, id);
    note_operand(node.b, id);
  }
}

void Comparisons::note_operand(ExprId operand, ExprId comparison) {
  if (operand == kNone) return;
  const Node& node = program_.nodes[operand];
  if (node.op == Op::variable) comparison_of_[operand] = comparison;
  if (node.op == Op::divide) note_operand(node.a, comparison);
  if (!is_monotonic(node.op)) return;
  for (const ExprId part : {node.a, node.b, node.c}) note_operand(part, comparison);
}

std::optional<Fixed> Comparisons::value_of(ExprId expr, const Trial& trial) const {
  if (expr == kNone) return 0;
  if (expr == trial.read) return trial.value;
  const Node& node = program_.nodes[expr];
  if (node.op == Op::constant) return node.value;
  if (node.op == Op::variable) return trial.lookup(static_cast<VarId>(node.value));
  if (!is_plain_operator(node.op) || node.tested != kNone) return std::nullopt;
  budget_.spend(1);
  const std::optional<Fixed> a = value_of(node.a, trial);
  const std::optional<Fixed> b = value_of(node.b, trial);
  const std::optional<Fixed> c = value_of(node.c, trial);
  return a && b && c ? checked_result(node.op, *a, *b, *c) : std::nullopt;
}

std::optional<Fixed> Comparisons::answer(const Trial& trial) const {
  const Node& node = program_.nodes[comparison_of_[trial.read]];
  budget_.spend(1);
  const std::optional<Fixed> left = value_of(node.a, trial);
  const std::optional<Fixed> right = value_of(node.b, trial);
  if (!left || !right) return std::nullopt;
  if (node.op == Op::equal || node.op == Op::not_equal) {
    return std::clamp<Fixed>(*left - *right, -1, 1);
  }
  return static_cast<Fixed>(apply_operator(node.op, *left, *right, 0));
}

std::optional<Interval> Comparisons::bounds_for(ExprId read, Interval values,
                                                const Lookup& lookup) const {
  if (comparison_of_[read] == kNone) return std::nullopt;
  const std::optional<Fixed> first = answer({read, values.low, lookup});
  const std::optional<Fixed> last = answer({read, values.high, lookup});
  if (!first || !last) return std::nullopt;
  if (first == last) return values;

  // The least value of `open` for which the answer has changed as asked; its top always has.
  const auto bisect = [&](Interval open, const auto& has_changed) {
    while (open.low < open.high) {
      const Fixed middle = open.low + (open.high - open.low) / 2;
      if (has_changed(answer({read, middle, lookup}))) {
        open.high = middle;
      } else {
        open.low = middle + 1;
      }
    }
    return open.low;
  };
  const Fixed low = bisect(values, [&](std::optional<Fixed> it) { return it != first; });
  if (answer({read, low, lookup}) == last) return Interval{low, values.high};
  const Fixed past =
      bisect({low, values.high}, [&](std::optional<Fixed> it) { return it == last; });
  return Interval{low, past - 1};
}

}  // namespace animbus
