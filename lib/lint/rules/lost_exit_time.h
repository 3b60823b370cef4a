#pragma once

#include <vector>

#include "lint/analysis.h"

namespace animbus {

/// For a phase's road whose exit time comes only once: all the roads into the phase, if the fade of
/// each outlasts it. Otherwise none.
std::vector<RoadId> entrances_that_always_miss(const Analysis& analysis, RoadId road);

}  // namespace animbus
