#include "run/sim/fast_runner.h"

#include "run/tape/generator.h"

namespace animbus {

void FastRunner::run(std::uint64_t first, std::uint64_t end, const EndListener& listener) {
  while (first < end) {
    shift_up();
    if (taped_ == nullptr) {
      step_through(first++, listener);
      continue;
    }
    const std::uint64_t count =
        std::min<std::uint64_t>(end - first, profile_ ? 1 : taped_->row_count);
    counter_->make_room();
    const std::uint64_t made = play(counter_->memory, first, count);
    counter_->count_rows(first, made, listener);
    first += made;
    if (made == count) continue;
    // Played again, it counts the same once more, where that is taken off.
    play(counter_->unwanted(), first, 1);
    step_through(first++, listener);
    // Such a run has cost two plays for nothing.
    constexpr std::uint64_t kPatience = 16;
    if (++given_up_ <= kPatience + 2 * taped_runs() || gearbox_.only_gear) continue;
    taped_ = nullptr;
    profile_.reset();
  }
}

void FastRunner::shift_up() {
  if (awaits_tape_) {
    const std::optional<const tape::TapedRun*> taped = gearbox_.taped();
    awaits_tape_ = !taped;
    taped_ = taped.value_or(nullptr);
    if (taped_ == nullptr) return;
    counter_.emplace(gearbox_.program, *taped_);
    profile_.emplace(taped_->tape);
  } else if (profile_) {
    std::optional<tape::NativeCode> native = gearbox_.native(*profile_);
    if (!native) return;
    native_ = std::move(*native);
    profile_.reset();
  }
}

void FastRunner::step_through(std::uint64_t number, const EndListener& listener) {
  const State& end = stepper_.run(number);
  if (listener) listener(number, end, stepper_.readings());
  if (awaits_tape_) gearbox_.note_work(end.work);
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
