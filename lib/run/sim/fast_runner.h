#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

#include "run/sim/runner.h"
#include "run/tape/lower/taped_run.h"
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

  /// The runs `first` up to `end`. Throws `TooMuchWork`.
  void run(std::uint64_t first, std::uint64_t end);
  /// The same for one. Of its final state, only the ending, the bus's place, `time`, `total_loops`
  /// and the reported variables are sure to be there, until the next run.
  const State& run(std::uint64_t number);
  /// Of that run.
  const Readings& readings() const { return was_taped_ ? readings_ : stepper_.readings(); }
  Tally tally() const;
  /// How many runs never needed the stepper.
  std::uint64_t taped_runs() const { return taped_runs_; }

 private:
  void make(std::uint64_t number);
  void step_through(std::uint64_t number);
  void shift_to_tape();
  bool play(std::vector<Fixed>& memory, std::uint64_t number);
  bool play_and_watch(std::vector<Fixed>& memory);
  void count_end(std::uint64_t number);
  void count_watched(std::uint64_t number);
  void give_up(std::uint64_t number);
  void add_counts_to(Tally& tally) const;
  void empty_counts();

  Gearbox& gearbox_;
  std::uint64_t seed_;
  Runner stepper_;
  const State* stepped_end_ = nullptr;
  std::uint64_t stepped_runs_ = 0;
  double stepped_work_ = 0;

  /// Null while the stepper makes every run.
  const tape::TapedRun* taped_ = nullptr;
  bool has_tried_tape_ = false;
  /// It does not give up on most runs.
  bool is_tape_of_use_ = true;
  bool was_taped_ = false;
  std::uint64_t taped_runs_ = 0;
  /// Until native code has been asked for.
  std::optional<tape::Profile> profile_;
  tape::NativeCode native_;
  std::vector<Fixed> memory_;
  /// A run that is given up is played again here, so that its counts can be taken off.
  std::vector<Fixed> spoilt_;
  Fixed stamp_ = 0;

  /// Of the taped runs, but for the counts that are still in `memory_`.
  Tally sums_;
  /// All the time that those counts stand for.
  Fixed time_counted_ = 0;
  RecentValues times_;
  Readings readings_;
  State end_;
};

}  // namespace animbus
