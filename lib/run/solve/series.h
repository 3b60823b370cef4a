#pragma once

#include <span>

#include "run/solve/allowance.h"
#include "run/solve/network.h"

namespace animbus::exact {

/// Solves a network by adding up what each sweep through it contributes. That suits one that is too
/// tangled to eliminate but soon left.
///
/// It never guesses that it has converged. If sweep k adds at most e times the sum so far at every
/// node, then all later sweeps together add at most ek / (1 - ek) times that sum, since each is a
/// linear map of the one before with no negative weight. It stops when ek is below 1e-14.
///
/// Returns false, with `values` as they were, if that is not in reach of `most_operations`.
bool sum_series(const Network& network, Direction direction, std::span<Wide> values,
                double most_operations, Allowance& budget);

}  // namespace animbus::exact
