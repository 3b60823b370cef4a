#pragma once

#include "base/json.h"
#include "run/sim/tally.h"

namespace animbus {

/// Exact: sums are decimal strings, since tools that read JSON round large numbers.
Json to_json(const Tally& tally, const Scene& scene);

/// Throws `Failure` unless `json` is a tally of `scene`.
Tally tally_from_json(const Json& json, const Scene& scene);

}  // namespace animbus
