#pragma once

#include <vector>

#include "analysis/bounds.h"
#include "analysis/relevance.h"

namespace animbus::exact {

/// A counter that moves only one way, but for being set, decides alike at all values past an end of
/// `within`. So it may stop there.
struct Horizon {
  bool of_actor = false;
  VarId variable = kNone;
  Interval within;
};

/// The horizons that `Relevance` has no cutoff for: of counters that fall, of actors' counters, and
/// of those that are read by more than a comparison with a constant, as in `n * 2 >= goal` or
/// `min(n, 3)`. `program` has only its relevant code.
std::vector<Horizon> find_horizons(const Program& program, const Bounds& bounds,
                                   const Relevance& core);

}  // namespace animbus::exact
