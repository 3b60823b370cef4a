#pragma once

#include <span>
#include <string>
#include <vector>

#include "read/load.h"
#include "read/unity/controller.h"

namespace animbus::unity {

struct BuiltScene {
  Scene scene;
  /// The layers with so many routes that some fades cannot be cut or timed as in Unity.
  std::vector<std::string> roughly_routed;
};

/// A scene with the first of `layers` as its name and its only stage, and the others as its layers.
/// Its spans point into the controller.
BuiltScene build_scene(std::span<const Layer* const> layers,
                       const std::vector<Parameter>& parameters, Purpose purpose,
                       SizeLimit& budget);

}  // namespace animbus::unity
