#pragma once

#include "figures/result.h"
#include "scene/metrics.h"

namespace animbus {

/// Where a figure that an exact result lacks must lie, given those that it has.
FigureRange range_of_missing(const Check& check, const Result& result);

}  // namespace animbus
