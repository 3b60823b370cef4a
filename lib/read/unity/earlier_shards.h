#pragma once

#include "read/unity/controller.h"

namespace animbus::unity {

/// A layer that builds to the phases, roads, variables and clips that it had in release 0.1.0,
/// since a shard's sums go by their places. It is not for running.
Layer as_in_earlier_shards(const Layer& present, const std::vector<Parameter>& parameters);

}  // namespace animbus::unity
