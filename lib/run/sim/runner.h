#pragma once

#include <cstdint>
#include <memory>

#include "engine/state.h"
#include "run/sim/readings.h"
#include "run/sim/tally.h"

namespace animbus {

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

 private:
  class Bus;
  std::unique_ptr<Bus> bus_;
};

}  // namespace animbus
