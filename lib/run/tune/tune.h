#pragma once

#include <span>

#include "run/tune/knob_range.h"
#include "run/tune/tuning.h"

namespace animbus {

/// Looks for values at which the checks of all `studies`, which are of one scene, hold together.
/// `options.jobs` changes nothing in what it finds. Throws `Failure`.
Tuning tune(std::span<const Study> studies, std::span<const KnobRange> ranges, TuneOptions options);

}  // namespace animbus
