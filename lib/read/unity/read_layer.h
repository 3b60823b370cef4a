#pragma once

#include <optional>
#include <string>

#include "read/unity/asset.h"
#include "read/unity/controller.h"
#include "read/unity/parameters.h"
#include "read/unity/read_motions.h"

namespace animbus::unity {

/// What the layers of a controller share.
struct LayerContext {
  const Asset& asset;
  Parameters& parameters;
  Motions& motions;
  SizeLimit& budget;
};

/// Reads the state machine `root` and reports its faults. Nothing if it has no states.
std::optional<Layer> read_layer(const LayerContext& context, const Object& root, std::string name,
                                Span span);

}  // namespace animbus::unity
