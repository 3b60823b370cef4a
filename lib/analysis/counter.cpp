#include "analysis/counter.h"

#include <array>

#include "model/arithmetic.h"

namespace animbus::exact {
namespace {

/// In whole numbers. A counter that is told apart for longer than this would not fit anyway.
constexpr Fixed kFarthestHorizon = 10'000'000;
/// What would overflow only after this many of a counter's steps is taken never to.
constexpr Int128 kStepsInReach = 100'000'000;

Fixed saturated(Int128 value) {
  return static_cast<Fixed>(std::clamp<Int128>(value, -kMaxFixed, kMaxFixed));
}

/// One place where a variable is read.
class Reading {
 public:
  Reading(const Program& program, const Bounds& bounds, const std::vector<ExprId>& path,
          Interval felt)
      : program_(program), bounds_(bounds), path_(path), felt_(felt) {}

  std::optional<Fixed> horizon(const Counter& counter) const {
    const Interval all = counter.oriented(bounds_.of({path_.back()}));
    const Fixed farthest = std::min(
        all.high, saturated(counter.farthest_setting + kStepsInReach * counter.longest_step));
    const auto is_settled = [&](Fixed whole) {
      const Fixed from = whole * kOne;
      const Fixed reach = std::max(from, farthest);
      return is_alike(counter.oriented({from, kMaxFixed}), counter.oriented({from, reach}));
    };
    Fixed low = -kFarthestHorizon;
    Fixed high = kFarthestHorizon;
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
      if (node.op >= Op::less && node.op <= Op::not_equal) return is_decided(node.op, operands);
      if (is_passed_over(node, path_[i], operands)) return true;
      if (!is_monotonic(node.op, operands)) return false;
      const Operands near = operands_of(node, path_[i], in_reach);
      values = result_of(node.op, operands);
      in_reach = result_of(node.op, near);
      if (is_open(in_reach) && !is_sum_of_counters(node, path_[i])) return false;
      if (values.low == values.high) return true;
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

  static bool is_monotonic(Op op, const Operands& operands) {
    switch (op) {
      case Op::negate:
      case Op::add:
      case Op::subtract:
      case Op::multiply:
      case Op::min:
      case Op::max:
      case Op::clamp:
      case Op::floor: return true;
      case Op::divide: return !operands[1].contains(0);
      case Op::abs: return operands[0].low >= 0 || operands[0].high <= 0;
      default: return false;
    }
  }

  static Interval result_of(Op op, const Operands& operands) {
    Interval result{kMaxFixed, -kMaxFixed};
    for (unsigned corner = 0; corner < 8; ++corner) {
      const auto end = [&](unsigned i) {
        return ((corner >> i) & 1U) != 0 ? operands.at(i).high : operands.at(i).low;
      };
      const Fixed value = saturated(apply_operator(op, end(0), end(1), end(2)));
      result = {std::min(result.low, value), std::max(result.high, value)};
    }
    return result;
  }

  const Program& program_;
  const Bounds& bounds_;
  const std::vector<ExprId>& path_;
  Interval felt_;
};

}  // namespace

std::optional<Fixed> horizon_at(const Program& program, const Bounds& bounds,
                                const std::vector<ExprId>& path, Interval felt,
                                const Counter& counter) {
  return Reading(program, bounds, path, felt).horizon(counter);
}

}  // namespace animbus::exact
