#pragma once

#include <vector>

#include "model/scene.h"
#include "read/unity/controller.h"

namespace animbus::unity {

/// A layer as a scene of one stage: Entry, Exit and nested state machines are resolved into roads.
/// Its spans point into the controller.
Scene build_scene(const Layer& layer, const std::vector<Parameter>& parameters, SizeLimit& budget);

}  // namespace animbus::unity
