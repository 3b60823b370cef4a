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
    : gearbox_(gearbox),
      seed_(seed),
      stepper_(gearbox.program, seed),
      sums_(*gearbox.program.scene),
      readings_(gearbox.program) {
  if (gearbox.only_gear > Gear::stepper) shift_to_tape();
}

void FastRunner::shift_to_tape() {
  has_tried_tape_ = true;
  taped_ = gearbox_.taped();
  if (taped_ == nullptr) return;
  memory_ = taped_->tape.memory;
  end_ = taped_->start;
  if (gearbox_.only_gear != Gear::tape && tape::has_native_code()) profile_.emplace(taped_->tape);
}

[[gnu::always_inline]] inline bool FastRunner::play(std::vector<Fixed>& memory,
                                                    std::uint64_t number) {
  memory[taped_->stamp] = ++stamp_;
  tape::Generator::seed(memory, SeededChance(seed_, number));
  if (native_.play != nullptr) [[likely]]
    return native_.play(memory.data()) == tape::TapedRun::kEnded;
  return play_and_watch(memory);
}

[[gnu::noinline]] bool FastRunner::play_and_watch(std::vector<Fixed>& memory) {
  const tape::Tape& tape = taped_->tape;
  if (!profile_) return tape::play(tape, memory) == tape::TapedRun::kEnded;
  const bool has_ended = tape::play(tape, memory, *profile_) == tape::TapedRun::kEnded;
  const double all_uses = static_cast<double>(profile_->all_uses) / static_cast<double>(stamp_) *
                          static_cast<double>(gearbox_.runs);
  const bool pays = profile_->all_uses >= kFairProfile &&
                    all_uses > kPriceOfAnOp * static_cast<double>(tape.ops.size());
  if (pays || gearbox_.only_gear == Gear::native) {
    native_ = gearbox_.native(*profile_);
    profile_.reset();
  }
  return has_ended;
}

[[gnu::always_inline]] inline void FastRunner::count_end(std::uint64_t number) {
  const tape::TapedRun& words = *taped_;
  const Fixed* const memory = memory_.data();
  const Scene& scene = *gearbox_.program.scene;
  const BusPlace place = {static_cast<CellId>(memory[words.cell]),
                          static_cast<PhaseId>(memory[words.phase])};
  sums_.add_end(number, static_cast<Ending>(memory[words.ending]), place_number(scene, place),
                static_cast<std::uint64_t>(memory[words.total_loops]) / kOne);
  times_.add(memory[words.time], sums_.time);
  for (const auto& [variable, word] : words.variables) sums_.variables[variable] += memory[word];
  if (!sums_.promises.empty() || !words.measures.empty()) count_watched(number);
  ++taped_runs_;
  time_counted_ += memory[words.time];
  if (time_counted_ > tape::TapedRun::kFar) [[unlikely]]
    empty_counts();
}

[[gnu::always_inline]] inline void FastRunner::make(std::uint64_t number) {
  was_taped_ = taped_ != nullptr && is_tape_of_use_;
  if (!was_taped_) [[unlikely]]
    return step_through(number);
  play(memory_, number) ? count_end(number) : give_up(number);
}

void FastRunner::run(std::uint64_t first, std::uint64_t end) {
  for (; first < end; ++first) make(first);
}

const State& FastRunner::run(std::uint64_t number) {
  make(number);
  if (!was_taped_) return *stepped_end_;
  for (const auto& [variable, word] : taped_->variables) end_.slots[variable] = memory_[word];
  end_.slots[kTime] = memory_[taped_->time];
  end_.slots[kTotalLoops] = memory_[taped_->total_loops];
  end_.cell = static_cast<CellId>(memory_[taped_->cell]);
  end_.phase = static_cast<PhaseId>(memory_[taped_->phase]);
  end_.rest = Rest::ended;
  end_.ending = static_cast<Ending>(memory_[taped_->ending]);
  return end_;
}

[[gnu::noinline]] void FastRunner::step_through(std::uint64_t number) {
  stepped_end_ = &stepper_.run(number);
  stepped_work_ += static_cast<double>(stepped_end_->work + 1);
  const double all_work =
      stepped_work_ / static_cast<double>(++stepped_runs_) * static_cast<double>(gearbox_.runs);
  if (!has_tried_tape_ && !gearbox_.only_gear && all_work > price_of_tape(gearbox_.program))
    shift_to_tape();
}

[[gnu::noinline]] void FastRunner::give_up(std::uint64_t number) {
  constexpr std::uint64_t kPatience = 16;
  if (spoilt_.empty()) spoilt_ = taped_->tape.memory;
  play(spoilt_, number);
  was_taped_ = false;
  step_through(number);
  is_tape_of_use_ = gearbox_.only_gear || stepped_runs_ < kPatience + 2 * taped_runs_;
}

[[gnu::noinline]] void FastRunner::count_watched(std::uint64_t number) {
  const Scene& scene = *gearbox_.program.scene;
  for (const auto& [promise, word] : taped_->broken_flags) {
    if (memory_[word] != 0) sums_.promises[promise].add({1, number});
  }
  if (taped_->measures.empty()) return;
  for (std::size_t id = 0; id < taped_->measures.size(); ++id) {
    const tape::TapedRun::Measure& words = taped_->measures[id];
    Reading& reading = readings_[id] = {};
    if (words.first != kNone) {
      if (memory_[words.first] != tape::TapedRun::kFar) reading.first = memory_[words.first];
      reading.seconds = memory_[words.seconds];
    } else {
      if (memory_[words.last] != tape::TapedRun::kFar) reading.last = memory_[words.last];
      reading.lowest = memory_[words.lowest];
      reading.highest = memory_[words.highest];
    }
  }
  sums_.add_readings(scene, readings_);
}

void FastRunner::add_counts_to(Tally& tally) const {
  const auto count = [&](tape::Word array, std::size_t index) {
    const auto spoilt = static_cast<std::uint64_t>(spoilt_.empty() ? 0 : spoilt_[array + index]);
    return static_cast<std::uint64_t>(memory_[array + index]) - spoilt;
  };
  for (std::size_t id = 0; id < tally.phases.size(); ++id) {
    tally.phases[id].loops += count(taped_->loops, id);
    tally.phases[id].entries += count(taped_->entries, id);
    tally.phases[id].reached += count(taped_->reached, id);
    tally.phases[id].seconds += count(taped_->seconds, id);
  }
  for (std::size_t id = 0; id < tally.roads.size(); ++id)
    tally.roads[id] += count(taped_->roads, id);
}

/// Before the seconds of a phase outgrow a word.
[[gnu::noinline]] void FastRunner::empty_counts() {
  add_counts_to(sums_);
  spoilt_ = memory_;
  time_counted_ = 0;
}

Tally FastRunner::tally() const {
  Tally whole = stepper_.tally();
  if (taped_runs_ == 0) return whole;
  Tally taped = sums_;
  add_counts_to(taped);
  times_.add_rest_to(taped.time);
  std::vector<Fixed> constants = taped_->start.slots;
  for (const auto& [variable, word] : taped_->variables) constants[variable] = 0;
  for (VarId variable = 0; variable < std::ssize(constants); ++variable) {
    if (is_reported(*gearbox_.program.scene, variable))
      taped.variables[variable] += Int128{constants[variable]} * taped_runs_;
  }
  whole.add(taped);
  return whole;
}

}  // namespace animbus
