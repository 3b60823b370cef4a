#include "run/sim/runner.h"

#include "engine/scenario_world.h"
#include "engine/stepper.h"
#include "engine/writes.h"
#include "run/sim/ending.h"
#include "run/sim/seeded_chance.h"

namespace animbus {
namespace {

struct Tallying : Unobserved {
  explicit Tallying(const Program& program)
      : tally(*program.scene),
        readings(program),
        has_measures(!readings.empty()),
        last_visitor(program.phases.size(), Tally::kNoRun),
        listed(program.ranges.size()) {}

  void list(VarId variable) {
    if (listed[variable] == 0) [[unlikely]]
      add_to_list(variable);
  }
  [[gnu::noinline]] void add_to_list(VarId variable) {
    listed[variable] = 1;
    changed.push_back(variable);
  }

  void entered_phase(const State& state) {
    ++tally.phases[state.phase].entries;
    tally.phases[state.phase].reached +=
        std::exchange(last_visitor[state.phase], run) != run ? 1 : 0;
  }
  void finished_loop(const State& state) { ++tally.phases[state.phase].loops; }
  void time_passed(const State& state, Fixed seconds) {
    if (state.rest == Rest::loop) tally.phases[state.phase].seconds += seconds;
    for (const Parked& layer : state.layers) {
      if (layer.position.rest == Rest::loop) tally.phases[layer.position.phase].seconds += seconds;
    }
  }
  bool is_measuring() const { return has_measures; }
  void measured(const State& state, std::size_t measure, std::optional<Fixed> value) {
    readings.note(measure, state.slots[kTime], value);
  }
  void took(const State& /*state*/, RoadId road) { ++tally.roads[road]; }
  void wrote(const State& /*state*/, VarId variable, Fixed /*before*/, const Effect* /*cause*/) {
    list(variable);
  }

  Tally tally;
  Readings readings;
  bool has_measures;
  std::uint64_t run = 0;
  /// By phase: the last run that entered it.
  std::vector<std::uint64_t> last_visitor;
  /// The variables that may differ from the start, so that a run pays for no others.
  std::vector<VarId> changed;
  std::vector<std::int32_t> listed;
};

}  // namespace

class Runner::Bus {
 public:
  Bus(const Program& program, std::uint64_t seed)
      : stepper(program, initial_state(program), SeededChance(seed, 0), {}, Tallying(program)),
        seed_(seed),
        start_(stepper.state) {
    // Listing a variable costs more than copying it, so the first few stay on the list.
    constexpr std::size_t kMostAlwaysListed = 16;
    const std::vector<bool> written = written_variables(program);
    stepper.observer.list(kIntegrity);
    for (const VarId clock : program.clocks) stepper.observer.list(clock);
    for (VarId variable = 0; variable < std::ssize(written); ++variable) {
      if (written[variable] && stepper.observer.changed.size() < kMostAlwaysListed)
        stepper.observer.list(variable);
    }
    always_listed_ = stepper.observer.changed.size();
  }

  void rewind(std::uint64_t number) {
    Tallying& observer = stepper.observer;
    stepper.state.rewind_to(start_, observer.changed);
    for (; observer.changed.size() > always_listed_; observer.changed.pop_back()) {
      observer.listed[observer.changed.back()] = 0;
    }
    observer.readings.clear();
    stepper.chance = SeededChance(seed_, number);
  }

  const State& finish(std::uint64_t number) {
    stepper.observer.run = number;
    stepper.finish();
    const State& end = stepper.state;
    refuse_too_much_work(stepper.program, end, number);
    Tally& tally = stepper.observer.tally;
    tally.add_end(number, end.ending, place_number(scene(), end.place()),
                  end.slots[kTotalLoops] / kOne);
    tally.time.add(end.slots[kTime]);
    for (const VarId variable : stepper.observer.changed) {
      tally.variables[variable] += end.slots[variable] - start_.slots[variable];
    }
    if (!tally.promises.empty()) count_broken_promises(number, end);
    if (stepper.observer.has_measures) tally.add_readings(scene(), stepper.observer.readings);
    return end;
  }

  Tally tally() const {
    // Until now, its variables are sums of what each final value differs from the start by.
    Tally whole = stepper.observer.tally;
    const Int128 runs = whole.runs();
    for (VarId variable = 0; variable < std::ssize(whole.variables); ++variable) {
      Int128& sum = whole.variables[variable];
      sum = is_reported(scene(), variable) ? sum + runs * start_.slots[variable] : 0;
    }
    return whole;
  }

  bool has_drawn(std::uint64_t number) const {
    return stepper.chance != SeededChance(seed_, number);
  }

  Stepper<SeededChance, ScenarioWorld, Tallying> stepper;

 private:
  const Scene& scene() const { return *stepper.program.scene; }

  [[gnu::noinline]] void count_broken_promises(std::uint64_t number, const State& end) {
    for (std::size_t id = 0; id < scene().promises.size(); ++id) {
      if (scene().promises[id].is_broken_in(end.slots))
        stepper.observer.tally.promises[id].add({1, number});
    }
  }

  std::uint64_t seed_;
  State start_;
  std::size_t always_listed_ = 0;
};

Runner::Runner(const Program& program, std::uint64_t seed)
    : bus_(std::make_unique<Bus>(program, seed)) {}
Runner::~Runner() = default;
bool Runner::has_drawn(std::uint64_t number) const { return bus_->has_drawn(number); }
const Readings& Runner::readings() const { return bus_->stepper.observer.readings; }
Tally Runner::tally() const { return bus_->tally(); }

const State& Runner::run(std::uint64_t number) {
  bus_->rewind(number);
  return bus_->finish(number);
}

}  // namespace animbus
