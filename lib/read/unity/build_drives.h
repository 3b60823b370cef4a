#pragma once

#include <span>

#include "read/unity/controller.h"

namespace animbus::unity {

/// What the lines of parameter drivers do, from the top down.
Effects build_drives(std::span<const Drive> drives, Scene& scene);

}  // namespace animbus::unity
