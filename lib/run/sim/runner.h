#pragma once

#include <cstdint>
#include <memory>

#include "engine/state.h"
#include "run/sim/readings.h"
#include "run/sim/tally.h"

namespace animbus {

class SeededChance;

/// Runs a program on the stepper, one run after another, and sums them up.
class Runner {
 public:
  Runner(const Program& program, std::uint64_t seed);
  ~Runner();

  /// The final state, valid until the next run. Throws `TooMuchWork`.
  const State& run(std::uint64_t number);
  /// Whether the last run, which had this number, drew anything.
  bool has_drawn(std::uint64_t number) const;
  /// Of the last run.
  const Readings& readings() const;
  /// Of all runs so far.
  Tally tally() const;

  // For runs that are made elsewhere, wholly or up to some rest.

  /// Its `variables` are sums of what each final value differs from the start by.
  Tally& sums();
  const Tally& sums() const;
  /// Turns such sums into a true tally.
  Tally completed(Tally whole) const;
  /// Counts that a run has reached a phase, unless that is counted already.
  void reach(std::uint64_t number, PhaseId phase);
  /// Plays a run on from `state`, and counts its end. Throws `TooMuchWork`.
  const State& resume(std::uint64_t number, const State& state, const SeededChance& chance,
                      const Readings& readings);

 private:
  class Bus;
  std::unique_ptr<Bus> bus_;
};

}  // namespace animbus
