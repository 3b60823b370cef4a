#pragma once

#include <set>
#include <vector>

#include "run/sync/bus_events.h"
#include "run/sync/packets.h"

namespace animbus {

/// What every packet holds, and the bytes that it takes.
struct PacketLayout {
  PacketLayout(const Scene& scene, Send send);

  /// The variables of the bus, as a list and by `VarId`.
  std::vector<VarId> variables;
  std::vector<bool> holds;
  bool holds_actors = false;
  std::int64_t fixed_bytes = 0;
  std::int64_t bytes_per_actor = 0;
};

/// Counts the bytes that the bus sends in one run.
class Traffic {
 public:
  Traffic(const Program& program, const Link& link, const PacketLayout& layout, Packets& packets)
      : program_(program), link_(link), layout_(layout), packets_(packets) {}

  void begin(Fixed end);
  void add(const BusEvent& event);

  Int128 bytes() const { return bytes_; }
  std::uint64_t picks() const { return picks_; }

 private:
  void add_pick(const BusEvent& pick);
  void repeat_until_heard(Fixed time, std::int64_t size);
  std::int64_t packets_from(Fixed time) const;

  const Program& program_;
  const Link& link_;
  const PacketLayout& layout_;
  Packets& packets_;

  /// The number of the first packet after the run.
  std::int64_t closing_ = 0;
  std::int64_t actors_ = 0;
  Int128 bytes_ = 0;
  std::uint64_t picks_ = 0;
  std::set<std::int64_t> sites_before_joining_;
};

}  // namespace animbus
