#pragma once

#include "run/tune/race.h"
#include "run/tune/tuning.h"

namespace animbus::tuning {

/// Sets of checks that no point of the race met together, though any smaller part of one was met.
/// No check is in two. Those that fail at `nearest` are named rather than others.
std::vector<std::vector<CheckPlace>> conflicts_in(const Race& race, const Laboratory& laboratory,
                                                  const Point& nearest);

}  // namespace animbus::tuning
