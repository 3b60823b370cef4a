#include "analysis/intervals.h"

#include "model/arithmetic.h"

namespace animbus {
namespace {

Interval remainder_of(Interval a, Interval b) {
  if (is_point(a) && is_point(b) && b.low != 0) return point(modulo(a.low, b.low));
  if (b.low <= 0) return hull(b, point(0));
  if (a.low >= 0 && a.high < b.low) return a;
  const Interval rest = {modulo(a.low, b.low), modulo(a.low, b.low) + (a.high - a.low)};
  return is_point(b) && rest.high < b.low ? rest : Interval{0, b.high - 1};
}

}  // namespace

Interval apply_to_intervals(Op op, Interval a, Interval b, Interval c) {
  const auto at = [op](Fixed x, Fixed y, Fixed z) {
    return static_cast<Fixed>(
        std::clamp<Int128>(apply_operator(op, x, y, z), -Interval::kBeyond, Interval::kBeyond));
  };
  const auto beyond = [](Fixed low, Fixed high) {
    return clamped({low, high}, {-Interval::kBeyond, Interval::kBeyond});
  };
  switch (op) {
    case Op::add: return beyond(a.low + b.low, a.high + b.high);
    case Op::randint:
    case Op::uniform: return hull(a, b);
    case Op::modulo: return remainder_of(a, b);
    case Op::abs: return {std::max({a.low, -a.high, Fixed{0}}), size_of(a)};
    case Op::negate: return mirrored(a);
    case Op::subtract: return beyond(a.low - b.high, a.high - b.low);
    case Op::divide:
    case Op::multiply: {
      if (op == Op::divide && b.contains(0)) return {};
      if (is_point(b) || (op == Op::multiply && is_point(a)))
        return hull(point(at(a.low, b.low, 0)), point(at(a.high, b.high, 0)));
      const auto [low, high] = std::minmax(
          {at(a.low, b.low, 0), at(a.low, b.high, 0), at(a.high, b.low, 0), at(a.high, b.high, 0)});
      return {low, high};
    }
    // What remains rises with each operand.
    default: return {at(a.low, b.low, c.low), at(a.high, b.high, c.high)};
  }
}

Op operator_of(Effect::Kind write) {
  return write == Effect::Kind::add        ? Op::add
         : write == Effect::Kind::subtract ? Op::subtract
                                           : Op::multiply;
}

}  // namespace animbus
