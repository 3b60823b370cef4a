#pragma once

#include <map>
#include <optional>

#include "run/figures/result.h"
#include "run/solve/chain.h"
#include "run/solve/equations.h"

// Exact spreads: of a value, of the time that a run takes, and of when a condition first holds.

namespace animbus::exact {

/// The probability of each value, up to a factor.
using ValueOdds = std::map<Fixed, Wide>;

/// Empty if there is no value.
std::optional<Spread> spread_of(const ValueOdds& odds);

/// Those that are cheap to reach by following the runs in order of time, once the mean and the
/// extremes stand. `endless` is the part of the runs in which time passes for ever.
void fill_time_percentiles(const Chain& chain, const Regions& regions, double endless,
                           TimeFigures& time);

/// Over the runs that go along an edge with `Label::holds_first_at`; empty if there is none. Throws
/// `OverBudget`.
std::optional<Spread> spread_of_first(const Chain& chain, Equations& equations,
                                      const std::vector<Wide>& visits);

}  // namespace animbus::exact
