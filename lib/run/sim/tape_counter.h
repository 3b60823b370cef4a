#pragma once

#include <cstdint>
#include <functional>

#include "run/sim/tally.h"
#include "run/tape/lower/taped_run.h"

namespace animbus {

/// Of a final state, only the ending, the bus's place, `time`, `total_loops` and the reported
/// variables are sure to be there.
using EndListener = std::function<void(std::uint64_t run, const State& end, const Readings&)>;

/// One thread's memory for a tape, and the tally of the runs that are made in it.
class TapeCounter {
 public:
  TapeCounter(const Program& program, const tape::TapedRun& taped);

  std::vector<Fixed> memory;
  /// Another, whose counts are taken off. A run that is given up is played again there.
  std::vector<Fixed>& unwanted();

  /// Before a play, lest the seconds of a phase outgrow a word.
  void make_room();
  /// Counts the first rows, as the runs from `first` on.
  void count_rows(std::uint64_t first, std::size_t count, const EndListener& listener);
  std::uint64_t runs() const { return runs_; }
  Tally tally() const;

 private:
  void read_end(const Fixed* row);
  void add_counts_to(Tally& tally) const;

  const Scene& scene_;
  const tape::TapedRun& taped_;
  std::vector<Fixed> unwanted_;
  std::uint64_t runs_ = 0;
  /// But for the counts in `memory` and below, and the variables that never change.
  Tally sums_;
  /// For each byte of `kPhasesReached`: how many runs had each value.
  std::vector<std::array<std::uint64_t, 256>> runs_by_bits_;
  /// All the time that had passed when those counts were last taken out.
  Int128 time_taken_out_ = 0;
  Readings readings_;
  State end_;
};

}  // namespace animbus
