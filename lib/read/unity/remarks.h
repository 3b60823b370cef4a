#pragma once

#include <span>
#include <string>
#include <vector>

#include "read/load.h"
#include "read/unity/controller.h"

namespace animbus::unity {

/// Sentences on what is assumed or left out in a scene of these layers. Lint gets only those on
/// what it could have used.
std::vector<std::string> remarks_on(std::span<const Layer* const> layers, Purpose purpose);

}  // namespace animbus::unity
