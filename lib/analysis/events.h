#pragma once

#include <cstdint>

namespace animbus {

/// What can happen to a bus between two rests, as far as an analysis of the open world cares. Each
/// is a bit of an `Events`.
enum Event : std::uint16_t {
  kArrival = 1U << 0U,
  /// A crash or an interruption by the scene's own effects that no integrity would have staved off.
  kDefeat = 1U << 1U,
  /// A crash that the game could have prevented, by keeping `integrity` up.
  kWear = 1U << 2U,
  kStranding = 1U << 3U,
  kBrokenAlways = 1U << 4U,
  /// Any other fault. The ranges take no account of passing 10^12, or 1,000 actors.
  kFault = 1U << 5U,
  kRoadTaken = 1U << 6U,
  /// The debt of the scene's one promise is paid.
  kPayment = 1U << 7U,
  /// Its `flag` is raised, or the scene ends the run with the debt open.
  kFlagRaised = 1U << 8U,
};

using Events = std::uint16_t;

inline constexpr Events kWaysOut = kArrival | kDefeat;
/// Those that the game has no hand in.
inline constexpr Events kEndsByTheScene = kWaysOut | kStranding | kBrokenAlways | kFault;
inline constexpr Events kEnds = kEndsByTheScene | kWear;

}  // namespace animbus
