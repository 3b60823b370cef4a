#pragma once

#include <string>
#include <vector>

#include "read/unity/controller.h"
#include "read/unity/plan.h"

namespace animbus::unity {

/// A layer as one document of a scene file.
struct SceneText {
  std::string text;
  /// For each line, the place in the controller that it stands for.
  std::vector<Span> origins;
};

SceneText write_scene(const Layer& layer, const Plan& plan,
                      const std::vector<Parameter>& parameters);

}  // namespace animbus::unity
