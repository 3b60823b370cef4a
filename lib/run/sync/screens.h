#pragma once

#include <vector>

#include "run/sync/story.h"
#include "run/sync/tally.h"
#include "run/sync/traffic.h"

namespace animbus {

/// The bus's run, known beforehand, and how long its copy is followed.
struct RunPlan {
  std::uint64_t run = 0;
  Fixed end = 0;
  /// Its `total_loops`.
  Fixed loops = 0;
  Fate fate;
  /// When the packet with the last of the bus's news is due.
  Fixed last_news = 0;
  /// When the copy is given up on.
  Fixed horizon = 0;
};

/// What the two players see. The copy reports to it, in order of time, and it plays the bus along.
class Screens {
 public:
  Screens(const Program& program, std::uint64_t seed, const Link& link, const PacketLayout& layout,
          Packets& packets, SyncListener listener);

  void begin(const RunPlan& plan);
  /// `phase` may be `kNone`.
  void copy_enters(Fixed time, MachineId machine, PhaseId phase);
  void copy_ends(Fixed time, Fate fate);
  /// Adds an event of the copy to the story, if one is told.
  void tell(Fixed time, SyncEvent::Kind kind, std::int32_t id = kNone, Fixed value = 0) {
    if (listener_) tell_of_copy(time, {.kind = kind, .id = id, .value = value});
  }
  /// Plays the bus to its end, and adds the run to `tally`.
  void finish(Fate copys_fate, SyncTally& tally);

 private:
  struct Entries {
    std::uint64_t bus = 0;
    std::uint64_t copy = 0;
    /// Those of the copy after `RunPlan::last_news`.
    std::uint64_t late = 0;
  };

  /// One machine, on both screens.
  struct Pair {
    PhaseId bus = kNone;
    PhaseId copy = kNone;
    Fixed agreed = 0;
    Fixed last_agreement = 0;
    /// What the copy showed at `compared_`.
    PhaseId last_shown = kNone;
  };

  void play_bus(Fixed time);
  void hear(const BusEvent& news);
  void compare_until(Fixed time);
  bool stays_apart(const Pair& pair);
  Fixed parting(bool same_end);
  void tell_of_copy(Fixed time, SyncEvent event);
  void tell_of_bus(const BusEvent& news);
  void publish(Fixed time, SyncEvent event);

  const Program& program_;
  const Link& link_;
  const PacketLayout& layout_;
  Packets& packets_;
  SyncListener listener_;
  BusEvents bus_;
  Traffic traffic_;
  /// Or fade.
  Fixed longest_transition_ = 0;

  RunPlan plan_;
  bool joined_ = false;
  bool bus_ended_ = false;
  /// By `MachineId`.
  std::vector<Pair> machines_;
  /// The two are compared up to here.
  Fixed compared_ = 0;
  /// In all machines at once.
  Fixed agreed_ = 0;
  std::vector<Entries> entries_;
};

}  // namespace animbus
