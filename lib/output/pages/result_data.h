#pragma once

#include "output/pictures/diagram.h"
#include "run/figures/result.h"

namespace animbus {

/// The `Result` of web/data.js. `labels` are null, or `changed_labels`.
Json page_result_json(const Result& result, bool details, const Json& labels);

/// What a point of a sweep with params of its own says otherwise than the graph that is drawn.
Json changed_labels(const Diagram& drawn, const Diagram& own);

}  // namespace animbus
