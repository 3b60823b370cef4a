#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

#include "run/tape/lower/taped_run.h"
#include "run/tape/native.h"

namespace animbus {

/// The ways to make a run, each faster than the last and dearer to set up. All give the same runs.
enum class Gear : std::uint8_t { stepper, tape, native };

/// A program in its faster forms. Each is made once it would pay, and serves all threads.
class Gearbox {
 public:
  /// `runs` are all that are to be made. Tests and benchmarks can ask for `only` one gear.
  Gearbox(const Program& code, std::uint64_t runs, std::optional<Gear> only = std::nullopt);

  const Program& program;
  const std::optional<Gear> only_gear;

  /// Of a run on the stepper.
  void note_work(std::int64_t work);
  /// Empty while the runs so far show no tape to pay; null if the program has none.
  std::optional<const tape::TapedRun*> taped();
  /// Likewise, by the plays so far.
  std::optional<tape::NativeCode> native(const tape::Profile& profile);

 private:
  double over_all_runs(double spent, std::uint64_t runs) const;

  std::uint64_t runs_;
  double price_of_work_;
  std::mutex mutex_;
  std::uint64_t stepped_runs_ = 0;
  double stepped_work_ = 0;
  double too_few_ops_ = 0;
  bool is_lowered_ = false;
  std::optional<tape::TapedRun> taped_;
  std::optional<tape::NativeCode> native_;
};

}  // namespace animbus
