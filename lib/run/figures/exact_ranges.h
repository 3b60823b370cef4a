#pragma once

#include "model/metrics.h"
#include "run/figures/result.h"

namespace animbus {

/// Where a figure that an exact result lacks must lie, given those that it has.
FigureRange range_of_missing(const Check& check, const Result& result);

}  // namespace animbus
