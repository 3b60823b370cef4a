#pragma once

#include <string>

#include "model/scene.h"

namespace animbus {

/// A scene whose origin `has_only_phases`, as one document of a scene file that runs the same.
std::string scene_file_text(const Scene& scene);

}  // namespace animbus
