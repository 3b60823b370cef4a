#include <fmt/core.h>
#include <gtest/gtest.h>

#include "engine/scenario_world.h"
#include "engine/stepper.h"
#include "lint/analysis.h"
#include "lint/lint.h"
#include "lint/traps.h"
#include "run/sim/seeded_chance.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

constexpr std::uint64_t kSmallBudget = 20'000;

/// Unbounded counters and inputs inside arithmetic, which the search has its own ways to keep
/// finite.
std::string arithmetic_scene(std::uint64_t seed) {
  SeededChance dice(2, seed);
  const auto one_of = [&](std::initializer_list<std::string_view> choices) {
    return choices.begin()[dice.range(std::ssize(choices), {})];
  };
  const auto comparison = [&] {
    const std::string_view left =
        one_of({"n", "n", "m", "n % 3", "m % 2", "cell_loops", "cell_loops % 4", "actors[1].steps",
                "current_speed * 4", "m - current_speed", "floor(integrity / 3)"});
    const std::string_view op = one_of({"<", "<=", "==", "==", "~=", ">=", ">"});
    return fmt::format("{} {} {}", left, op,
                       one_of({"-4", "0", "1", "2", "5", "n", "goal", "actors[1].aim"}));
  };
  const auto effect = [&] {
    return one_of({"n += 1", "n = n + 2", "n -= 3", "m -= 1", "m = m - 2", "m = 3", "n = m",
                   "goal = 4", "actors[1].steps += 2", "current_speed -= 0.25"});
  };
  const auto road = [&](std::string_view to) {
    std::string when = comparison();
    if (dice.range(2, {}) == 0) when += " and " + comparison();
    return fmt::format("{{to: {}, when: '{}', immediate: {}}}", to, when, dice.range(5, {}) == 0);
  };
  std::string text = R"(
vars: {n: 0, m: 2, goal: 1}
actor_vars: {steps: 0, aim: {min: -6, max: 6, input: true, whole: true}}
tickets: {start: {roads: floor}}
depots: {bow: }
stages:
  floor:
    requires: player
    ignitions: a
)";
  text += fmt::format("    on_loop: '{}'\n    roads:\n", effect());
  for (int i = 0; i < 2; ++i) text += fmt::format("      - {}\n", road("bow"));
  text += "    phases:\n";
  for (const auto& [phase, next] : {std::pair("a", "b"), std::pair("b", "a")}) {
    text += fmt::format("      {}:\n        on_loop: '{}'\n", phase, effect());
    text += fmt::format("        roads: {}\n", road(next));
  }
  return text;
}

std::string scene_text(std::uint64_t seed) {
  if (seed % 7 == 6) return arithmetic_scene(seed);
  return test::random_scene(seed, {.finite = seed % 2 == 0});
}

struct UseRecorder : Unobserved {
  Reach* used = nullptr;

  void entered_cell(const State& state) const { used->cells[state.cell] = true; }
  void entered_phase(const State& state) const { used->phases[state.phase] = true; }
  void took(const State& /*state*/, RoadId road) const { used->roads[road] = true; }
};

using RecordingStepper = Stepper<SeededChance, ScenarioWorld, UseRecorder>;

State run_from(const Program& program, State start, std::uint64_t run, Reach& used) {
  constexpr int kMostSteps = 300;
  RecordingStepper bus(program, std::move(start), SeededChance(0, run), {}, {{}, &used});
  for (int step = 0; step < kMostSteps && !bus.state.ended(); ++step) bus.step();
  return bus.state;
}

/// Under each scenario, with its own cast and with others.
Reach used_in_runs(const Scene& scene) {
  Reach used(scene);
  for (const Scenario& scenario : scene.scenarios) {
    const Program program = compile(scene, scenario);
    for (std::uint64_t run = 0; run < 12; ++run) {
      Cast cast = scenario.cast;
      if (run >= 8) cast.resize(run - 7, scene.cast.back());
      run_from(program, initial_state(program, cast), run, used);
    }
  }
  return used;
}

/// Does at random what the open world may do, and favours the values that conditions name.
struct WildWorld : StillWorld {
  const Usage* usage = nullptr;
  SeededChance dice = {1, 0};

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
      if (id == kIntegrity) range = {1, state.slots[kIntegrityMax]};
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
    return dice.range(3, {}) == 0 ? 1 + dice.range(most, {}) : most;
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

/// With any inputs, and casts of any size and types.
Reach used_in_wild_runs(const Scene& scene, const Usage& usage) {
  Reach used(scene);
  const Program program = compile(scene, scene.scenarios.back());
  for (std::uint64_t run = 0; run < 24; ++run) {
    WildWorld world = {{}, &usage, {1, run}};
    Cast cast = scene.cast;
    if (run % 2 == 1) cast.resize(1 + world.dice.range(5, {}), scene.cast.front());
    if (run % 4 == 3)
      cast.front() = static_cast<Symbol>(
          world.dice.range(static_cast<std::int64_t>(scene.symbols.size()), {}));
    Stepper<SeededChance, WildWorld, UseRecorder> bus(program, initial_state(program, cast),
                                                      SeededChance(0, run), world, {{}, &used});
    for (int step = 0; step < 60 && !bus.state.ended(); ++step) bus.step();
  }
  return used;
}

void expect_within(const Scene& scene, const Reach& used, const Reach& possible) {
  for (std::size_t id = 0; id < used.roads.size(); ++id) {
    EXPECT_LE(used.roads[id], possible.roads[id]) << scene.roads[id].span.place();
  }
  for (std::size_t id = 0; id < used.phases.size(); ++id) {
    EXPECT_LE(used.phases[id], possible.phases[id]) << scene.phases[id].key;
  }
  for (std::size_t id = 0; id < used.cells.size(); ++id) {
    EXPECT_LE(used.cells[id], possible.cells[id]) << scene.cells[id].key;
  }
}

TEST(LintProperty, WhatIsCalledDeadOrUnreachableIsNeverUsed) {
  std::size_t by_ranges = 0;
  std::size_t by_search = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(100) && !HasFailure(); ++seed) {
    SCOPED_TRACE(scene_text(seed));
    const Scene scene = test::scene_from(scene_text(seed));
    Analysis analysis(scene, {kSmallBudget, true});
    expect_within(scene, used_in_runs(scene), analysis.possible());
    expect_within(scene, used_in_wild_runs(scene, analysis.usage), analysis.possible());
    // The search tries inputs that no scenario does, so it checks the range analysis too.
    expect_within(scene, analysis.seen().reach, analysis.ranges().reach());
    for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
      EXPECT_FALSE(analysis.closed_anywhere()[id] && analysis.seen().reach.roads[id]);
      if (!analysis.possible().roads[id]) ++(analysis.proved_by_search(id) ? by_search : by_ranges);
    }
  }
  EXPECT_GT(by_ranges, 0);
  EXPECT_GT(by_search, 0);
}

TEST(LintProperty, NoFindingSaysNeverOfARoadThatIsTaken) {
  std::size_t dead_roads = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(100) && !HasFailure(); ++seed) {
    SCOPED_TRACE(scene_text(seed));
    const std::string remote =
        seed % 3 == 0 && scene_text(seed).find("remote:") == std::string::npos
            ? "\nremote: current_speed\n"
            : "";
    const Document document = load_scenes("scene.yaml", scene_text(seed) + remote).front();
    ASSERT_TRUE(document.loads);
    const Reach used = used_in_runs(document.scene);
    const LintOptions options = {.enable = {"stale-trigger"},
                                 .budget = seed % 10 == 9 ? seed : kSmallBudget};
    for (const Diagnostic& finding : lint(document, options).findings) {
      EXPECT_FALSE(finding.message.empty() || finding.help.empty()) << finding.rule;
      if (finding.rule != "dead-road" && finding.rule != "cast-mismatch") continue;
      ++dead_roads;
      for (std::size_t id = 0; id < used.roads.size(); ++id) {
        EXPECT_FALSE(used.roads[id] && document.scene.roads[id].span == finding.span)
            << finding.message;
      }
    }
  }
  EXPECT_GT(dead_roads, 0);
}

TEST(LintProperty, EveryWitnessReplaysOnTheStepper) {
  std::size_t witnesses = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(100) && !HasFailure(); ++seed) {
    SCOPED_TRACE(scene_text(seed));
    const Scene scene = test::scene_from(scene_text(seed));
    Analysis analysis(scene, {kSmallBudget, true});
    for (StateGraph& search : analysis.searches()) {
      const std::vector<Vertex>& states = search.nearest_first();
      for (std::size_t i = 0; i < states.size(); i += states.size() / 10 + 1) {
        const StateGraph::Stop& stop = search.stops()[states[i]];
        if (stop.rest == Rest::start) continue;
        const Witness witness = search.witness(search.route_to(states[i]));
        ASSERT_TRUE(witness.holds) << "state " << i;
        EXPECT_EQ(witness.end.road, stop.road);
        EXPECT_EQ(witness.end.left == 0, stop.instant);
        EXPECT_TRUE(stop.phase == kNone || witness.end.phase == stop.phase);
        ++witnesses;
      }
      if (search.strandings().empty()) continue;
      Route route = search.route_to(search.strandings().back().from);
      route.legs.push_back({search.strandings().back().answers});
      const Witness witness = search.witness(route);
      EXPECT_TRUE(witness.holds && witness.end.outcome() == Outcome::stranded);
    }
  }
  EXPECT_GT(witnesses, test::seed_count(100));
}

TEST(LintProperty, NoRunArrivesFromASoftlock) {
  std::size_t traps = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(100) && !HasFailure(); ++seed) {
    SCOPED_TRACE(scene_text(seed));
    const Scene scene = test::scene_from(scene_text(seed));
    Analysis analysis(scene, {kSmallBudget, true});
    for (const Trap& trap : find_traps(analysis)) {
      const Witness witness = trap.search->witness(trap.search->route_to(trap.entry));
      ASSERT_TRUE(witness.holds);
      ++traps;
      for (Scenario world : scene.scenarios) {
        world.overrides = trap.search->explorer().scenario().overrides;
        world.timeline.reset();
        const Program program = compile(scene, world);
        State stuck = witness.end;
        stuck.timeline.clear();
        Reach used(scene);
        for (std::uint64_t run = 0; run < 4; ++run) {
          const State end = run_from(program, stuck, run, used);
          EXPECT_FALSE(end.ended() && end.outcome() == Outcome::arrived);
        }
      }
    }
  }
  EXPECT_GT(traps, 0);
}

}  // namespace
}  // namespace animbus
