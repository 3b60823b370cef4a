#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "run/figures/result.h"
#include "run/sim/ending.h"
#include "run/sim/fast_runner.h"
#include "run/sim/seeded_chance.h"
#include "run/sim/tally_json.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

/// Each run's end, the tally, and the failure that cut the runs short, if any.
struct Account {
  std::vector<std::string> ends;
  std::string tally;
  std::uint64_t taped_runs = 0;
};

Account account_in(Gear gear, const Program& program, std::uint64_t runs) {
  const Scene& scene = *program.scene;
  Gearbox gearbox(program, runs, gear);
  FastRunner runner(gearbox, 3);
  Account account;
  try {
    runner.run(0, runs, [&](std::uint64_t run, const State& end, const Readings& readings) {
      std::string text =
          fmt::format("{}: {} in {} at {} after {}:", run, describe(end.ending),
                      key_of(scene, end.place()), end.slots[kTime], end.slots[kTotalLoops]);
      for (const VarId id : reported_variables(scene)) text += fmt::format(" {}", end.slots[id]);
      for (std::size_t id = 0; id < readings.all().size(); ++id)
        text += Json(reading_json(scene.measures[id], readings.all()[id])).dump();
      account.ends.push_back(text);
    });
    account.tally = to_json(runner.tally(), scene).dump();
  } catch (const TooMuchWork& failure) {
    account.ends.emplace_back(failure.what());
  }
  account.taped_runs = runner.taped_runs();
  return account;
}

/// Returns how many runs the tape made by itself.
std::uint64_t expect_gears_agree(const Program& program, std::uint64_t runs) {
  const Account wanted = account_in(Gear::stepper, program, runs);
  Account got;
  for (const Gear gear : {Gear::tape, Gear::native}) {
    SCOPED_TRACE(gear == Gear::tape ? "the tape" : "native code");
    got = account_in(gear, program, runs);
    const auto [ours, theirs] = std::ranges::mismatch(got.ends, wanted.ends);
    EXPECT_EQ(ours == got.ends.end() ? "" : *ours, theirs == wanted.ends.end() ? "" : *theirs);
    if (!testing::Test::HasFailure()) {
      EXPECT_EQ(got.tally, wanted.tally);
    }
    if (testing::Test::HasFailure()) break;
  }
  return got.taped_runs;
}

std::uint64_t expect_gears_agree(const std::string& yaml, std::uint64_t runs = 200) {
  SCOPED_TRACE(yaml);
  const Scene scene = test::scene_from(yaml);
  return expect_gears_agree(compile(scene, scene.scenarios.front(), scene.measures), runs);
}

/// It also expects the tape to make most of the runs by itself.
template <class Mix, class Limit>
void expect_generated_scenes_agree(Mix mix_for, Limit set_limits, double least_taped = 0.6) {
  constexpr std::uint64_t kRuns = 12;
  const std::uint64_t seeds = test::seed_count(60);
  std::uint64_t taped = 0;
  for (std::uint64_t seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    const std::string text = test::random_scene(seed, mix_for(seed));
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, text));
    const Scene scene = test::scene_from(text);
    for (const Scenario& scenario : scene.scenarios) {
      SCOPED_TRACE(scenario.name);
      Program program = compile(scene, scenario, scene.measures);
      set_limits(program.limits, seed);
      taped += expect_gears_agree(program, kRuns);
    }
  }
  EXPECT_GT(static_cast<double>(taped), least_taped * 2 * kRuns * static_cast<double>(seeds));
}

/// Runs that go round for ever meet these sooner.
void shorten_cycles(Limits& limits, std::uint64_t /*seed*/) {
  limits.max_roads = 200;
  limits.max_instant_moves = limits.max_instant_steps = 100;
  limits.max_work = 300'000;
}

test::SceneMix any_mix(std::uint64_t seed) {
  return {.finite = seed % 7 < 2,
          .promises = seed % 3 == 1,
          .fades = seed % 4 >= 1,
          .layers = seed % 4 >= 2,
          .loosely_coupled = seed % 8 == 3,
          .reacts = seed % 5 == 0,
          .measures = seed % 11 < 3};
}

TEST(Gears, AgreeOnPlainScenes) {
  expect_generated_scenes_agree(
      [](std::uint64_t seed) {
        return test::SceneMix{.finite = seed % 2 == 0, .promises = seed % 3 == 0};
      },
      shorten_cycles);
}

TEST(Gears, AgreeOnAllFeatures) { expect_generated_scenes_agree(any_mix, shorten_cycles); }

TEST(Gears, AgreeOnLongLists) {
  const auto crowded = [](std::uint64_t seed) {
    test::SceneMix mix = any_mix(seed);
    mix.crowded = true;
    return mix;
  };
  expect_generated_scenes_agree(crowded, shorten_cycles, 0.3);
}

TEST(Gears, AgreeOnIdleLoops) {
  const auto restful = [](std::uint64_t seed) {
    test::SceneMix mix = any_mix(seed);
    mix.promises &= seed % 2 == 0;
    mix.restful = true;
    return mix;
  };
  expect_generated_scenes_agree(restful, shorten_cycles, 0.3);
}

TEST(Gears, AgreeCloseToEachLimit) {
  const auto tighten = [](Limits& limits, std::uint64_t seed) {
    shorten_cycles(limits, seed);
    const auto some = static_cast<std::int64_t>(mix(seed) % 16);
    const std::array tight = {&limits.max_roads, &limits.max_instant_moves,
                              &limits.max_instant_steps, &limits.max_work};
    std::int64_t& limit = *tight.at(mix(~seed) % tight.size());
    limit = (&limit == &limits.max_work            ? 40
             : &limit == &limits.max_instant_steps ? 3
                                                   : 1) *
            (1 + some);
  };
  const auto either = [](std::uint64_t seed) {
    test::SceneMix mix = any_mix(seed);
    mix.restful = seed % 13 < 3;
    return mix;
  };
  expect_generated_scenes_agree(either, tighten, 0.2);
}

/// Of the variables `x`, `y` and `z`, and numbers at the edges of what is exact or in bounds.
std::string random_sum(std::mt19937_64& random, int depth) {
  const auto any_of = [&](std::initializer_list<const char*> all) {
    return all.begin()[random() % all.size()];
  };
  if (depth == 0 || random() % 4 == 0) {
    return any_of({"x",
                   "y",
                   "z",
                   "x",
                   "y",
                   "z",
                   "0",
                   "1",
                   "(-1)",
                   "2",
                   "0.5",
                   "(-0.000001)",
                   "0.999999",
                   "3000",
                   "(-4294.967296)",
                   "9223372.036854",
                   "1e12",
                   "count(actor.pep < x)",
                   "sum(actor.pep * y)",
                   "actors[floor(z)].pep"});
  }
  const std::string a = random_sum(random, depth - 1);
  const std::string b = random_sum(random, depth - 1);
  return fmt::format(
      fmt::runtime(any_of({"({0} + {1})", "({0} - {1})", "({0} * {1})", "({0} * {1})",
                           "({0} / {1})", "({0} % {1})", "min({0}, {1})", "max({0}, {1})",
                           "clamp({0}, {1}, y)", "abs({0})", "floor({0})", "(-{0})"})),
      a, b);
}

TEST(Gears, AgreeOnArithmetic) {
  std::uint64_t taped = 0;
  const std::uint64_t seeds = test::seed_count(200);
  for (std::uint64_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
    std::mt19937_64 random(seed);
    std::array<std::string, 4> sums;
    for (std::string& sum : sums) sum = random_sum(random, 1 + static_cast<int>(seed % 3));
    const std::array sizes = {"0.00001", "3", "5000", "1e7"};
    taped += expect_gears_agree(
        fmt::format(R"(
actors: [player, npc]
actor_vars: {{pep: 1.5}}
vars: {{x: 0, y: {{start: 1, min: 0, max: 9000}}, z: {{start: 1, min: -2, max: 3}}, a: 0, b: false}}
tickets: {{t: {{roads: s}}}}
stages: {{s: {{phases: {{p: }}}}}}
measures: {{amount: "{0}", held: "{1} < y"}}
scenarios:
  a:
    max_loops: 2
    each_loop:
      - x = uniform(-{4}, {4})
      - y = uniform(0, {5})
      - z = randint(floor(z) - 1, 3)
      - a = {2}
      - b = not b and x ~= {3} or y >= a
      - {{chance: 0.5, do: [x *= z, y += x]}}
)",
                    sums[0], sums[1], sums[2], sums[3], sizes.at(seed % 4), sizes.at(seed / 4 % 4)),
        12);
  }
  EXPECT_GT(taped, seeds * 4);
}

TEST(Gears, AgreeOnTimelinesUpToTheLimitOnTime) {
  for (const char* timeline :
       {"{repeat: forever, action: [{wait: 'uniform(0.05, 3)'}, {do: fire go}]}",
        "{repeat: forever, action: [{wait: 'randint(0, 2)'}, {do: fire go}]}",
        "{repeat: forever, action: [{wait: 1}, {wait: 'uniform(0, 0.000001)'}]}",
        "{repeat: 100, action: [{wait: 'uniform(-0.01, 1)'}, {do: fire go}]}",
        "{repeat: 3, action: [{wait: 'uniform(1, 2)'}, {do: [join npc, fire go]}]}",
        "[{repeat: 0, action: {wait: 1}}, {to: {integrity: 3}}, {wait: 'uniform(1, 30)'}, {do: "
        "fire go}]",
        "{repeat: 4, action: {group: [{to: {integrity: 'integrity + 1'}, over: 3, ease: out}, "
        "{group: [{do: fire go}, {wait: 'randint(0, 4)'}]}]}}",
        "{group: [{by: {integrity: 'uniform(-20, 0)'}, over: 30}, [{wait: 4}, {do: fire go}]]}"}) {
    EXPECT_GT(expect_gears_agree(
                  std::string(
                      "vars: {go: trigger}\ntickets: {t: {roads: s}}\nstages:\n  s:\n    phases:\n"
                      "      p: {roads: {to: q, when: go, immediate: true, transition: 0.25}}\n"
                      "      q: {play: 2, roads: [{to: p, exit_time: 0.5, chance: 0.5}, {to: q, "
                      "when: go}]}\n"
                      "scenarios:\n  a:\n    max_time: 20\n    timeline: ") +
                  timeline),
              100);
  }
}

TEST(Gears, AgreeOnPicksAmongMany) {
  for (const int width : {2, 3, 5, 9, 40}) {
    std::string yaml =
        "vars: {x: 1}\ntickets: {t: {roads: s}}\ndepots: {d: }\n"
        "scenarios: {a: {each_loop: 'x = randint(0, 9)'}}\n"
        "stages:\n  s:\n    roads: {to: d, chance: 0.1}\n    phases:\n";
    for (int from = 0; from < width; ++from) {
      yaml += fmt::format("      p{}:\n        weight: x + {}\n        roads:\n", from, from % 2);
      for (int to = 0; to < width; ++to) {
        const std::array kinds = {"", ", weight: 2.5", ", when: x > 3", ", weight: x",
                                  ", chance: 0.5"};
        yaml +=
            fmt::format("          - {{to: p{}{}}}\n", to, kinds.at(to * from % 7 % kinds.size()));
      }
    }
    EXPECT_EQ(expect_gears_agree(yaml), 200);
  }
}

// Most runs fault, and what the tape had counted of those has to be taken off.
TEST(Gears, LeaveEveryFaultToTheStepper) {
  for (const char* effect :
       {"x = 1 / floor(x)", "x *= 1000", "{when: 1 / floor(x) > 0, do: x = 1}", "x = randint(x, 2)",
        "leave floor(x)", "{each_actor: join npc}", "{chance: 0.1, do: x = -9}"}) {
    EXPECT_LT(
        expect_gears_agree(
            std::string(
                "vars: {x: 1}\ntickets: {t: {roads: s}}\ndepots: {d: }\n"
                "stages: {s: {phases: {p: }, roads: {to: d, chance: 0.1, weight: x + 4}}}\n"
                "scenarios:\n  a:\n    each_loop:\n      - x += uniform(-0.4, 0.5)\n      - ") +
            effect),
        200);
  }
}

TEST(Gears, NoticeAQuotientFarBelowAllNumbers) {
  EXPECT_EQ(expect_gears_agree("vars: {x: {start: 0, min: 0, max: 1e9}, y: 0}\ntickets: {t: "
                               "{roads: s}}\nstages: {s: {phases: {p: }}}\n"
                               "scenarios: {a: {max_loops: 2, each_loop: ['x = uniform(1e8, 1e9)', "
                               "'y = min(x / -0.000001, 1) * 0']}}"),
            0);
}

TEST(Gears, CountSecondsThatOutgrowAWord) {
  const std::uint64_t taped = expect_gears_agree(
      "tickets: {t: {roads: s}}\ndepots: {d: }\n"
      "stages: {s: {phases: {p: {play: 2e10}}, roads: {to: d, chance: 0.4}}}",
      1500);
  EXPECT_GT(taped, 1000);
  EXPECT_LT(taped, 1500);
}

TEST(Gears, FindThePhaseOfALayerWhoseFirstLoopTookNoTime) {
  EXPECT_EQ(expect_gears_agree(R"(
tickets: {t: {roads: s}}
stages: {s: {phases: {p: {play: 0.25}}}}
layers:
  l:
    ignitions: a
    phases:
      a: {roads: {to: b, offset: 1}}
      b: {roads: {to: a, exit_time: 0.5, chance: 0.5}}
scenarios: {a: {max_time: 9}})"),
            200);
}

TEST(Gears, SkipNoIdleLoopsPastALayerThatTheActorsSpeedUp) {
  for (const auto& [swing, effect] :
       {std::pair("play: 10, speed: 'actors[1].pace'", "'actors[1].pace = 9'"),
        std::pair("play: [2, 10], speed: 1 + current_speed", "leave 2")}) {
    EXPECT_EQ(expect_gears_agree(fmt::format(R"(
actors: [player, npc]
actor_vars: {{pace: 1}}
vars: {{done: false}}
tickets: {{t: {{roads: s}}}}
depots: {{d: }}
stages: {{s: {{phases: {{idle: {{play: 0.1}}}}, roads: {{to: d, when: done}}}}}}
layers: {{arm: {{phases: {{swing: {{{}, on_loop: done = true}}}}}}}}
scenarios: {{a: {{max_time: 60, timeline: [{{wait: 1}}, {{do: {}}}]}}}})",
                                             swing, effect),
                                 3),
              3);
  }
}

TEST(Gears, AgreeOnManyExitTimes) {
  for (const char* play : {"3", "0.00002", "1, speed: 1 + current_speed"}) {
    std::string roads = "{to: q, when: go, immediate: true, chance: 0.5}";
    for (int i = 0; i < 40; ++i)
      roads += fmt::format(", {{to: q, exit_time: {}.{:02}, chance: 0.05, priority: {}}}",
                           i % 9 / 8, 1 + i * 7 % 31 * 3, i % 2);
    EXPECT_EQ(expect_gears_agree(fmt::format(R"(
vars: {{go: trigger}}
tickets: {{t: {{roads: s}}}}
stages: {{s: {{phases: {{p: {{play: {}, roads: [{}]}}, q: {{roads: {{to: p, offset: 0.04}}}}}}}}}}
scenarios:
  a: {{max_loops: 9, timeline: {{repeat: forever, action: [{{wait: 'randint(1, 90) / 100'}}, {{do: fire go}}]}}}})",
                                             play, roads),
                                 50),
              50);
  }
}

TEST(Gears, LetNoTimelineActOnABusThatStandsForGood) {
  EXPECT_EQ(expect_gears_agree(R"(
tickets: {t: {roads: s}}
stages: {s: {phases: {p: {speed: current_speed}}}}
scenarios: {a: {timeline: [{wait_until: time > 4}, {do: interrupted = true}]}})"),
            200);
}

/// The ops that one run plays.
std::uint64_t ops_played(const Program& program) {
  const tape::TapedRun taped = tape::lower(program, 100'000).value();
  std::vector<Fixed> memory = taped.tape.memory;
  tape::Profile profile(taped.tape);
  tape::play(taped.tape, memory, profile);
  return memory[taped.next_row] > 0 ? profile.all_uses : std::numeric_limits<std::uint64_t>::max();
}

/// A bus that goes round and round, as far as the meters, the variables and the world let it.
std::string random_roundabout(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto any_of = [&](std::initializer_list<const char*> all) {
    return all.begin()[random() % all.size()];
  };
  const bool is_plain = seed % 3 == 0;
  const bool has_layers = seed % 3 == 2;
  const auto condition = [&]() -> std::string {
    if (has_layers && random() % 6 == 0) return any_of({"at('l/p0')", "not at('s/p1')", "at('u')"});
    if (!is_plain && seed % 5 == 0 && random() % 6 == 0) return "progress > 0.4";
    return any_of({"on", "not on", "n == 2", "go", "phase_loops >= 3", "phase_loops > 200",
                   "cell_loops == 7", "cell_loops > 300", "total_loops > 150", "total_loops == 900",
                   "time >= 400.5", "up == 333", "up > 200 and up < 260", "down <= -150.5",
                   "phase_time > 2.2", "phase_time > 350",
                   seed % 16 == 0 ? "cell_loops % 5 == 1" : "n > 1"});
  };
  const auto entrance = [&] {
    return is_plain ? ""
                    : any_of({"", "", ", fade: 0.1", ", fade: 3, interrupted_by: source",
                              ", fade: 170, interrupted_by: [target, source]", ", offset: 0.5",
                              ", fade_share: 0.5, interrupted_by: target"});
  };
  const auto effect = [&] {
    return any_of({"[]", "[]", "[]", "[]", "on = not on", "n = (n + 1) % 3", "n += 1", "up += 1",
                   "up += n", "down -= 0.75", "fire go", "n = 0",
                   seed % 8 == 1 ? "n = min(phase_loops, 2)" : "[]",
                   "{when: n == 40, do: 'n = randint(0, 50)'}"});
  };
  std::string text =
      "vars: {on: false, go: trigger, n: {start: 0, max: 120},"
      " up: {start: 0, max: 900}, down: 0}\ntickets: {t: {roads: [s, u]}}\n"
      "promises:\n  low: {never: n == 77}\n";
  text += fmt::format("  soon: {{after: {}, eventually: on, within: {}}}\nstages:\n", condition(),
                      any_of({"2", "500"}));
  const auto add_phases = [&] {
    text += "    phases:\n";
    for (int phase = 0; phase < 3; ++phase) {
      text += fmt::format("      p{}:\n        play: {}\n", phase,
                          any_of({"1", "1", "0.5", "0.3", "2", "0", "210"}));
      if (!is_plain && random() % 12 == 0) text += "        speed: min(n, 2)\n";
      text += fmt::format("        {}: {}\n", any_of({"on_enter", "on_loop", "on_exit"}), effect());
      text += fmt::format("        roads:\n          - {{to: p{}, priority: 1, when: {}",
                          random() % 3, condition());
      text += any_of({"", "", ", immediate: true", ", exit_time: 0.5"});
      text += fmt::format("{}}}\n          - {{to: p{}", entrance(), (phase + 1) % 3);
      text += random() % 6 == 0 ? ", transition: 0.25" : entrance();
      text += any_of({"}\n", "}\n", "}\n", ", exit_time: 2}\n", ", when: on}\n"});
    }
  };
  for (const char* stage : {"s", "u"}) {
    text += fmt::format("  {}:\n    roads: {{to: {}, when: {}}}\n", stage, any_of({"s", "u"}),
                        condition());
    add_phases();
  }
  for (std::uint64_t layer = 0; has_layers && layer <= seed % 2; ++layer) {
    text += layer == 0 ? "layers:\n  l:\n" : "  m:\n";
    add_phases();
  }
  if (!is_plain) text += any_of({"", "", "frame: 0.02\n"});
  text += fmt::format("scenarios:\n  a:\n    {}\n",
                      any_of({"max_loops: 2000", "max_loops: 1999", "max_time: 1500.1"}));
  return text + any_of({"", "", "    timeline: [{wait: 'randint(200, 700)'}, {do: on = not on}]",
                        "    timeline: {repeat: forever, action: [{wait: 333}, {do: fire go}]}",
                        "    timeline: [{wait: 50}, {by: {n: 0.0002}, over: 600}]"});
}

TEST(Gears, AgreeOnLaps) {
  const std::uint64_t seeds = test::seed_count(100);
  for (std::uint64_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
    const std::string text = random_roundabout(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, text));
    const Scene scene = test::scene_from(text);
    Program program = compile(scene, scene.scenarios.front());
    shorten_cycles(program.limits, seed);
    if (seed % 4 == 0) program.limits.max_work = 2'000 + 100 * static_cast<std::int64_t>(seed % 97);
    expect_gears_agree(program, 3);
  }
}

TEST(Gears, TakeNoEvenlySpacedExitTimesOfALayerForLaps) {
  std::string roads = "{to: y, exit_time: 0.2505}";
  for (int i = 1; i < 250; ++i)
    roads += fmt::format(", {{to: y, exit_time: 0.{:03}, when: on}}", i);
  EXPECT_EQ(expect_gears_agree(fmt::format(R"(
vars: {{on: {{start: false, input: true}}}}
tickets: {{t: {{roads: s}}}}
stages: {{s: {{phases: {{a: {{roads: a}}}}}}}}
layers: {{l: {{ignitions: x, phases: {{x: {{play: 1000, roads: [{}]}}, y: }}}}}})",
                                           roads),
                               2),
            2);
}

TEST(Gears, CountLapsOfLayersByMultiplication) {
  const Scene scene = test::scene_from(R"(
tickets: {t: {roads: s}}
stages: {s: {phases: {a: {roads: {to: b, fade: 0.1}}, b: {roads: {to: a, offset: 0.5}}}}}
layers: {l: {phases: {x: {play: 0.25, roads: y}, y: {roads: {to: x, when: at('s/a')}}}}})");
  const Program program = compile(scene, scene.scenarios.front());
  EXPECT_LT(ops_played(program), 50'000);
  EXPECT_EQ(expect_gears_agree(program, 2), 2);
}

TEST(Gears, CountLapsByMultiplication) {
  for (const char* phases :
       {"a: {roads: b}, b: {roads: c}, c: {roads: a}", "a: {on_loop: on = not on}",
        "a: {on_loop: n += 1, roads: b}, b: {roads: {to: a, when: n < 7000}}",
        "a: {roads: {to: b, when: phase_loops == 3, transition: 0.5}}, b: {roads: {to: a, when: "
        "time > 9}}"}) {
    const Scene scene =
        test::scene_from(fmt::format("vars: {{on: false, n: 0}}\ntickets: {{t: {{roads: "
                                     "s}}}}\nstages: {{s: {{phases: {{{}}}}}}}",
                                     phases));
    const Program program = compile(scene, scene.scenarios.front());
    EXPECT_LT(ops_played(program), 10'000) << phases;
    EXPECT_EQ(expect_gears_agree(program, 2), 2) << phases;
  }
}

TEST(Gears, CountIdleLoopsByDivision) {
  for (const char* phase : {"roads: {to: p, exit_time: 0.5, when: n > 0}",
                            "on_loop: {when: cell_loops > 2, do: n += 1}",
                            "roads: {to: p, when: phase_loops == 20 and n > 0}"}) {
    const Scene scene = test::scene_from(fmt::format(R"(
vars: {{go: trigger, n: {{start: 0, max: 9}}}}
tickets: {{t: {{roads: s}}}}
depots: {{d: }}
stages: {{s: {{phases: {{p: {{play: 0.001, {}}}}}, roads: {{to: d, when: go}}}}}}
scenarios: {{a: {{max_time: 9000, timeline: [{{wait: 5000}}, {{do: [fire go, n = 0]}}]}}}})",
                                                     phase));
    const Program program = compile(scene, scene.scenarios.front());
    EXPECT_LT(ops_played(program), 2000) << phase;
    EXPECT_THAT(account_in(Gear::tape, program, 1).ends.front(),
                testing::HasSubstr(fmt::format("after {}:", 5'000'000 * kOne)));
  }
}

TEST(Gears, ChargeForTheActorsInLooksThatTheySkip) {
  for (const char* layers : {"", "layers: {l: {phases: {a: {play: 0.01}}}}"}) {
    const Scene scene = test::scene_from(fmt::format(
        R"(
actors: [{}]
actor_vars: {{pep: 1}}
tickets: {{t: {{roads: s}}}}
depots: {{d: }}
stages: {{s: {{phases: {{p: {{play: {}}}}}, roads: {{to: d, when: any(actor.pep < 0), immediate: true}}}}}}
scenarios: {{a: {{max_time: 10}}}}
{})",
        join(std::vector<std::string>(200, "npc"), ", "), *layers == 0 ? "0.01" : "10", layers));
    Program program = compile(scene, scene.scenarios.front());
    program.limits.max_work = 100'000;
    EXPECT_EQ(expect_gears_agree(program, 2), 0);
  }
}

TEST(Gears, ShiftUpOnlyIfItPays) {
  const Scene scene = test::scene_from(
      "tickets: {t: {roads: s}}\ndepots: {d: }\nstages: {s: {phases: {p: }, roads: {to: d, chance: "
      "0.1}}}");
  const Program program = compile(scene, scene.scenarios.front());
  const auto taped_of = [&](std::uint64_t runs) {
    Gearbox gearbox(program, runs);
    FastRunner runner(gearbox, 0);
    runner.run(0, runs);
    return runner.taped_runs();
  };
  EXPECT_EQ(taped_of(10), 0);
  EXPECT_GT(taped_of(10'000), 9'990);
}

}  // namespace
}  // namespace animbus
