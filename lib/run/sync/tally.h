#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "engine/outcome.h"
#include "model/scene.h"

namespace animbus {

/// How often something was seen, and where first.
struct Occurrences {
  std::uint64_t count = 0;
  std::uint64_t first_run = std::numeric_limits<std::uint64_t>::max();
  Fixed first_time = 0;

  void add(const Occurrences& other);
  void add(std::uint64_t run, Fixed time) { add({1, run, time}); }
  bool operator==(const Occurrences&) const = default;
};

/// Sums over runs of a bus and its copy. They are integers, so any order gives the same result.
struct SyncTally {
  struct Entries {
    std::uint64_t bus = 0;
    std::uint64_t copy = 0;
    /// By how much the copy fell short, run by run.
    std::uint64_t missed = 0;

    bool operator==(const Entries&) const = default;
  };

  explicit SyncTally(const Scene& scene);

  /// Of the bus, in all runs. The rest counts only the runs that last until the copy joins.
  Occurrences faults;
  std::uint64_t joined_runs = 0;
  Int128 time = 0;
  /// In all machines at once, and by `MachineId`.
  Int128 time_agreed = 0;
  std::vector<Int128> machines_agreed;
  Int128 bytes = 0;
  /// By `PhaseId`.
  std::vector<Entries> phases;
  std::array<std::uint64_t, kOutcomeCount> bus_outcomes{};
  std::array<std::uint64_t, kOutcomeCount> copy_outcomes{};
  Occurrences ended_differently;
  Occurrences parted;
  std::uint64_t picks = 0;
  /// Picks that the copy came to and the bus had not made.
  Occurrences guesses;
  /// By `VarId`: it changed and changed back before a packet brought the change.
  std::vector<Occurrences> lost_pulses;
  /// By `VarId`: runs in which the scenario changed it and the copy, which is not sent it, needed
  /// it.
  std::vector<Occurrences> unsent;

  void add(const SyncTally& other);
  bool operator==(const SyncTally&) const = default;
};

}  // namespace animbus
