#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/fixed.h"

namespace animbus {

/// What a packet holds.
enum class Send : std::uint8_t { remote, all, position };

inline constexpr std::array<std::string_view, 3> kSendNames = {"remote", "all", "position"};

constexpr std::string_view name_of(Send send) { return kSendNames[static_cast<std::size_t>(send)]; }

/// The connection from a bus to another player's copy.
struct Link {
  static constexpr Fixed kDefaultInterval = kOne / 10;

  Send send = Send::remote;
  /// Above 0.
  Fixed interval = kDefaultInterval;
  Fixed delay = 0;
  /// The chance that a packet is lost.
  Fixed loss = 0;
  Fixed join_at = 0;
  /// Whether to pass over the packets that cannot change anything. It changes no result.
  bool skip_idle_packets = true;

  /// The longest that news can take, unless a packet is lost.
  Fixed latency() const { return interval + delay; }
};

}  // namespace animbus
