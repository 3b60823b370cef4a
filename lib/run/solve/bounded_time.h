#pragma once

#include "run/solve/totals.h"

namespace animbus::exact {

/// Follows a chain that was explored without `max_loops` and `max_time` up to those limits, one
/// moment at a time. It holds only the runs that are under way, where a chain with the clock in its
/// states would hold every state once for each moment.
///
/// Throws `OverBudget`, also if a run can circle with the clock standing still. With a `result`, it
/// fills in what the totals do not give: `reached`, and the spread of the loops and the time.
Totals follow_to_limits(ChainBuilder& builder, const Limits& limits, Allowance& budget,
                        Result* result);

}  // namespace animbus::exact
