#pragma once

#include <string>
#include <string_view>

#include "model/scene.h"

namespace animbus {

/// A cell's or phase's name as part of a key: in backticks if it holds `/`, `.`, `#`, `*` or `->`.
std::string key_part(std::string_view name);

/// Gives every cell and phase its `key`.
void assign_place_keys(Scene& scene);
/// Once the places have theirs. A road that has no target gets none.
void assign_road_keys(Scene& scene);

inline void assign_keys(Scene& scene) {
  assign_place_keys(scene);
  assign_road_keys(scene);
}

}  // namespace animbus
