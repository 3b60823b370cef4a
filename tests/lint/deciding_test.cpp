// Scenes of which no search sees every state.

#include "linted.h"

namespace animbus {
namespace {

using test::floor_with;
using test::Linted;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

void expect_decided(const std::string& scene) {
  const Linted linted(scene, {.enable = {"undecided"}});
  EXPECT_THAT(linted.rules(), IsEmpty()) << scene;
  EXPECT_FALSE(linted.result.partly_analysed) << scene;
}

TEST(LintDecides, ACounterThatGoesBothWaysWithoutBounds) {
  expect_decided(
      floor_with("phases: {a: {on_loop: {chance: 50%, do: lead += 1, else: lead -= 1}}}, "
                 "roads: {to: bow, when: lead >= 5}",
                 "lead: 0"));
}

TEST(LintDecides, AGainThatOutweighsALossByLittle) {
  const auto climb = [](std::string_view slip) {
    return floor_with(
        fmt::format(
            "ignitions: a, phases: {{a: {{on_loop: height += current_speed * 3, roads: b}}, "
            "b: {{on_loop: height -= {}, roads: a}}}}, roads: {{to: bow, when: height >= 3}}",
            slip),
        "height: 0");
  };
  expect_decided(climb("2.9"));
  EXPECT_THAT(Linted(climb("3")).rules(), ElementsAre("softlock"));
}

TEST(LintDecides, ACooldown) {
  const auto shots = [](std::string_view comparison) {
    return floor_with(fmt::format("ignitions: aim, phases: {{aim: {{roads: {{to: shoot, when: tap "
                                  "and time - last {} 5, immediate: true}}}}, "
                                  "shoot: {{on_enter: [last = time, hits += 1], roads: aim}}}}, "
                                  "roads: {{to: bow, when: hits >= 3}}",
                                  comparison),
                      "tap: trigger, last: 0, hits: 0");
  };
  expect_decided(shots(">="));
  EXPECT_THAT(Linted(shots("<")).rules(), ElementsAre("softlock"));
}

TEST(LintDecides, ThatADeadlineIsTooShort) {
  const auto race = [](int seconds) {
    return floor_with(fmt::format("phases: {{a: {{on_loop: metres += current_speed * 7}}}}, roads: "
                                  "[{{to: bow, when: metres >= 100 and time <= {}, priority: 1}}, "
                                  "{{to: bow, when: metres >= 100}}]",
                                  seconds),
                      "metres: 0");
  };
  expect_decided(race(15));
  EXPECT_THAT(Linted(race(14)).rules(), ElementsAre("dead-road"));
}

TEST(LintDecides, AndSaysOnlyWhatHoldsOfACountThatItStoppedFollowing) {
  const Linted linted(
      "vars: {metres: 0, laps: 0}\ntickets: {start: {roads: track}}\ndepots: {bow: }\nstages:\n"
      "  track: {phases: {a: {on_loop: [metres += current_speed * 7, laps += 1]}}, roads: {to: "
      "podium, when: metres >= 100}}\n"
      "  podium: {phases: {b: }, roads: [bow, {to: bow, when: laps < 9}]}");
  EXPECT_THAT(linted.text(), HasSubstr("as `laps` is at least 9"));
}

TEST(LintDecides, NotWhatNeedsNumberTheoryAndSaysWhere) {
  const std::string scene = floor_with(
      "phases: {a: {on_loop: [n += 1, {chance: 50%, do: m += 1}]}}, "
      "roads: [{to: bow, name: root, when: n * n == 2 * m * m}, {to: bow, chance: 9%}]",
      "n: 0, m: 0");
  const Linted quiet(scene, {.budget = 50'000});
  EXPECT_THAT(quiet.rules(), IsEmpty());
  EXPECT_TRUE(quiet.result.partly_analysed && quiet.result.has_unshown_doubts);
  EXPECT_THAT(Linted(scene, {.enable = {"undecided"}, .budget = 50'000}).text(),
              HasSubstr("whether the road `root` is ever taken: the search ran out of budget on "
                        "the values of `n`"));
  EXPECT_THAT(
      Linted(scene, {.ignore = {"dead-road"}, .enable = {"undecided"}, .budget = 50'000}).rules(),
      IsEmpty());
}

TEST(LintDecides, AWitnessTellsOnceWhatRepeats) {
  const Linted linted(
      floor_with("ignitions: a, phases: {a: {on_loop: [n += 1, idle += 1], roads: b}, b: {roads: "
                 "{to: a, when: idle > 0}}}, "
                 "roads: {to: bow, when: n < 60 and current_speed > 0.5}",
                 "n: 0, idle: 0"));
  EXPECT_THAT(linted.text(), HasSubstr("115 more roads and 115 s, until `n` is 59"));
  EXPECT_LT(linted.result.findings.front().notes.size(), 15);
}

TEST(LintDecides, AnAlwaysNamesTheConditionThatBreaks) {
  const Linted linted(
      "always: [heat >= 0, heat < 40]\n" +
      floor_with("phases: {a: {on_loop: heat += current_speed}}, roads: {to: bow, chance: 9%}",
                 "heat: 0"));
  EXPECT_THAT(linted.text(), HasSubstr("`heat < 40` can be false in phase `a`, as `heat` is 40"));
}

TEST(LintDecides, NoWitnessRestsOnAnInputThatOverflows) {
  expect_decided("promises: {ends: {after: true, eventually: at('bow')}}\n" +
                 floor_with("phases: {a: {on_loop: level += 1}}, roads: {to: bow, when: level > 3}",
                            "level: {input: true}"));
}

// A count that no search sees the end of, and a way out that closes when it is 30.
std::string overheating(std::string_view stage, std::string_view vars = "") {
  return floor_with(fmt::format("{}roads: [{{to: bow, when: heat >= 1 and heat < 30 and "
                                "current_speed < 0.1}}]",
                                stage),
                    fmt::format("heat: 0{}", vars));
}

TEST(LintDecides, ASoftlockBesideAnotherFault) {
  const std::string heating = "phases: {a: {on_loop: heat += current_speed}}, ";
  EXPECT_THAT(Linted("always: heat < 5 or current_speed < 0.9\n" + overheating(heating)).rules(),
              UnorderedElementsAre("always-broken", "softlock"));
}

TEST(LintDecides, ASoftlockBesideWhatIsAllowed) {
  const std::string stranding =
      "requires: [p, p], allow: may-strand, phases: {a: {on_loop: [heat += current_speed, "
      "{when: drop, do: leave 2}]}}, ";
  EXPECT_THAT(
      Linted("actors: [p, p]\n" + overheating(stranding, ", drop: {start: false, input: true}"))
          .rules(),
      ElementsAre("softlock"));
  EXPECT_THAT(Linted(floor_with("phases: {a: {on_loop: heat += current_speed}}, roads: [{to: bow, "
                                "when: heat < 300 and heat > 1 and current_speed < 0.1}, {to: bow, "
                                "when: heat < 0.1, weight: 0, allow: dead-road}]",
                                "heat: 0"))
                  .rules(),
              ElementsAre("softlock"));
}

TEST(LintDecides, ASureCircleBehindOneThatTakesLuck) {
  const Linted linted(floor_with(
      "ignitions: shuffle, phases: {shuffle: {play: 0, roads: {to: a, chance: 50%}}, "
      "a: {on_loop: heat += current_speed, roads: {to: b, immediate: true, when: current_speed > "
      "0.5}}, b: {roads: {to: a, immediate: true, when: current_speed <= 0.5 or heat >= 40}}}, "
      "roads: {to: bow, when: heat >= 1 and current_speed < 0.1}",
      "heat: 0"));
  EXPECT_THAT(linted.rules(), Contains("instant-cycle"));
}

TEST(LintDecides, OrGivesUpWithinItsBudgetWhenRangesSplitWithoutEnd) {
  const Linted linted(R"(
vars: {a: {}, b: {}, t: trigger, i: {min: 0, input: true}, last: 0}
tickets: {go: {roads: first}}
stages:
  first:
    phases:
      p0: {roads: {to: p0, do: {when: time - last - a == 1, do: b = b}}}
      p1: {on_enter: a += i, roads: p1}
    roads: {to: second, when: a % 1.5 < 0, do: a += (b - a) % 2}
  second:
    ignitions: p0
    phases:
      p0: {roads: {to: p1, when: not t, priority: 1, transition: 0.5, do: last = time}}
      p1:
        on_loop: last = time
        roads: [{to: p0, when: time % 2 < 1}, {to: p0, when: abs(a - b) == 2, immediate: true}]
    roads:
      - {to: end, when: time % 2 <= 0.5, transition: 0.5}
      - {to: end, when: current_speed > 0.5 or cell_loops ~= 1, priority: 1}
depots: {end: })");
  EXPECT_TRUE(linted.result.partly_analysed);
}

}  // namespace
}  // namespace animbus
