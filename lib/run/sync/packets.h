#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/timeline.h"
#include "run/sync/link.h"

namespace animbus {

struct Packet {
  Fixed sent = kNever;
  Fixed arrival = kNever;

  bool arrives() const { return arrival != kNever; }
};

/// When the packets of one run leave and which of them arrive. Packet N leaves at N intervals, and
/// whether it is lost is a hash of the seed, the run and N, so the bus's own draws are untouched.
class Packets {
 public:
  Packets(const Link& link, std::uint64_t seed, std::int64_t max_work)
      : link_(link), seed_(seed), max_work_(max_work) {}

  /// No packet counts that arrives after `horizon`.
  void begin(std::uint64_t run, Fixed horizon);

  /// The first packet that the copy is sent at or after `time`.
  std::int64_t number_at(Fixed time) const {
    return (std::max(time, link_.join_at) + link_.interval - 1) / link_.interval;
  }
  Fixed departure_at(Fixed time) const { return number_at(time) * link_.interval; }

  /// The first packet to arrive that left at or after `time`, which may be `kNever`. Throws
  /// `TooMuchWork`.
  Packet carrying(Fixed time);

 private:
  std::int64_t first_not_lost(std::int64_t number);

  const Link& link_;
  std::uint64_t seed_;
  std::int64_t max_work_;

  std::uint64_t run_ = 0;
  std::uint64_t key_ = 0;
  std::int64_t last_ = 0;
  std::int64_t work_ = 0;
  /// The last search: all from `lost_from_` up to `found_` are lost.
  std::int64_t lost_from_ = 0;
  std::int64_t found_ = -1;
};

/// Throws `TooMuchWork` for a copy that is past the limit.
[[noreturn]] void refuse_copys_work(std::uint64_t run, std::int64_t max_work);

}  // namespace animbus
