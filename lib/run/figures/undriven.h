#pragma once

#include "run/figures/result.h"

namespace animbus {

/// The inputs that nothing writes in this study, though a road that was never taken, from a place
/// that was reached, waits for them, directly or through effects.
std::vector<UndrivenInput> find_undriven_inputs(const Result& result);

}  // namespace animbus
