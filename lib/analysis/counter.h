#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "analysis/bounds.h"

namespace animbus::exact {

inline Interval mirrored(Interval values) { return {-values.high, -values.low}; }

/// A variable of the bus or of an actor. One that falls is mirrored, so that all of them rise.
struct Counter {
  bool rises = false;
  bool falls = false;
  /// It is no counter, or something tells all its values apart.
  bool is_hopeless = false;
  Fixed longest_step = 0;
  Fixed farthest_setting = 0;
  Fixed horizon = -kMaxFixed;

  void note_step(Interval amount) {
    rises |= amount.high > 0;
    falls |= amount.low < 0;
    longest_step = std::max({longest_step, -amount.low, amount.high});
  }
  Interval oriented(Interval values) const { return falls ? mirrored(values) : values; }
};

/// The least whole number from which a counter's value no longer matters in one place. `path` leads
/// from the top of an expression down to the counter. At or past either end of `felt`, the
/// expression's values are alike.
std::optional<Fixed> horizon_at(const Program& program, const Bounds& bounds,
                                const std::vector<ExprId>& path, Interval felt,
                                const Counter& counter);

}  // namespace animbus::exact
