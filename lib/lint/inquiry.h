#pragma once

#include "lint/analysis.h"

// Whether a bus with a declared cast can come to harm: get stuck or stranded, circle in no time,
// break an `always` or a promise. Each has to be shown by a witness or ruled out, or is a doubt.

namespace animbus {

/// Whether the ranges with one box for each place fail to rule all that out.
bool ranges_leave_doubts(Analysis& analysis);

/// Adds witnesses to the searches, notes what is left in doubt, and returns the traps. It calls
/// `search` to have the searches made, unless the ranges prove a promise without them.
std::vector<Trap> inquire(Analysis& analysis, const std::function<void()>& search);

}  // namespace animbus
