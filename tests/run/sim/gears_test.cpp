#include <fmt/core.h>
#include <gtest/gtest.h>

#include "run/figures/result.h"
#include "run/sim/ending.h"
#include "run/sim/fast_runner.h"
#include "run/sim/tally_json.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

std::string account_of(const Scene& scene, const State& end, const Readings& readings) {
  std::string text =
      fmt::format("{} in {} at {} after {}:", describe(end.ending), key_of(scene, end.place()),
                  end.slots[kTime], end.slots[kTotalLoops]);
  for (const VarId id : reported_variables(scene)) text += fmt::format(" {}", end.slots[id]);
  for (std::size_t id = 0; id < readings.all().size(); ++id)
    text += Json(reading_json(scene.measures[id], readings.all()[id])).dump();
  return text;
}

/// Returns how many runs the tape made by itself.
std::uint64_t expect_every_path_agrees(const Program& program, std::uint64_t runs) {
  const Scene& scene = *program.scene;
  Runner stepper(program, 3);
  std::vector<std::string> accounts;
  for (std::uint64_t run = 0; run < runs; ++run) {
    const State& end = stepper.run(run);
    accounts.push_back(account_of(scene, end, stepper.readings()));
  }
  const Tally wanted = stepper.tally();
  std::uint64_t taped = 0;
  for (const Gear gear : {Gear::tape, Gear::native}) {
    SCOPED_TRACE(gear == Gear::tape ? "the tape" : "native code");
    Gearbox gearbox(program, runs, gear);
    FastRunner runner(gearbox, 3);
    std::vector<std::string> told;
    runner.run(0, runs, [&](std::uint64_t, const State& end, const Readings& readings) {
      told.push_back(account_of(scene, end, readings));
    });
    EXPECT_EQ(told, accounts);
    if (testing::Test::HasFailure()) break;
    EXPECT_TRUE(runner.tally() == wanted) << to_json(runner.tally(), scene).dump() << "\nis not\n"
                                          << to_json(wanted, scene).dump();
    taped = runner.taped_runs();
  }
  return taped;
}

std::uint64_t expect_every_path_agrees(std::string_view yaml, std::uint64_t runs = 300) {
  SCOPED_TRACE(yaml);
  const Scene scene = test::scene_from(yaml);
  return expect_every_path_agrees(compile(scene, scene.scenarios.front()), runs);
}

TEST(Gears, GeneratedScenesGiveTheSteppersTally) {
  const std::uint64_t seeds = test::seed_count(60);
  std::uint64_t taped = 0;
  for (std::uint64_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
    const std::string text = test::random_scene(seed, {.finite = seed % 2 == 0});
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + text);
    const Scene scene = test::scene_from(text);
    for (const Scenario& scenario : scene.scenarios) {
      Program program = compile(scene, scenario);
      if (seed % 3 == 0) program.limits.max_loops = 70 * kOne;
      taped += expect_every_path_agrees(program, 60);
    }
  }
  EXPECT_GT(taped, seeds * 60);
}

TEST(Gears, GeneratedScenesBreakTheSteppersPromises) {
  const std::uint64_t seeds = test::seed_count(40);
  std::uint64_t taped = 0;
  for (std::uint64_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
    const std::string text = test::random_scene(seed, {.finite = seed % 3 == 0, .promises = true});
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + text);
    const Scene scene = test::scene_from(text);
    for (const Scenario& scenario : scene.scenarios)
      taped += expect_every_path_agrees(compile(scene, scenario), 60);
  }
  EXPECT_GT(taped, seeds * 60);
}

TEST(Gears, GeneratedLayersAndFadesGiveTheSteppersTally) {
  const std::uint64_t seeds = test::seed_count(40);
  std::uint64_t taped = 0;
  for (std::uint64_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
    const std::string text = test::random_scene(seed, {.finite = seed % 5 != 0,
                                                       .promises = seed % 4 == 0,
                                                       .fades = seed % 3 != 0,
                                                       .layers = seed % 3 != 1});
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + text);
    const Scene scene = test::scene_from(text);
    for (const Scenario& scenario : scene.scenarios) {
      Program program = compile(scene, scenario);
      program.limits.max_roads = 200;
      if (seed % 7 == 0) program.limits.max_loops = 70 * kOne;
      taped += expect_every_path_agrees(program, 40);
    }
  }
  EXPECT_GT(taped, seeds * 20);
}

/// Returns how many runs stayed in the table.
std::uint64_t expect_watched_scenes_agree(std::uint64_t seeds, bool always_reacts) {
  std::uint64_t taped = 0;
  for (std::uint64_t seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    const std::string text = test::random_scene(seed, {.finite = seed % 3 == 0,
                                                       .promises = seed % 4 == 1,
                                                       .fades = seed % 5 == 0,
                                                       .layers = seed % 7 == 0,
                                                       .reacts = always_reacts || seed % 4 == 0,
                                                       .measures = !always_reacts});
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + text);
    const Scene scene = test::scene_from(text);
    for (const Scenario& scenario : scene.scenarios) {
      Program program = compile(scene, scenario, scene.measures);
      program.limits.max_roads = 200;
      program.limits.max_instant_steps = 50;
      if (seed % 11 == 0) program.limits.max_loops = 70 * kOne;
      taped += expect_every_path_agrees(program, 40);
    }
  }
  return taped;
}

TEST(Gears, APlayerWhoReactsGivesTheSteppersTally) {
  const std::uint64_t seeds = test::seed_count(50);
  EXPECT_GT(expect_watched_scenes_agree(seeds, true), seeds * 30);
}

TEST(Gears, GeneratedMeasuresGiveTheSteppersTally) {
  const std::uint64_t seeds = test::seed_count(50);
  EXPECT_GT(expect_watched_scenes_agree(seeds, false), seeds * 30);
}

TEST(Gears, TestsPromisesOnLooseValues) {
  for (const char* scenario :
       {"{each_loop: 'integrity -= uniform(0, 3)', timeline: [{wait: 'uniform(0, 5)'}, {do: fire "
        "go}]}",
        "{max_time: 7.5, timeline: {repeat: forever, action: [{wait: 'uniform(0.1, 3)'}, {do: fire "
        "go}]}}",
        "{timeline: {by: {integrity: 'uniform(-30, 0)', x: 3}, over: 'uniform(2, 9)'}}",
        "{each_loop: ['x += uniform(-0.6, 0.5)', fire go, x = x + 0 / floor(x)]}"}) {
    expect_every_path_agrees(
        std::string("vars: {go: trigger, x: 1.5}\ntickets: {t: {roads: s}}\ndepots: {d: }\n"
                    "stages: {s: {roads: {to: d, chance: 0.1}, ignitions: p, phases: {\n"
                    "  p: {roads: {to: q, when: go, transition: 0.25}}, q: {roads: p}}}}\n"
                    "promises:\n"
                    "  answers: {after: go or x > 2, eventually: at('s/q'), within: 0.8}\n"
                    "  survives: {never: integrity * 2 == 0}\n"
                    "  sound: {never: not (1 / floor(x) > 0.6)}\n"
                    "  can: {possible: x * time > 4}\n"
                    "scenarios:\n  a: ") +
        scenario);
  }
}

TEST(Gears, KeepsAVariableThatIsComparedButNeverWritten) {
  expect_every_path_agrees(
      "vars: {mood: 1}\ntickets: {t: {roads: s}}\ndepots: {d: }\n"
      "stages: {s: {phases: {p: }, roads: [{to: d, when: mood < 0}, {to: d, chance: 0.1}]}}\n"
      "scenarios: {a: {max_time: 5}}");
}

TEST(Gears, PlaysTimelinesUpToTheLimitOnTime) {
  for (const char* timeline :
       {"{repeat: forever, action: [{wait: 'uniform(0.05, 3)'}, {do: fire go}]}",
        "{repeat: forever, action: [{wait: 'randint(0, 2)'}, {do: fire go}]}",
        "{repeat: forever, action: [{wait: 1}, {wait: 'uniform(0, 0.000001)'}]}",
        "{repeat: 100, action: [{wait: 'uniform(-0.01, 1)'}, {do: fire go}]}",
        "{repeat: 3, action: [{wait: 'uniform(1, 2)'}, {do: [join npc, fire go]}]}",
        "{group: [{by: {integrity: 'uniform(-20, 0)'}, over: 30}, [{wait: 4}, {do: fire go}]]}"}) {
    expect_every_path_agrees(
        std::string(
            "vars: {go: trigger}\ntickets: {t: {roads: s}}\nstages:\n  s:\n    phases:\n"
            "      p: {roads: {to: q, when: go, immediate: true, transition: 0.25}}\n"
            "      q: {play: 2, roads: [{to: p, exit_time: 0.5, chance: 0.5}, {to: q, when: go}]}\n"
            "scenarios:\n  a:\n    max_time: 20\n    timeline: ") +
        timeline);
  }
}

TEST(Gears, CountsPhasesBeyondItsBits) {
  std::string yaml =
      "tickets: {t: {roads: s}}\ndepots: {d: }\nstages:\n  s:\n    roads: {to: d, chance: 0.1}\n   "
      " phases:\n";
  for (int i = 0; i < 50; ++i) {
    yaml += "      p" + std::to_string(i) + ": {roads: [p" + std::to_string((i + 1) % 50) + ", p" +
            std::to_string(i * 7 % 50) + "]}\n";
  }
  expect_every_path_agrees(yaml, 2000);
}

TEST(Gears, LooseExpressionsCanEndARunInEveryWay) {
  for (const char* effect :
       {"x = 1 / floor(x)", "x *= 1000", "integrity -= x", "interrupted = x > 1.5",
        "{chance: x / 2, do: integrity -= 3}", "{when: 1 / floor(x) > 0, do: x = 0}",
        "x = randint(x, 2)", "x += cell_loops + phase_loops + time", "x = randint(-100, 100)"}) {
    expect_every_path_agrees(
        std::string("vars: {x: 1}\ntickets: {t: {roads: s}}\ndepots: {d: }\n"
                    "stages: {s: {phases: {p: }, roads: {to: d, when: total_loops > x + 9}}}\n"
                    "scenarios:\n  a:\n    each_loop:\n      - x += uniform(-0.4, 0.5)\n      - ") +
        effect);
  }
}

TEST(Gears, PicksByLooseWeights) {
  for (const char* weight : {"x", "'max(x, 0)'", "abs(x) * 2e11", "floor(x) * floor(x)", "1 / x"}) {
    expect_every_path_agrees(
        std::string("vars: {x: 1}\ntickets: {t: {roads: s}}\ndepots: {d: }\n") +
        "scenarios: {a: {each_loop: 'x += uniform(-0.4, 0.5)', max_loops: 99}}\n" +
        "stages: {s: {phases: {p: , q: }, roads: [{to: d, chance: 0.2}, {to: s, weight: "
        "cell_loops}, " +
        "{to: s, chance: 0.9, weight: " + weight + "}, {to: d, when: x > 2, weight: x * 3e11}]}}");
  }
}

TEST(Gears, FailsForWorkJustAsTheStepperDoes) {
  const Scene scene = test::scene_from(
      "tickets: {t: {roads: s}}\ndepots: {d: }\nstages: {s: {phases: {p: }, roads: {to: d, chance: "
      "0.1}}}\n"
      "scenarios: {a: {timeline: {repeat: forever, action: {wait: 'uniform(0.1, 0.5)'}}}}");
  Program program = compile(scene, scene.scenarios.front());
  program.limits.max_work = 700;
  const auto message_of = [](auto work) -> std::string {
    try {
      work();
    } catch (const TooMuchWork& failure) {
      return failure.what();
    }
    return "";
  };
  const auto message_in = [&](Gear gear) {
    Gearbox gearbox(program, 1000, gear);
    return message_of([&] { FastRunner(gearbox, 3).run(0, 1000); });
  };
  const std::string wanted = message_in(Gear::stepper);
  EXPECT_NE(wanted, "");
  EXPECT_EQ(message_in(Gear::native), wanted);
}

}  // namespace
}  // namespace animbus
