#pragma once

#include <vector>

#include "run/diff/difference.h"
#include "run/diff/snapshot.h"

namespace animbus {

/// The percentiles of the time, where runs end, measures, variables and roads, where both sides
/// have them. The p-values are not yet adjusted. Counts in `unchanged` each figure that could have
/// differed and did not.
std::vector<Difference> compare_details(const Snapshot& before, const Snapshot& after,
                                        std::size_t& unchanged);

}  // namespace animbus
