#include "run/sim/fast_runner.h"

#include "run/tape/generator.h"

namespace animbus {
namespace {

// Rough prices. They steer speed only, never a result.

/// Of a tape, in units of work on the stepper.
double price_of_tape(const Program& program) {
  const std::size_t size = program.flow.size() + program.candidates.size() + program.nodes.size();
  return 5'000 + 100 * static_cast<double>(size);
}

/// Of native code, in ops that are played; and how many make a fair profile.
constexpr double kPriceOfAnOp = 40;
constexpr std::uint64_t kFairProfile = 30'000;

}  // namespace

const tape::TapedRun* Gearbox::taped() {
  std::call_once(lowering_, [&] { taped_ = tape::lower(program); });
  return taped_ ? &*taped_ : nullptr;
}

const tape::NativeCode& Gearbox::native(const tape::Profile& profile) {
  std::call_once(assembling_, [&] { native_ = tape::native_code(taped()->tape, profile); });
  return native_;
}

FastRunner::FastRunner(Gearbox& gearbox, std::uint64_t seed)
    : gearbox_(gearbox), seed_(seed), stepper_(gearbox.program, seed) {
  if (gearbox.only_gear > Gear::stepper) shift_to_tape();
}

void FastRunner::run(std::uint64_t first, std::uint64_t end, const EndListener& listener) {
  while (first < end) {
    if (taped_ == nullptr) {
      step_through(first++, listener);
      continue;
    }
    // A long run makes a profile by itself.
    const std::uint64_t count =
        std::min<std::uint64_t>(end - first, profile_ ? 1 : taped_->row_count);
    counter_->make_room();
    const std::uint64_t made = play(counter_->memory, first, count);
    counter_->count_rows(first, made, listener);
    first += made;
    if (profile_) shift_to_native();
    if (made == count) continue;
    play(counter_->unwanted(), first, 1);
    step_through(first++, listener);
    constexpr std::uint64_t kPatience = 16;
    if (++given_up_ > kPatience + 2 * taped_runs() && !gearbox_.only_gear) taped_ = nullptr;
  }
}

void FastRunner::step_through(std::uint64_t number, const EndListener& listener) {
  const State& end = stepper_.run(number);
  if (listener) listener(number, end, stepper_.readings());
  stepped_work_ += static_cast<double>(end.work + 1);
  if (!has_tried_tape_ && !gearbox_.only_gear &&
      over_all_runs(stepped_work_, ++stepped_runs_) > price_of_tape(gearbox_.program))
    shift_to_tape();
}

double FastRunner::over_all_runs(double spent, std::uint64_t runs) const {
  return spent / static_cast<double>(runs) * static_cast<double>(gearbox_.runs);
}

void FastRunner::shift_to_tape() {
  has_tried_tape_ = true;
  taped_ = gearbox_.taped();
  if (taped_ == nullptr) return;
  counter_.emplace(gearbox_.program, *taped_);
  if (gearbox_.only_gear != Gear::tape && tape::has_native_code()) profile_.emplace(taped_->tape);
}

void FastRunner::shift_to_native() {
  const bool pays = profile_->all_uses >= kFairProfile &&
                    over_all_runs(static_cast<double>(profile_->all_uses), profile_->uses[0]) >
                        kPriceOfAnOp * static_cast<double>(taped_->tape.ops.size());
  if (!pays && gearbox_.only_gear != Gear::native) return;
  native_ = gearbox_.native(*profile_);
  profile_.reset();
}

std::uint64_t FastRunner::play(std::vector<Fixed>& memory, std::uint64_t first,
                               std::uint64_t count) {
  const std::uint64_t seed = seed_;
  const std::size_t size = taped_->row_size;
  Fixed* const draws = &memory[taped_->rows + tape::TapedRun::kDrawsLow];
  for (std::uint64_t i = 0; i < count; ++i)
    tape::Generator::keep(draws + i * size,
                          tape::Generator::state_of(SeededChance(seed, first + i)));
  memory[taped_->next_row] = 0;
  memory[taped_->end_row] = static_cast<Fixed>(count * size);
  if (native_.play != nullptr) {
    native_.play(memory.data());
  } else if (profile_) {
    tape::play(taped_->tape, memory, *profile_);
  } else {
    tape::play(taped_->tape, memory);
  }
  return memory[taped_->next_row] / size;
}

Tally FastRunner::tally() const {
  Tally whole = stepper_.tally();
  if (counter_) whole.add(counter_->tally());
  return whole;
}

}  // namespace animbus
