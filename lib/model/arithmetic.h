#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "model/expr.h"

namespace animbus {

/// A result that is out of bounds stays so.
constexpr Fixed narrowed(Int128 result) {
  const auto narrow = static_cast<Fixed>(result);
  return narrow == result ? narrow : kMaxFixed + 1;
}

constexpr bool divides(Op op) { return op == Op::divide || op == Op::modulo; }

/// Whether its result moves one way with any one operand, whatever the others are.
constexpr bool is_monotonic(Op op) {
  return op == Op::negate || op == Op::add || op == Op::subtract || op == Op::multiply ||
         op == Op::min || op == Op::max || op == Op::clamp || op == Op::floor;
}

/// An operator that needs nothing but its operands' values. `b` is not 0 if it `divides`. The
/// result may be out of bounds.
inline Int128 apply_operator(Op op, Fixed a, Fixed b, Fixed c) {
  switch (op) {
    case Op::negate: return -a;
    case Op::logical_not: return from_bool(a == 0);
    case Op::logical_and: return from_bool(a != 0 && b != 0);
    case Op::logical_or: return from_bool(a != 0 || b != 0);
    case Op::less: return from_bool(a < b);
    case Op::less_equal: return from_bool(a <= b);
    case Op::greater: return from_bool(a > b);
    case Op::greater_equal: return from_bool(a >= b);
    case Op::equal: return from_bool(a == b);
    case Op::not_equal: return from_bool(a != b);
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return multiply(a, b);
    case Op::divide: return divide(a, b);
    case Op::modulo: return modulo(a, b);
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::clamp: return std::min(std::max(a, b), c);
    case Op::abs: return std::abs(a);
    case Op::floor: return floor_whole(a);
    default: std::abort();
  }
}

/// The same for any operands; nothing where a run would fault.
inline std::optional<Fixed> checked_result(Op op, Fixed a, Fixed b, Fixed c) {
  if (divides(op) && b == 0) return std::nullopt;
  const Int128 result = apply_operator(op, a, b, c);
  return in_bounds(result) ? std::optional(static_cast<Fixed>(result)) : std::nullopt;
}

/// `a OP b` is `b mirror_of(OP) a`.
constexpr Op mirror_of(Op comparison) {
  switch (comparison) {
    case Op::less: return Op::greater;
    case Op::less_equal: return Op::greater_equal;
    case Op::greater: return Op::less;
    case Op::greater_equal: return Op::less_equal;
    default: return comparison;
  }
}

/// Whether `apply_operator` takes it.
constexpr bool is_plain_operator(Op op) { return op >= Op::negate && op <= Op::floor; }

/// Whether `a` is the result, and the right side is not looked at.
constexpr bool is_settled_by_left(Op op, Fixed a) {
  return op == (a != 0 ? Op::logical_or : Op::logical_and);
}

/// Nothing for what needs a run, for a division by zero, and for a result that is out of bounds.
inline std::optional<Fixed> apply_to_constants(Op op, Fixed a, Fixed b, Fixed c) {
  if (!is_plain_operator(op) || (divides(op) && b == 0)) return std::nullopt;
  const Int128 result = apply_operator(op, a, b, c);
  return in_bounds(result) ? std::optional(static_cast<Fixed>(result)) : std::nullopt;
}

}  // namespace animbus
