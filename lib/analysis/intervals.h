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

/// A bound past this is one only because numbers end.
inline constexpr Fixed kFarOff = kMaxFixed / 1000;

/// Without such bounds, which would only creep.
inline Interval opened(Interval values) {
  return {values.low <= -kFarOff ? -kMaxFixed : values.low,
          values.high >= kFarOff ? kMaxFixed : values.high};
}
inline Interval sum_of(Interval a, Interval b) {
  return clamped({a.low + b.low, a.high + b.high}, kAnyNumber);
}
/// Covers the change from any of `before` to any of `after`.
inline Interval change_from(Interval before, Interval after) {
  return sum_of(after, mirrored(before));
}

/// The operator by which a write that does not simply assign combines the old value with another.
Op operator_of(Effect::Kind write);

}  // namespace animbus
