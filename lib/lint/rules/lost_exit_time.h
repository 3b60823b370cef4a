#pragma once

#include <vector>

#include "lint/analysis.h"

namespace animbus {

/// For a phase's road that waits for a moment: all the roads into the phase, if with each the first
/// such moment is lost to its fade or its offset. Otherwise none.
std::vector<RoadId> entrances_that_always_miss(const Analysis& analysis, RoadId road);

}  // namespace animbus
