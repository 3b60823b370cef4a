#include "run/sim/gearbox.h"

namespace animbus {
namespace {

// Rough prices. They steer speed only, never a result.

/// Of lowering and assembling an op, in units of work on the stepper; and of assembling it, in ops
/// that are played.
constexpr double kWorkOfAnOp = 60;
constexpr double kPlaysOfAnOp = 100;
/// A tape takes about a hundred bytes an op while it is made.
constexpr double kMostOps = 1 << 21;
/// The ops that are played for a profile.
constexpr std::uint64_t kFairProfile = 15'000;

double likely_ops(const Program& program) {
  return static_cast<double>(300 + 4 * (program.flow.size() + program.candidates.size()) +
                             program.nodes.size());
}

}  // namespace

double Gearbox::over_all_runs(double spent, std::uint64_t runs) const {
  return runs == 0 ? 0 : spent / static_cast<double>(runs) * static_cast<double>(runs_);
}

void Gearbox::note_work(std::int64_t work) {
  const std::lock_guard lock(mutex_);
  ++stepped_runs_;
  stepped_work_ += static_cast<double>(work);
}

std::optional<const tape::TapedRun*> Gearbox::taped() {
  if (only_gear == Gear::stepper) return nullptr;
  const std::lock_guard lock(mutex_);
  if (!is_lowered_) {
    const double worth =
        only_gear ? kMostOps : over_all_runs(stepped_work_, stepped_runs_) / kWorkOfAnOp;
    if (!only_gear && worth < std::max(likely_ops(program), 4 * too_few_ops_)) return std::nullopt;
    taped_ = tape::lower(program, static_cast<std::size_t>(std::min(worth, kMostOps)));
    // The first runs may have been short ones.
    too_few_ops_ = worth;
    if (!taped_ && worth < kMostOps) return std::nullopt;
    is_lowered_ = true;
  }
  return taped_ ? &*taped_ : nullptr;
}

std::optional<tape::NativeCode> Gearbox::native(const tape::Profile& profile) {
  if (only_gear == Gear::tape || !tape::has_native_code()) return tape::NativeCode();
  const std::lock_guard lock(mutex_);
  const tape::Tape& tape = taped_->tape;
  // Each play begins at the first op, and makes one run while it is watched.
  const bool pays = profile.all_uses >= kFairProfile &&
                    over_all_runs(static_cast<double>(profile.all_uses), profile.uses[0]) >
                        kPlaysOfAnOp * static_cast<double>(tape.ops.size());
  if (!native_ && (pays || only_gear)) native_ = tape::native_code(tape, profile);
  return native_;
}

}  // namespace animbus
