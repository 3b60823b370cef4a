#pragma once

#include <string_view>

#include "read/unity/controller.h"
#include "read/unity/open_assets.h"

namespace animbus::unity {

/// Reads a controller, or the one that an override controller is based on, with its clips
/// replaced. The spans point into `assets`. Throws `Refusal`, or `Failure` past a limit.
Controller read_controller(std::string_view bytes, OpenAssets& assets, SizeLimit& budget);

}  // namespace animbus::unity
