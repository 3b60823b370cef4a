#pragma once

#include <cstdint>
#include <optional>

#include "run/sim/gearbox.h"
#include "run/sim/runner.h"
#include "run/sim/tape_counter.h"

namespace animbus {

/// Does what `Runner` does, for one thread, in the highest gear that there is so far.
class FastRunner {
 public:
  FastRunner(Gearbox& gearbox, std::uint64_t seed)
      : gearbox_(gearbox), seed_(seed), stepper_(gearbox.program, seed) {}

  /// The runs `first` up to `end`, which it tells of in order. Throws `TooMuchWork`.
  void run(std::uint64_t first, std::uint64_t end, const EndListener& listener = {});
  Tally tally() const;
  /// How many runs never needed the stepper.
  std::uint64_t taped_runs() const { return counter_ ? counter_->runs() : 0; }

 private:
  void shift_up();
  void step_through(std::uint64_t number, const EndListener& listener);
  /// Returns how many runs the tape has made before it gave one up.
  std::uint64_t play(std::vector<Fixed>& memory, std::uint64_t first, std::uint64_t count);

  Gearbox& gearbox_;
  std::uint64_t seed_;
  Runner stepper_;
  /// It may yet shift to the tape.
  bool awaits_tape_ = true;
  /// Null while the stepper makes every run.
  const tape::TapedRun* taped_ = nullptr;
  std::optional<TapeCounter> counter_;
  std::uint64_t given_up_ = 0;
  /// While it may yet shift to native code.
  std::optional<tape::Profile> profile_;
  tape::NativeCode native_;
};

}  // namespace animbus
