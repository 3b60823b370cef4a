#pragma once

#include "run/figures/result.h"
#include "run/solve/chain.h"
#include "run/solve/equations.h"

// A `max_loops` or `max_time` that is only a safety net changes no digit of any figure, so a chain
// that was explored without it can be solved as it stands.

namespace animbus::exact {

/// Whether no run gets to the limits, or only with a probability that no double can hold.
bool limits_are_far(const Chain& chain, Equations& equations, const Limits& limits);

/// Corrects what such limits do change: the greatest loops and time, and "never" for a timeout.
void apply_far_limits(const Limits& limits, Result& result);

}  // namespace animbus::exact
