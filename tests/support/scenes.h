#pragma once

#include <string_view>

#include "model/scene.h"

namespace animbus::test {

/// The first scene in `yaml`. Throws, with the errors, if it does not load.
Scene scene_from(std::string_view yaml);

}  // namespace animbus::test
