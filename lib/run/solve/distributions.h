#pragma once

#include <span>
#include <vector>

#include "run/figures/result.h"
#include "run/solve/chain.h"
#include "run/solve/equations.h"

// How the loops and the time of a run are spread about their means.

namespace animbus::exact {

/// A histogram leaves out what is less likely.
inline constexpr double kNegligibleProbability = 1e-100;

using LabelAmount = double (*)(const Label&);
inline double loops_of(const Label& label) { return label.loops; }
inline double seconds_of(const Label& label) { return to_double(label.seconds); }

/// By state: the mean sum of `amount` over the rest of a run. Throws `OverBudget`.
std::vector<Wide> amounts_ahead(const Chain& chain, Equations& equations, LabelAmount amount);

/// The least and the greatest loops and time that have any probability.
void fill_extremes(const Chain& chain, const Regions& regions, LoopFigures& loops,
                   TimeFigures& time);

/// The standard deviations of the loops and of the time, once their means and extremes stand. One
/// that is over the budget is unknown.
void fill_deviations(const Chain& chain, Equations& equations, const std::vector<Wide>& visits,
                     LoopFigures& loops, TimeFigures& time);

/// As much of the distribution of the loops as is cheap to follow, one loop at a time; a little
/// more if one of the `checks` hangs on it. Their mean and extremes stand. Sets `loops.followed`.
std::vector<LoopFigures::Bar> loops_histogram(const Chain& chain, const Regions& regions,
                                              std::span<const Check> checks, LoopFigures& loops);

/// Takes a distribution that may lack its tail, and fills in the percentiles that it reaches. It is
/// kept as the histogram if it has nearly all the runs that end, which are `ending` of all.
void fill_percentiles(std::vector<LoopFigures::Bar> histogram, double ending, LoopFigures& loops);

}  // namespace animbus::exact
