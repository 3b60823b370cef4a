#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "run/sync/bus_events.h"
#include "run/sync/packets.h"

namespace animbus {

/// The bus's random picks, kept for the copy by the site at which they were made.
class PickBook {
 public:
  struct Answer {
    /// Empty if the bus has made no pick there that the copy has not used.
    std::optional<Fixed> value;
    /// When the copy gets to know this, or `kNever`.
    Fixed known_at = 0;
  };

  PickBook(const Program& program, std::uint64_t seed, const Link& link, Packets& packets)
      : link_(link), packets_(packets), bus_(program, seed, {.picks = true}) {}

  void begin(std::uint64_t run);

  /// Uses up the oldest pick at `site` that is recent, so that a copy which is a packet behind
  /// makes the same picks in the same order. Failing that it is the latest, so that one which has
  /// lost its place finds it again. Throws `TooMuchWork`.
  Answer take(Site site, Fixed now);

 private:
  struct Pick {
    Fixed time = 0;
    Fixed value = 0;
  };

  void file(const BusEvent& pick, Fixed recent);
  void drop_before(std::deque<Pick>& picks, Fixed time);

  const Link& link_;
  Packets& packets_;
  BusEvents bus_;
  std::unordered_map<std::int64_t, std::deque<Pick>> sites_;
  std::size_t kept_ = 0;
};

}  // namespace animbus
