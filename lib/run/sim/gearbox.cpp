#include "run/sim/gearbox.h"

namespace animbus {
namespace {

// Rough prices. They steer speed only, never a result.

/// In nanoseconds: a step of the stepper, each road that it may look at, and the making of an op.
constexpr double kPriceOfAStep = 120;
constexpr double kPriceOfARoad = 5;
constexpr double kPriceOfAnOp = 800;
/// Of assembling an op, in ops that are played.
constexpr double kPlaysOfAnOp = 100;
/// A tape takes about a hundred bytes an op while it is made.
constexpr double kMostOps = 1 << 21;
/// The ops that are played for a profile.
constexpr std::uint64_t kFairProfile = 15'000;

double price_of_work(const Program& program) {
  double work = 1;
  for (const PhaseCode& phase : program.phases) work += static_cast<double>(phase.work);
  return kPriceOfARoad + kPriceOfAStep * static_cast<double>(program.phases.size()) / work;
}

double likely_ops(const Program& program) {
  return static_cast<double>(300 + 4 * (program.flow.size() + program.candidates.size()) +
                             program.nodes.size());
}

}  // namespace

Gearbox::Gearbox(const Program& code, std::uint64_t runs, std::optional<Gear> only)
    : program(code), only_gear(only), runs_(runs), price_of_work_(price_of_work(code)) {}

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
        only_gear ? kMostOps
                  : over_all_runs(stepped_work_, stepped_runs_) * price_of_work_ / kPriceOfAnOp;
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
