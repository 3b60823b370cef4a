#include <fmt/core.h>

#include "solving.h"

namespace animbus::test {
namespace {

/// A bus with the one phase `s/a`.
std::string bus_beside(std::string_view layers, std::string_view scenario,
                       std::string_view phase = "roads: {to: d, chance: 0.5}") {
  return fmt::format(
      "vars: {{x: 0, go: trigger}}\ntickets: {{t: {{roads: s}}}}\ndepots: {{d: }}\n"
      "stages: {{s: {{phases: {{a: {{{}}}}}}}}}\nlayers: {{{}}}\nscenarios: {{only: {{{}}}}}\n",
      phase, layers, scenario);
}

std::string blinkers(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += fmt::format(
        "l{}: {{ignitions: p, phases: {{p: {{play: 0.5, roads: {{to: q, chance: 0.5}}}}, q: "
        "{{play: 0.25, roads: p}}}}}}, ",
        i);
  }
  return text;
}

TEST(Layers, HaveFiguresOfTheirOwn) {
  const Result result =
      solved(bus_beside("l: {ignitions: p, phases: {p: {play: 0.75, roads: {to: q, transition: "
                        "0.5}}, q: {play: 0.5, on_loop: x += 1}}}",
                        ""));
  EXPECT_THAT(result.loops.mean, exactly(2));
  EXPECT_EQ(figure(result, "phases.s/a.share"), 1);
  EXPECT_THAT(figure(result, "phases.l/p.seconds"), exactly(0.75));
  EXPECT_THAT(figure(result, "phases.l/q.reached"), exactly(0.5));
  EXPECT_THAT(figure(result, "phases.l/q.seconds"), exactly(0.875));
  EXPECT_THAT(figure(result, "phases.l/q.loops"), exactly(1.5));
  EXPECT_THAT(figure(result, "phases.l/q.share"), exactly(0.6));
  EXPECT_THAT(result.variables[kBuiltinCount], exactly(1.5));
}

TEST(Layers, HaveTheSharesOfTheLongRun) {
  const Result result = solved(bus_beside(blinkers(1), "", ""));
  EXPECT_THAT(figure(result, "phases.l0/p.share"), exactly(2.0 / 3));
  EXPECT_EQ(result.never_ends, 1);
}

TEST(Layers, ThatCannotAffectEachOtherAddTheirStates) {
  for (const char* scenario : {"", "max_time: 6", "max_loops: 9"}) {
    const Result one = solved(bus_beside(blinkers(1), scenario));
    const Result many = solved(bus_beside(blinkers(20), scenario));
    EXPECT_LE(many.states, 21 * one.states);
    EXPECT_THAT(figure(many, "phases.l19/q.loops"), exactly(figure(one, "phases.l0/q.loops")));
  }
}

TEST(Layers, ThatFaultOrSpinEndTheRunForAll) {
  for (const char* trouble : {"on_enter: x = 1 / x", "play: 0"}) {
    const Result result = solved(
        bus_beside(blinkers(12) + "bad: {ignitions: p, phases: {p: {play: 1.5, roads: q}, q: {" +
                       trouble + "}}}",
                   ""));
    EXPECT_THAT(result.outcome(Outcome::fault).rate, exactly(0.5));
    EXPECT_THAT(figure(result, "phases.l3/p.seconds") + figure(result, "phases.l3/q.seconds"),
                exactly(1.25));
    EXPECT_THAT(result.notes, testing::Contains(testing::HasSubstr("in bad/q")));
  }
}

TEST(Layers, ThatFaultSoonerThanTheBusWouldShortenTheRun) {
  const Result result = solved(bus_beside(blinkers(1) + "bad: {phases: {p: {on_loop: x = 1 / x}}}",
                                          "", "play: 3, on_loop: x = 1 / 0.000001 / 0.000001 * 2"));
  EXPECT_EQ(result.time.mean, 1);
}

TEST(Layers, WhoseLoopEndsAtMaxTimeMakeTheBusLook) {
  const Result result =
      solved(bus_beside("l: {phases: {p: {play: 2}, q: {play: 3}}}, m: {phases: {p: {play: 3}}}",
                        "max_time: 4, timeline: [{wait: 4}, {do: fire go}]",
                        "play: 9, roads: {to: d, when: go, immediate: true}"));
  EXPECT_THAT(result.outcome(Outcome::arrived).rate, exactly(0.5));
}

/// The bus fades into `b` at 1 s, with that effect, and may be called to `d`.
std::string fading_bus_beside(std::string_view layers, std::string_view effect) {
  return fmt::format(
      "vars: {{go: trigger}}\ntickets: {{t: {{roads: s}}}}\ndepots: {{d: }}\n"
      "from_any: {{to: d, when: go, immediate: true}}\nlayers: {{{}}}\n"
      "stages: {{s: {{ignitions: a, phases: {{a: {{roads: {{to: b, fade: 1}}}}, b: {{on_enter: {}, "
      "roads: d}}}}}}}}",
      layers, effect);
}

TEST(Layers, MatterToAFadeOnlyIfItBarsARoadAsItBegins) {
  EXPECT_EQ(
      solved(fading_bus_beside("l: {phases: {p: {play: 0.25}}}, m: {phases: {p: }}", "fire go"))
          .time.mean,
      1.25);
  EXPECT_LT(solved(fading_bus_beside(blinkers(20), "go = false")).states, 1000);
}

TEST(Layers, KeepARunGoingWhoseBusStands) {
  const std::string still = "l: {phases: {p: {speed: x}}}";
  EXPECT_EQ(solved(bus_beside(still, "", "speed: x")).time.mean, 0);
  EXPECT_EQ(solved(bus_beside(still + ", " + blinkers(1), "", "speed: x")).never_ends, 1);
  EXPECT_EQ(solved(bus_beside(still, "max_time: 1e6", "speed: x")).time.mean, 1e6);
}

TEST(Layers, AreNamedWhenTheyMultiplyTheStates) {
  try {
    solve(study_of(bus_beside(blinkers(20), "", "on_update: x = 1")), 4 << 20);
    FAIL();
  } catch (const TooLargeToSolve& failure) {
    EXPECT_THAT(failure.what(), testing::HasSubstr("followed together: the bus, `l0`"));
  }
}

TEST(Fades, ThatCutEachOtherForEverHaveFewStates) {
  const Result result = solved(R"(
tickets: {t: {roads: s}}
stages:
  s:
    ignitions: a
    phases:
      a: {roads: [{to: a, exit_time: 0.25, fade: 9, interrupted_by: source},
                  {to: a, exit_time: 0.75, fade: 9, interrupted_by: source}]}
)");
  EXPECT_EQ(result.never_ends, 1);
  EXPECT_LT(result.states, 20);
}

}  // namespace
}  // namespace animbus::test
