#include "wild_runs.h"

#include <gtest/gtest.h>

#include "engine/scenario_world.h"
#include "engine/stepper.h"
#include "run/sim/seeded_chance.h"

namespace animbus::test {
namespace {

struct UseRecorder : Unobserved {
  Reach* used = nullptr;

  void entered_cell(const State& state) const { used->cells[state.cell] = true; }
  void entered_phase(const State& state) const { used->phases[state.phase] = true; }
  void took(const State& /*state*/, RoadId road) const { used->roads[road] = true; }
};

/// Does at random what the open world may do, and favours the values that conditions name.
struct WildWorld : StillWorld {
  const Usage* usage = nullptr;
  SeededChance dice = {1, 0};
  bool keeps_integrity = false;

  Fixed any_value(const Variable& variable, const VariableRole& role, Interval range) {
    const Fixed step = variable.whole || variable.type == Type::boolean ? kOne : 1;
    Fixed value = dice.range(12 * kOne, {}) - 2 * kOne;
    if (!role.thresholds.empty() && dice.range(3, {}) > 0) {
      value = role.thresholds[dice.range(std::ssize(role.thresholds), {})] +
              step * (dice.range(3, {}) - 1);
    } else if (dice.range(2, {}) == 0) {
      value /= 10;
    }
    return std::clamp(value - modulo(value, step), range.low, range.high);
  }

  bool write_inputs(const Scene& scene, State& state) {
    for (VarId id = 0; id < std::ssize(usage->variables); ++id) {
      const bool may_write = usage->is_free(id) || (id == kRcActive && state.rest == Rest::start);
      if (!may_write) continue;
      const Variable& variable = variable_at(scene, id);
      Interval range = {variable.min, variable.max};
      if (id == kIntegrity)
        range = {keeps_integrity ? state.slots[kIntegrityMax] : 1, state.slots[kIntegrityMax]};
      const auto index = id - std::ssize(state.slots);
      if (index < 0) state.slots[id] = any_value(variable, usage->variables[id], range);
      for (std::int32_t actor = 0; index >= 0 && actor < state.actor_count(); ++actor) {
        state.actor(actor)[State::kActorVariables + index] =
            any_value(variable, usage->variables[id], range);
      }
    }
    return true;
  }

  template <class Bus>
  bool start(Bus& bus) {
    return write_inputs(*bus.program.scene, bus.state);
  }
  Fixed next_stop(const Program& /*program*/, const State& /*state*/, Fixed most) {
    constexpr Fixed kLongWait = 100 * kOne;
    return dice.range(3, {}) == 0 || most > kMaxFixed
               ? 1 + dice.range(std::min(most, kLongWait), {})
               : most;
  }
  template <class Bus>
  bool stop(Bus& bus, Fixed /*seconds*/) {
    return start(bus);
  }
  template <class Bus>
  bool each_loop(Bus& bus) {
    return start(bus);
  }
};

}  // namespace

State run_wild(const Program& program, const Usage& usage, State start, std::uint64_t run,
               int steps, Reach& used) {
  const WildWorld world = {{}, &usage, {1, run}, run % 3 != 0};
  Stepper<SeededChance, WildWorld, UseRecorder> bus(program, std::move(start), SeededChance(0, run),
                                                    world, {{}, &used});
  for (int step = 0; step < steps && !bus.state.ended(); ++step) bus.step();
  return bus.state;
}

State run_tame(const Program& program, State start, std::uint64_t run, Reach& used) {
  constexpr int kMostSteps = 300;
  Stepper<SeededChance, ScenarioWorld, UseRecorder> bus(program, std::move(start),
                                                        SeededChance(0, run), {}, {{}, &used});
  for (int step = 0; step < kMostSteps && !bus.state.ended(); ++step) bus.step();
  return bus.state;
}

Reach used_in_wild_runs(const Scene& scene, const Usage& usage) {
  Reach used(scene);
  const Program program = compile(scene, scene.scenarios.back());
  for (std::uint64_t run = 0; run < 24; ++run) {
    SeededChance dice(4, run);
    Cast cast = scene.cast;
    if (run % 2 == 1) cast.resize(1 + dice.range(5, {}), scene.cast.front());
    if (run % 4 == 3)
      cast.front() =
          static_cast<Symbol>(dice.range(static_cast<std::int64_t>(scene.symbols.size()), {}));
    run_wild(program, usage, initial_state(program, cast), run, 60, used);
  }
  return used;
}

Reach used_in_tame_runs(const Scene& scene) {
  Reach used(scene);
  for (const Scenario& scenario : scene.scenarios) {
    const Program program = compile(scene, scenario);
    for (std::uint64_t run = 0; run < 12; ++run) {
      Cast cast = scenario.cast;
      if (run >= 8) cast.resize(run - 7, scene.cast.back());
      run_tame(program, initial_state(program, cast), run, used);
    }
  }
  return used;
}

void expect_within(const Analysis& analysis, const Reach& used, const Reach& possible) {
  const Scene& scene = analysis.scene;
  const MachineId focus = analysis.usage.focus;
  for (std::size_t id = 0; id < used.roads.size(); ++id) {
    if (scene.machine_of(scene.roads[id]) != focus) continue;
    EXPECT_LE(used.roads[id], possible.roads[id]) << scene.roads[id].span.place();
  }
  for (std::size_t id = 0; id < used.phases.size(); ++id) {
    if (scene.machine_of(scene.phases[id]) != focus) continue;
    EXPECT_LE(used.phases[id], possible.phases[id]) << scene.phases[id].key;
  }
  for (std::size_t id = 0; id < used.cells.size(); ++id) {
    if (scene.cells[id].machine != focus) continue;
    EXPECT_LE(used.cells[id], possible.cells[id]) << scene.cells[id].key;
  }
}

}  // namespace animbus::test
