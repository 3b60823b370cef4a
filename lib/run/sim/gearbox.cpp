#include "run/sim/gearbox.h"

namespace animbus {
namespace {

// Rough prices. They steer speed only, never a result.

/// In units of work on the stepper.
double price_of_tape(const Program& program) {
  const std::size_t size = program.flow.size() + program.candidates.size() + program.nodes.size();
  return 20'000 + 100 * static_cast<double>(size);
}

/// Of assembling an op, in ops that are played; and how many of those make a fair profile.
constexpr double kPriceOfAnOp = 100;
constexpr std::uint64_t kFairProfile = 15'000;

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
    if (!only_gear && over_all_runs(stepped_work_, stepped_runs_) < price_of_tape(program))
      return std::nullopt;
    taped_ = tape::lower(program);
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
                        kPriceOfAnOp * static_cast<double>(tape.ops.size());
  if (!native_ && (pays || only_gear)) native_ = tape::native_code(tape, profile);
  return native_;
}

}  // namespace animbus
