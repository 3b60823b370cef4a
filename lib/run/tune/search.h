#pragma once

#include "run/tune/race.h"

namespace animbus::tuning {

/// The point that fits with the least change, or else the nearest: a variable neighbourhood search,
/// whose moves are searches along one knob. It goes on from all that `race` knows. Empty if no
/// point that it tried has results.
std::optional<Point> search(std::span<const Knob> knobs, std::uint64_t seed, Race& race);

/// The number of points there are, or `most` if that is less.
std::uint64_t count_points(std::span<const Knob> knobs, std::uint64_t most);

}  // namespace animbus::tuning
