#pragma once

#include <array>
#include <string_view>

#include "model/action.h"

namespace animbus {

/// In the order of `Ease`, and of `PoseChannel`.
inline constexpr std::array<std::string_view, 4> kEaseNames = {"linear", "in", "out", "in_out"};
inline constexpr std::array<std::string_view, kPoseChannels> kChannelNames = {"x", "y", "rotation",
                                                                              "scale_x", "scale_y"};

}  // namespace animbus
