#pragma once

#include <string>
#include <string_view>

#include "model/scene.h"

namespace animbus {

/// A cell's or phase's name as part of a key: in backticks if it holds `/`, `.`, `#`, `*` or `->`.
std::string key_part(std::string_view name);

/// Gives every cell, phase and road its `key`. A road that has no target gets none.
void assign_keys(Scene& scene);

}  // namespace animbus
