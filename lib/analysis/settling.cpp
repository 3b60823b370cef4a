// From which value a counter no longer matters to an expression that it stands in.

#include <array>

#include "analysis/counters.h"
#include "model/arithmetic.h"
#include "model/walk.h"

namespace animbus {
namespace {

/// In whole numbers. A counter that is told apart for longer than this would not fit anyway.
constexpr Fixed kFarthestEdge = 10'000'000;
/// What would overflow only after this many of a counter's steps is taken never to.
constexpr Int128 kStepsInReach = 100'000'000;

/// One place where a variable is read.
class Reading {
 public:
  Reading(const Program& program, const Bounds& bounds, const Read& read)
      : program_(program), bounds_(bounds), path_(read.path), felt_(read.felt) {}

  std::optional<Fixed> settles_at(const Writes& writes) const {
    const auto oriented = [&](Interval values) {
      return writes.steps.low < 0 ? mirrored(values) : values;
    };
    const Interval all = oriented(bounds_.of({path_.back()}));
    const auto farthest = static_cast<Fixed>(std::min<Int128>(
        all.high, writes.farthest_setting + kStepsInReach * size_of(writes.steps)));
    const auto is_settled = [&](Fixed whole) {
      const Fixed from = whole * kOne;
      return is_alike(oriented({from, kMaxFixed}), oriented({from, std::max(from, farthest)}));
    };
    Fixed low = -kFarthestEdge;
    Fixed high = kFarthestEdge;
    if (!is_settled(high)) return std::nullopt;
    while (low < high) {
      const Fixed middle = low + (high - low) / 2;
      if (is_settled(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return std::max(high * kOne, all.low);
  }

 private:
  using Operands = std::array<Interval, 3>;

  /// Whether all `values` of the variable have one result, and none `in_reach` overflows.
  bool is_alike(Interval values, Interval in_reach) const {
    for (std::size_t i = path_.size() - 1; i > 0; --i) {
      const Node& node = program_.nodes[path_[i - 1]];
      const Operands operands = operands_of(node, path_[i], values);
      if (is_comparison(node.op)) return is_decided(node.op, operands);
      if (is_passed_over(node, path_[i], operands)) return true;
      if (!is_monotonic_over(node.op, operands)) return false;
      const Operands near = operands_of(node, path_[i], in_reach);
      values = surviving(node.op, operands[0], operands[1], operands[2]);
      in_reach = surviving(node.op, near[0], near[1], near[2]);
      if (is_open(in_reach) && !is_sum_of_counters(node, path_[i])) return false;
      if (is_point(values)) return true;
    }
    return values.low >= felt_.high || values.high <= felt_.low;
  }

  Operands operands_of(const Node& node, ExprId child, Interval values) const {
    const auto of = [&](ExprId id) { return id == child ? values : bounds_.of({id}); };
    return {of(node.a), of(node.b), of(node.c)};
  }

  static bool is_open(Interval values) {
    return values.low == -kMaxFixed || values.high == kMaxFixed;
  }

  bool is_sum_of_counters(const Node& node, ExprId child) const {
    return (node.op == Op::add || node.op == Op::subtract) &&
           is_open(bounds_.of({node.a == child ? node.b : node.a}));
  }

  static bool is_decided(Op op, const Operands& operands) {
    const auto& [a, b, unused] = operands;
    if (op == Op::equal || op == Op::not_equal) return a.low > b.high || a.high < b.low;
    return apply_operator(op, a.low, b.high, 0) == apply_operator(op, a.high, b.low, 0);
  }

  /// Whether a `min`, `max` or `clamp` always gives another operand.
  static bool is_passed_over(const Node& node, ExprId child, const Operands& operands) {
    const auto& [a, b, c] = operands;
    const Interval own = child == node.a ? a : b;
    const Interval other = child == node.a ? b : a;
    if (node.op == Op::min) return own.low >= other.high;
    if (node.op == Op::max) return own.high <= other.low;
    return node.op == Op::clamp && child == node.a && (a.low >= c.high || a.high <= b.low);
  }

  static bool is_monotonic_over(Op op, const Operands& operands) {
    if (op == Op::divide) return !operands[1].contains(0);
    if (op == Op::abs) return operands[0].low >= 0 || operands[0].high <= 0;
    return is_monotonic(op);
  }

  const Program& program_;
  const Bounds& bounds_;
  std::span<const ExprId> path_;
  Interval felt_;
};

}  // namespace

std::optional<Fixed> settles_at(const Program& program, const Bounds& bounds, const Read& read,
                                const Writes& writes) {
  return Reading(program, bounds, read).settles_at(writes);
}

}  // namespace animbus
