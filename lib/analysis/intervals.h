#pragma once

#include <algorithm>

#include "engine/code.h"

// Arithmetic on intervals, for every analysis.

namespace animbus {

inline constexpr Interval kAnyNumber = {-kMaxFixed, kMaxFixed};

inline Interval point(Fixed value) { return {value, value}; }
inline bool is_point(Interval values) { return values.low == values.high; }
inline bool is_empty(Interval values) { return values.low > values.high; }
inline Interval mirrored(Interval values) { return {-values.high, -values.low}; }
inline Fixed size_of(Interval values) { return std::max(-values.low, values.high); }
inline Interval hull(Interval a, Interval b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}
inline Interval overlap(Interval a, Interval b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}
/// Shrunk to the whole numbers in it.
inline Interval whole_part(Interval values) {
  return {-floor_whole(-values.low), floor_whole(values.high)};
}
/// What each value becomes in a variable of that range.
inline Interval clamped(Interval values, Interval range) {
  return {std::clamp(values.low, range.low, range.high),
          std::clamp(values.high, range.low, range.high)};
}
inline bool in_bounds(Interval values) { return size_of(values) <= kMaxFixed; }

/// Covers every result of an operator on numbers. An end is `Interval::kBeyond` where the result
/// may overflow, as it may where a divisor can be 0.
Interval apply_to_intervals(Op op, Interval a, Interval b = {0, 0}, Interval c = {0, 0});

/// The same for the runs that go on, so without what overflows.
inline Interval surviving(Op op, Interval a, Interval b = {0, 0}, Interval c = {0, 0}) {
  return clamped(apply_to_intervals(op, a, b, c), kAnyNumber);
}

/// The operator by which a write that does not simply assign combines the old value with another.
Op operator_of(Effect::Kind write);

}  // namespace animbus
