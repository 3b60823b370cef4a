#pragma once

#include <vector>

#include "run/figures/result.h"
#include "run/solve/allowance.h"
#include "run/solve/chain.h"

namespace animbus::exact {

/// Fills in the probability of ever entering each phase, once their `entries` stand. Those that do
/// not fit the budget are left unknown.
void fill_reached(const Chain& chain, const Regions& regions, const std::vector<Wide>& visits,
                  Allowance budget, Result& result);

}  // namespace animbus::exact
