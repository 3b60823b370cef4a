#pragma once

#include "run/figures/result.h"

namespace animbus::exact {

/// For figures that assume that `subject` never passes 10^12: samples runs to test that, and sets
/// `fault_doubt` and a note. Throws `TooLargeToSolve` if it proves false.
void test_for_overflow(const std::string& subject, Result& result);

/// A variable whose final mean is so large that some of its values may overflow, or `kNone`.
VarId nearly_overflowing(const Result& result);

}  // namespace animbus::exact
