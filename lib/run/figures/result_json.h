#pragma once

#include "run/figures/result.h"

namespace animbus {

/// `to_json` without `expect`, and with infinite means as the largest number rather than null, so
/// that a check can be judged on them.
Json comparable_json(const Result& result);

}  // namespace animbus
