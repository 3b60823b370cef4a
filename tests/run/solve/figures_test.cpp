#include <fmt/core.h>

#include "solving.h"

namespace animbus::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsNan;

/// One phase, which is left for `home` when `until` holds. `more` is added at the top level.
std::string ride(std::string_view until, std::string_view scenario, std::string_view more = "") {
  return fmt::format(
      "tickets: {{start: {{roads: ride}}}}\ndepots: {{home: }}\n"
      "stages: {{ride: {{phases: {{sit: }}, roads: {{to: home, {}}}}}}}\n"
      "scenarios: {{only: {{{}}}}}\n{}\n",
      until, scenario, more);
}

std::string refusal(const std::string& yaml) {
  Study study = study_of(yaml);
  study.max_work = 1'000'000;
  try {
    solve(study, 4 << 20);
  } catch (const TooLargeToSolve& failure) {
    return failure.what();
  }
  return "solved";
}

TEST(Figures, AGeometricStayHasItsWholeDistribution) {
  const Result result = solved(ride("chance: 0.25, transition: 0.5", ""));
  EXPECT_EQ(figure(result, "outcomes.arrived.rate"), 1);
  EXPECT_THAT(result.loops.mean, exactly(4));
  EXPECT_THAT(result.loops.sd, exactly(std::sqrt(12)));
  EXPECT_THAT(result.time.mean, exactly(4.5));
  EXPECT_EQ(result.time.min, 1.5);
  EXPECT_EQ(result.loops.min, 1);
  EXPECT_EQ(result.loops.p50, 3);
  EXPECT_EQ(result.loops.p99, 17);
  EXPECT_FALSE(result.loops.max);
  EXPECT_THAT(result.loops.histogram.at(2).amount, exactly(9.0 / 64));
}

TEST(Figures, ARareCrashHasAllItsDigits) {
  const Result result =
      solved(ride("when: cell_loops >= 5", "each_loop: {chance: 0.001, do: integrity -= 2}"));
  EXPECT_THAT(figure(result, "outcomes.crashed.rate"), exactly(1e-15));
  EXPECT_EQ(result.loops.sd, 0);
}

TEST(Figures, ANarrowSpreadIsNotLostToCancellation) {
  const Result result = solved(ride("when: cell_loops >= 1000, chance: 0.999999", ""));
  EXPECT_NEAR(result.loops.sd, 1e-3 / 0.999999, 1e-12);
}

TEST(Figures, WhatIsTooRareForADoubleIsStillNotNever) {
  const Result result =
      solved(ride("when: cell_loops >= 200", "each_loop: {chance: 0.001, do: integrity -= 0.05}"));
  EXPECT_GT(figure(result, "outcomes.crashed.rate"), 0);
  EXPECT_THAT(result.notes, Contains(HasSubstr("smaller still")));
}

std::string haddad_monmege(int depth) {
  return fmt::format(R"(
vars: {{depth: 0}}
tickets: {{start: {{roads: middle}}}}
stages:
  middle:
    on_enter: depth = 1
    phases: {{step: }}
    roads: [{{to: leftward, weight: 0.7}}, {{to: rightward, weight: 0.3}}]
  leftward:
    phases: {{step: {{on_loop: depth += 1}}}}
    roads: [{{to: middle, chance: 0.5, priority: 1}}, {{to: left, when: depth == {0}}}]
  rightward:
    phases: {{step: {{on_loop: depth += 1}}}}
    roads: [{{to: middle, chance: 0.5, priority: 1}}, {{to: right, when: depth == {0}}}]
depots: {{left: , right: }}
)",
                     depth);
}

TEST(Figures, AChainThatAlmostNeverEscapesComesOutRight) {
  for (const int depth : {20, 100, 900, 5000}) {
    const Result result = solved(haddad_monmege(depth));
    EXPECT_THAT(figure(result, "depots.left.rate"), exactly(0.7)) << depth;
    EXPECT_THAT(figure(result, "phases.leftward/step.share"),
                exactly(0.7 * (2 - std::ldexp(4, -depth)) / (3 - std::ldexp(4, -depth))));
    if (depth > 1000) continue;
    EXPECT_THAT(result.loops.mean, exactly(std::ldexp(1.5, depth) - 2));
    EXPECT_NEAR(result.loops.sd / result.loops.mean, 1, 1e-4);
  }
}

TEST(Figures, AWalkInASquareLeavesByEachSideAlike) {
  // Pulled to the middle this hard, it stays some 1e130 loops.
  for (const char* outward : {"0.5", "0.000001"}) {
    const Result result = solved(fmt::format(R"(
vars: {{x: 0, y: 0, side: 0}}
tickets: {{start: {{roads: walk}}}}
stages:
  walk:
    phases: {{step: }}
    on_loop:
      - "side = 2 * randint(0, 1) - 1"
      - chance: 0.5
        do: [{{when: x ~= 0, do: side = x / abs(x)}}, {{chance: {0}, do: x += side, else: x -= side}}]
        else: [{{when: y ~= 0, do: side = y / abs(y)}}, {{chance: {0}, do: y += side, else: y -= side}}]
    roads: [{{to: east, when: x == 23}}, {{to: other, when: x == -23 or abs(y) == 23}}]
depots: {{east: , other: }}
)",
                                             outward));
    EXPECT_THAT(figure(result, "depots.east.rate"), exactly(0.25));
  }
}

TEST(Figures, EachOfManyPhasesOnOneCircuitHasItsOwnReached) {
  constexpr int kPhases = 300;
  std::string yaml =
      "tickets: {start: {roads: walk}}\ndepots: {home: }\nstages:\n  walk:\n"
      "    ignitions: p1\n    roads: {to: home, when: current_phase == 'p0'}\n    phases:\n      "
      "p0:\n";
  for (int i = 1; i <= kPhases; ++i) {
    yaml += fmt::format("      p{}: {{roads: [p{}, p{}]}}\n", i, i - 1, std::min(i + 1, kPhases));
  }
  const Result result = solved(yaml);
  EXPECT_EQ(result.phases[0].reached, 1);
  for (int i = 1; i <= kPhases; ++i) ASSERT_THAT(result.phases[i].reached, exactly(1.0 / i)) << i;
}

TEST(Circling, WithTimePassingIsATimeoutWithLongRunFigures) {
  const Result result = solved(R"(
endless: true
vars: {lit: false, flips: 0}
tickets: {start: {roads: lamp}}
stages:
  lamp:
    ignitions: dark
    phases:
      dark: {on_enter: lit = false, roads: {to: bright, chance: 0.1, do: flips += 1}}
      bright: {on_enter: lit = true, roads: {to: dark, chance: 0.4}}
)");
  EXPECT_EQ(figure(result, "outcomes.timeout.rate"), 1);
  EXPECT_EQ(result.never_ends, 1);
  EXPECT_EQ(figure(result, "loops.mean"), INFINITY);
  EXPECT_THAT(figure(result, "phases.lamp/bright.share"), exactly(0.2));
  EXPECT_EQ(figure(result, "phases.lamp/bright.reached"), 1);
  EXPECT_THAT(figure(result, "vars.lit.mean"), exactly(0.2));
  EXPECT_EQ(figure(result, "vars.flips.mean"), INFINITY);
}

TEST(Circling, WithNoTimePassingIsAFault) {
  const Result result = solved(R"(
tickets: {start: {roads: [home, trap]}}
stages: {trap: {phases: {a: {play: 0}}}}
depots: {home: }
)");
  EXPECT_EQ(figure(result, "outcomes.fault.rate"), 0.5);
  EXPECT_EQ(result.never_ends, 0.5);
  EXPECT_EQ(result.time.mean, 0);
  EXPECT_THAT(result.notes, Contains(HasSubstr("no time passing, in trap/a")));
}

TEST(Guards, ThoseOfSimAreIgnored) {
  EXPECT_EQ(solved(ride("when: cell_loops >= 12000", "")).loops.mean, 12000);
  const Result instant = solved(R"(
vars: {n: 0}
tickets: {start: {roads: count}}
stages:
  count:
    phases: {up: {on_enter: n += 1, roads: {to: up, immediate: true}}}
    roads: {to: home, when: n >= 11000, immediate: true}
depots: {home: }
scenarios: {busy: {timeline: {repeat: 20000, action: {wait: 0}}}}
)");
  EXPECT_EQ(figure(instant, "outcomes.arrived.rate"), 1);
}

TEST(Guards, ATimelineThatSpinsIsAFault) {
  for (const char* action :
       {"{wait: 0}", "{do: n += 1}", "{do: {chance: 0.5, do: lit = not lit}}"}) {
    const Result result = solved(
        ride("when: lit and n >= 5",
             fmt::format("timeline: [{{wait: 0.5}}, {{repeat: forever, action: {}}}]", action),
             "vars: {n: 0, lit: false}"));
    EXPECT_EQ(figure(result, "outcomes.fault.rate"), 1) << action;
    EXPECT_EQ(result.never_ends, 1);
    EXPECT_EQ(result.time.mean, 0.5);
  }
}

TEST(Guards, ATimelineThatMayNotWaitIsNoFault) {
  // Each second has a number of turns with mean 2, and each turn hits with probability 1/2.
  const Result result = solved(ride("when: cell_loops >= 3",
                                    "timeline: {repeat: forever, action: [{do: {chance: 0.5, do: "
                                    "[hits += 1, hurt = true]}}, {wait: \"randint(0, 1)\"}]}",
                                    "vars: {hits: 0, hurt: false}"));
  EXPECT_EQ(figure(result, "outcomes.arrived.rate"), 1);
  EXPECT_THAT(figure(result, "vars.hits.mean"), exactly(4));
  EXPECT_THAT(figure(result, "vars.hurt.mean"), exactly(1 - 1.0 / 81));
}

TEST(Limits, ThoseOfTheScenarioHoldAndAddNoStates) {
  const Result loops = solved(ride("chance: 0.00001", "max_loops: 200000"));
  EXPECT_NEAR(figure(loops, "outcomes.timeout.rate"), std::exp(200000 * std::log1p(-1e-5)), 1e-11);
  EXPECT_EQ(loops.loops.max, 200000);
  EXPECT_EQ(loops.never_ends, 0);
  EXPECT_LT(loops.states, 5);
  const Result time = solved(ride("chance: 0.00001", "max_time: 200000.5"));
  EXPECT_THAT(figure(time, "outcomes.timeout.rate"),
              exactly(figure(loops, "outcomes.timeout.rate")));
  EXPECT_EQ(time.time.max, 200000.5);
  EXPECT_LT(time.states, 5);
}

TEST(Limits, OneThatIsOnlyASafetyNetCostsNothing) {
  const Result result = solved(ride("chance: 0.001", "max_loops: 1000000000"));
  EXPECT_THAT(result.loops.mean, exactly(1000));
  EXPECT_EQ(result.loops.max, 1'000'000'000);
  EXPECT_EQ(figure(result, "outcomes.timeout.rate"), std::numeric_limits<double>::min());
}

TEST(Limits, OneMakesAnEndlessWalkFinite) {
  const Result result = solved(
      ride("when: x == 4", "max_loops: 4, each_loop: {chance: 0.5, do: x += 1, else: x -= 1}",
           "vars: {x: 0}"));
  EXPECT_EQ(figure(result, "outcomes.arrived.rate"), 1.0 / 16);
}

TEST(Limits, TheCheapFirstTryLeavesNoFigureOut) {
  const Study study = study_of(R"(
vars: {x: {min: 0, max: 9}}
tickets: {start: {roads: ride}}
stages:
  ride:
    on_loop: x += randint(-1, 1)
    phases: {a: {roads: {to: b, when: x > 4}}, b: {roads: a}}
scenarios: {only: {max_loops: 20}}
)");
  for (std::uint64_t memory = 4 << 20; memory < 16 << 20; memory += memory / 20) {
    EXPECT_GT(solve(study, memory).phases[1].reached, 0.5) << memory;
  }
}

TEST(States, ARollThatIsOverwrittenIsForgotten) {
  const Result result =
      solved(ride("when: roll > 90", "each_loop: \"roll = randint(1, 100)\"", "vars: {roll: 0}"));
  EXPECT_EQ(result.states, 2);
  EXPECT_THAT(figure(result, "vars.roll.mean"), exactly(95.5));
}

TEST(States, ACounterIsKeptOnlyInTheStageThatReadsIt) {
  const Result result = solved(R"(
tickets: {start: {roads: first}}
stages:
  first: {phases: {a: }, roads: {to: second, chance: cell_loops / 4}}
  second: {phases: {a: }, roads: {to: home, chance: 0.5}}
depots: {home: }
)");
  EXPECT_EQ(result.states, 6);
}

TEST(States, ACounterThatIsReadByItsRemainderGoesRound) {
  const Result result = solved(ride("when: total_loops % 3 == 0 and n % 2 == 0, chance: 0.5",
                                    "each_loop: n += 1", "vars: {n: 0}"));
  EXPECT_EQ(result.states, 7);
  EXPECT_THAT(result.loops.mean, exactly(12));
  EXPECT_THAT(figure(result, "vars.n.mean"), exactly(12));
}

TEST(States, StopsThatDrawNothingAreNoStates) {
  EXPECT_EQ(solved(ride("chance: 0.5", "timeline: {repeat: forever, action: {wait: 0.01}}")).states,
            3);
}

TEST(Variables, ACounterThatIsCutOffStillHasItsMean) {
  const Result result = solved(ride("when: n >= 2, chance: 0.1", "each_loop: [n += 1, score -= 3]",
                                    "vars: {n: 0, score: 100}"));
  EXPECT_THAT(figure(result, "vars.n.mean"), exactly(11));
  EXPECT_THAT(figure(result, "vars.score.mean"), exactly(67));
}

TEST(Variables, OneThatStartsPastItsCutoffKeepsItsValue) {
  const Result result = solved(
      ride("when: n >= 2 and m >= 2",
           "set: {n: 7}, each_loop: [n += 1, {when: rc_active, do: m = 0}]", "vars: {n: 5, m: 5}"));
  EXPECT_EQ(figure(result, "vars.n.mean"), 8);
  EXPECT_EQ(figure(result, "vars.m.mean"), 5);
}

TEST(Variables, OneThatNoDecisionReadsIsKeptOnlyIfItFits) {
  const Result result = solve(
      study_of(ride(
          "chance: 0.5",
          "each_loop: [\"noise += uniform(-1, 1)\", \"small = uniform(0, 0.0001)\", lit = not lit]",
          "vars: {noise: 0, small: 0, lit: false}")),
      16 << 20);
  EXPECT_THAT(figure(result, "vars.noise.mean"), IsNan());
  EXPECT_THAT(figure(result, "vars.small.mean"), exactly(0.00005));
  EXPECT_THAT(figure(result, "vars.lit.mean"), exactly(2.0 / 3));
  EXPECT_THAT(result.notes, Contains(HasSubstr("no final mean for `noise`:")));
}

TEST(Variables, OneThatMightOverflowIsFollowedOnlyIfItFits) {
  const Result doubled = solved(ride("chance: 0.5", "each_loop: x *= 2", "vars: {x: 1}"));
  EXPECT_THAT(figure(doubled, "outcomes.fault.rate"), exactly(std::ldexp(1, -39)));
  const Result summed =
      solve(study_of(ride("chance: 0.5", "each_loop: x += total_loops", "vars: {x: 0}")), 16 << 20);
  EXPECT_EQ(figure(summed, "outcomes.arrived.rate"), 1);
  EXPECT_THAT(summed.notes, Contains(HasSubstr("never passes 10^12")));
}

TEST(Counters, StopWhereTheyNoLongerMatter) {
  // Each holds from the third loop on.
  for (const char* condition :
       {"phase_loops >= goal", "2 * cell_loops > 5", "time + 1 >= goal + 1", "left <= 0",
        "min(n, goal) == goal", "n + total_loops >= 6", "floor(n / 3) ~= 0", "all(actor.k > 2)",
        "actors[1].k - left >= 3", "abs(left - 3) >= 3", "current_speed == 1", "m >= 3"}) {
    const Result result =
        solve(study_of(ride(fmt::format("when: '{}', chance: 0.5", condition),
                            "each_loop: [n += 1, left -= 1, m = 1 + m, current_speed = n * 0.4, "
                            "{each_actor: actor.k = actor.k + 1}]",
                            "vars: {n: 0, m: 0, left: 3, goal: 3}\nactor_vars: {k: 0}")),
              4 << 20);
    EXPECT_THAT(result.loops.mean, exactly(4)) << condition;
    EXPECT_THAT(figure(result, "vars.left.mean"), exactly(-1)) << condition;
    EXPECT_THAT(figure(result, "vars.m.mean"), exactly(4)) << condition;
  }
}

TEST(Counters, OneThatATimelineAddsToStops) {
  for (const char* action : {"{by: {n: 1}, over: 1}", "{reverse: {by: {n: -2}, over: 2}}"}) {
    const std::string timeline = fmt::format("timeline: {{repeat: forever, action: {}}}", action);
    const Study study = study_of(ride("when: n >= 3, chance: 0.5", timeline, "vars: {n: 0}"));
    EXPECT_THAT(solve(study, 4 << 20).loops.mean, exactly(4)) << action;
  }
}

TEST(Figures, LoopsWithoutBoundAreLargerThanAnyNumberToACheck) {
  const auto verdicts = [](std::string_view until) {
    std::vector<std::optional<bool>> all;
    const char* checks = "expect: [loops.max < 50, loops.max > 50, loops.p99 < 50, loops.min < 50]";
    const Result result = solved(ride(until, checks));
    for (const CheckResult& check : result.expect) all.push_back(check.passed);
    return all;
  };
  EXPECT_THAT(verdicts("chance: 0.5"), testing::ElementsAre(false, true, true, true));
  EXPECT_THAT(verdicts("when: total_loops == 1, chance: 0.9"),
              testing::ElementsAre(false, true, false, true));
  EXPECT_THAT(verdicts("when: rc_active"), testing::ElementsAre(false, true, false, false));
}

TEST(Counters, OneInAChanceStopsWhereThatIsCertain) {
  EXPECT_THAT(solved(ride("chance: 'min(phase_loops, 2) / 10'", "")).loops.mean, exactly(5.5));
  const Result ramp = solved(ride("when: lit, chance: time / 2",  //
                                  "each_loop: 'lit = randint(0, 1) == 1'", "vars: {lit: false}"));
  EXPECT_THAT(ramp.loops.mean, exactly(2.5));
}

TEST(Counters, ThatAreComparedWithEachOtherOrOverflowAreNotStopped) {
  const std::string race = "each_loop: [x += 1, {chance: 0.5, do: y += 2}]";
  EXPECT_THAT(refusal(ride("when: y > x", race, "vars: {x: 0, y: 0}")), HasSubstr("many values"));
  const Result result = solved(ride("when: phase_loops * 1e11 > 5, chance: 0.5", ""));
  EXPECT_THAT(figure(result, "outcomes.fault.rate"), exactly(std::ldexp(1, -10)));
}

TEST(Refusals, ALimitThatIsTooFarToWalkToIsNotSetOutFor) {
  Study study = study_of(ride("chance: 0.000001", "max_loops: 1000000000"));
  EXPECT_THROW(solve(study, 4 << 20), TooLargeToSolve);
}

TEST(Refusals, NameTheirCause) {
  EXPECT_THAT(
      refusal(ride("when: x > 5 and lit", "each_loop: [\"x += randint(-1, 1)\", lit = not lit]",
                   "vars: {lit: false, x: 0}")),
      testing::AllOf(HasSubstr("`x` takes many values"), HasSubstr("`x > 5`"),
                     HasSubstr("animbus sim"), testing::Not(HasSubstr("`lit`"))));
  EXPECT_THAT(refusal(ride("chance: 1 / (time + 1)", "")), HasSubstr("`time`"));
  EXPECT_THAT(refusal(ride("chance: x", "each_loop: \"x += uniform(0, 1000)\"", "vars: {x: 0}")),
              HasSubstr("`uniform(0, 1000)`"));
  EXPECT_THAT(
      refusal(ride(
          "when: x > 9", "each_loop: [x = 0, {each_actor: {chance: 0.25, do: x += 1}}]",
          "vars: {x: 0}\nactors: [a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a]")),
      HasSubstr("many draws, such as `0.25`"));
}

}  // namespace
}  // namespace animbus::test
