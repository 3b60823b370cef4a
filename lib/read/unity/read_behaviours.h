#pragma once

#include <vector>

#include "read/unity/read_layer.h"

namespace animbus::unity {

bool is_set_by_vrchat(std::string_view parameter);
bool looks_made_for_vrchat(const Controller& controller);

/// Marks the parameters that a list of behaviours names as used, and adds the lines of VRChat's
/// parameter drivers to `drives`. What cannot run is counted in `layer`.
void read_behaviours(const LayerContext& context, const YamlNode& list, Layer& layer,
                     std::vector<Drive>& drives);

/// A driver cannot touch a parameter that a clip animates, which is known once all are read.
void drop_drives_of_animated(Controller& controller);

}  // namespace animbus::unity
