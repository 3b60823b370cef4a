#include "engine/stepper.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "engine/scenario_world.h"
#include "run/sim/seeded_chance.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

/// Counts the draws, and gives the first answer to each.
struct FirstAnswers {
  int draws = 0;

  bool chance(Fixed, Site) { return ++draws > 0; }
  std::size_t pick(std::span<const Fixed>, Site) { return ++draws, 0; }
  std::int64_t range(std::int64_t, Site) { return ++draws, 0; }
};

struct Ended : State {
  int draws = 0;

  double number(VarId variable) const { return to_double(slots[variable]); }
};

constexpr VarId kX = kBuiltinCount;

/// Runs a scene with the variables `x` and `go`, a depot `d` and the one stage `s`.
Ended run_stage(std::string_view stage, std::string_view scenario = "") {
  const Scene scene =
      test::scene_from(fmt::format("vars: {{x: 0, go: trigger}}\nactor_vars: {{hp: 1}}\ntickets: "
                                   "{{t: {{roads: s}}}}\ndepots: {{d: }}\n"
                                   "stages: {{s: {{{}}}}}\nscenarios: {{a: {{{}}}}}\n",
                                   stage, scenario));
  const Program program = compile(scene, scene.scenarios.front());
  Stepper<FirstAnswers, ScenarioWorld, Unobserved> bus(program, initial_state(program, scene.cast),
                                                       {}, {}, {});
  bus.finish();
  return {bus.state, bus.chance.draws};
}

Ended run_effect(std::string_view effect) {
  return run_stage(fmt::format("phases: {{p: }}, roads: d, on_loop: \"{}\"", effect));
}

TEST(Stepper, RunsHooksInOrder) {
  const auto mark = [](int digit) { return fmt::format("x = x * 10 + {}", digit); };
  const Ended end = run_stage(
      fmt::format(
          "on_enter: {}, on_loop: {}, on_update: {}, on_exit: {}, roads: {{to: d, do: {}}}, "
          "phases: {{p: {{on_enter: {}, on_loop: {}, on_exit: {}}}}}",
          mark(1), mark(5), mark(3), mark(8), mark(9), mark(2), mark(4), mark(7)),
      "each_loop: " + mark(6));
  EXPECT_EQ(end.number(kX), 1234563789);
}

TEST(Stepper, EachFaultHasItsEnding) {
  EXPECT_EQ(run_effect("x = 1 / x").ending, Ending::division_by_zero);
  EXPECT_EQ(run_effect("x = 1 % x").ending, Ending::division_by_zero);
  EXPECT_EQ(run_effect("x = 1e12 + 1").ending, Ending::overflow);
  EXPECT_EQ(run_effect("x = actors[2].hp").ending, Ending::no_such_actor);
  EXPECT_EQ(run_effect("leave 0.5 + x").ending, Ending::no_such_actor);
  EXPECT_EQ(run_effect("x = uniform(1, x)").ending, Ending::bad_bounds);
  EXPECT_EQ(run_effect("x = randint(x, 1.5 + x)").ending, Ending::bad_bounds);
  EXPECT_EQ(run_stage("phases: {p: }, roads: {to: d, weight: x - 1}").ending,
            Ending::negative_weight);
  EXPECT_EQ(run_stage("phases: {p: {weight: x}}").ending, Ending::no_ignition);
  EXPECT_EQ(run_stage("phases: {p: }, roads: [{to: d, weight: 1e12}, d]").ending, Ending::overflow);
  EXPECT_EQ(run_stage("phases: {p: {play: 1e12}}").ending, Ending::overflow);
  EXPECT_EQ(run_stage("phases: {p: {play: 0}}").ending, Ending::spin);
  EXPECT_EQ(run_stage("phases: {p: }", "timeline: {wait: x - 1}").ending, Ending::negative_length);
  EXPECT_EQ(run_stage("phases: {p: }", "timeline: {repeat: forever, action: {do: x = 1}}").ending,
            Ending::timeline_spin);
}

TEST(Stepper, ShortCircuitSkipsAFault) {
  EXPECT_EQ(run_stage("phases: {p: }, roads: {to: d, when: x == 0 or 1 / x > 0}").ending,
            Ending::depot);
  EXPECT_EQ(run_effect("go = x ~= 0 and 1 / x > 0").ending, Ending::depot);
}

TEST(Stepper, DrawsOnlyForARealChoice) {
  EXPECT_EQ(run_stage("phases: {p: , q: {weight: 0}}, on_loop: 'x = randint(2, 2)', "
                      "roads: [{to: d, chance: x}, {to: d, chance: x - 2}, {to: d, weight: 0}]")
                .draws,
            0);
  EXPECT_EQ(run_stage("phases: {p: , q: }, roads: [{to: d, chance: 0.5}, d]").draws, 3);
}

TEST(Stepper, AnImmediateRoadCutsTheLoopAndClearsItsTrigger) {
  const Ended end = run_stage("phases: {p: {play: 10}}, roads: {to: d, when: go, immediate: true}",
                              "timeline: [{wait: 2.5}, {do: fire go}]");
  EXPECT_EQ(end.number(kTime), 2.5);
  EXPECT_EQ(end.number(kTotalLoops), 0);
  EXPECT_EQ(end.number(kX + 1), 0);
}

TEST(Stepper, AnExitTimeIsDueInEveryLoopUpToOneAndOnceAbove) {
  const auto time_of = [](std::string_view road) {
    return run_stage(
               fmt::format("phases: {{p: {{play: 4, speed: 2}}}}, roads: {{to: d, {}}}", road),
               "max_time: 20")
        .number(kTime);
  };
  EXPECT_EQ(time_of("exit_time: 0.25"), 0.5);
  EXPECT_EQ(time_of("exit_time: 0.25, when: time > 1"), 2.5);
  EXPECT_EQ(time_of("exit_time: 2"), 4);
  EXPECT_EQ(time_of("exit_time: 1.5"), 3);
  EXPECT_EQ(time_of("exit_time: 1.5, when: time > 3"), 20);
  EXPECT_EQ(time_of("transition: 0.1, transition_share: 0.25"), 2.5);
}

TEST(Stepper, GroupsEndWithTheLongestAndEasesRound) {
  const auto x_at = [](std::string_view timeline, std::string_view time) {
    return run_stage("phases: {p: {play: 100}}",
                     fmt::format("max_time: {}, timeline: {}", time, timeline))
        .number(kX);
  };
  EXPECT_EQ(x_at("[{group: [{wait: 1}, {wait: 3}]}, {do: x = time}]", "5"), 3);
  EXPECT_EQ(x_at("{to: {x: 1}, over: 3, ease: in}", "1"), 0.111111);
  EXPECT_EQ(x_at("{reverse: {by: {x: 1}, over: 2, ease: in}}", "1"), -0.75);
  EXPECT_EQ(
      x_at("{repeat: 3, action: {group: [{by: {x: 1}, over: 1}, {by: {x: 10}, over: 2}]}}", "9"),
      33);
  EXPECT_EQ(x_at("{repeat: 0, action: {do: x = 1}}", "1"), 0);
}

TEST(Stepper, ACopyTakenAtARestGoesOnAlike) {
  using Bus = Stepper<SeededChance, ScenarioWorld, Unobserved>;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Scene scene = test::scene_from(test::random_scene(seed));
    const Program program = compile(scene, scene.scenarios.front());
    Bus whole(program, initial_state(program, program.scenario->cast), SeededChance(seed, 0), {},
              {});
    State state = whole.state;
    SeededChance chance = whole.chance;
    whole.finish();
    while (!state.ended()) {
      Bus fresh(program, state, chance, {}, {});
      fresh.step();
      state = fresh.state;
      chance = fresh.chance;
    }
    ASSERT_EQ(state.slots, whole.state.slots) << seed;
    ASSERT_EQ(state.ending, whole.state.ending) << seed;
  }
}

}  // namespace
}  // namespace animbus
