#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

#include "run/sim/runner.h"
#include "run/sim/tape_counter.h"
#include "run/tape/native.h"

namespace animbus {

/// The ways to make a run, each faster than the last and dearer to set up. All give the same runs.
enum class Gear : std::uint8_t { stepper, tape, native };

/// A program in its faster forms. Each is made when first asked for, and serves all threads.
class Gearbox {
 public:
  /// A gear is used if it pays over that many runs. Tests and benchmarks can ask for `only` one.
  Gearbox(const Program& code, std::uint64_t all_runs, std::optional<Gear> only = std::nullopt)
      : program(code), runs(all_runs), only_gear(only) {}

  const Program& program;
  const std::uint64_t runs;
  const std::optional<Gear> only_gear;

  /// Null if the program has none.
  const tape::TapedRun* taped();
  const tape::NativeCode& native(const tape::Profile& profile);

 private:
  std::once_flag lowering_;
  std::once_flag assembling_;
  std::optional<tape::TapedRun> taped_;
  tape::NativeCode native_;
};

/// Does what `Runner` does, for one thread, and shifts up as its runs show that to be worth it.
class FastRunner {
 public:
  FastRunner(Gearbox& gearbox, std::uint64_t seed);

  /// The runs `first` up to `end`, which it tells of in order. Throws `TooMuchWork`.
  void run(std::uint64_t first, std::uint64_t end, const EndListener& listener = {});
  Tally tally() const;
  /// How many runs never needed the stepper.
  std::uint64_t taped_runs() const { return counter_ ? counter_->runs() : 0; }

 private:
  void step_through(std::uint64_t number, const EndListener& listener);
  double over_all_runs(double spent, std::uint64_t runs) const;
  void shift_to_tape();
  void shift_to_native();
  /// Returns how many runs the tape has made before it gave one up.
  std::uint64_t play(std::vector<Fixed>& memory, std::uint64_t first, std::uint64_t count);

  Gearbox& gearbox_;
  std::uint64_t seed_;
  Runner stepper_;
  std::uint64_t stepped_runs_ = 0;
  double stepped_work_ = 0;

  /// Null while the stepper makes every run.
  const tape::TapedRun* taped_ = nullptr;
  bool has_tried_tape_ = false;
  std::uint64_t given_up_ = 0;
  std::optional<TapeCounter> counter_;
  /// Until native code has been asked for.
  std::optional<tape::Profile> profile_;
  tape::NativeCode native_;
};

}  // namespace animbus
