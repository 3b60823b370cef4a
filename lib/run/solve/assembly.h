#pragma once

#include <vector>

#include "run/solve/allowance.h"
#include "run/solve/solve.h"

namespace animbus::exact {

/// Fills in the figures of the result's study, each from a chain of just the machines that bear on
/// it. Returns the targets of the effects that it takes never to pass 10^12. Throws
/// `TooLargeToSolve`.
std::vector<ExprId> solve_in_parts(Allowance budget, Layers layers, Result& result);

}  // namespace animbus::exact
