#pragma once

#include "run/figures/result.h"

namespace animbus {

/// A `Result` of web/data.js. Without `details` it has only what the table of all results and the
/// plot of a sweep show.
Json page_result_json(const Result& result, bool details);

}  // namespace animbus
