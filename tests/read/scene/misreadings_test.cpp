#include <fmt/core.h>

#include "read/scene/loading.h"

namespace animbus::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string playing(std::string_view what) {
  return fmt::format(
      "vars: {{len: 2, wave: trigger}}\nstages:\n  s:\n    phases:\n      p:\n"
      "        play: {}\n",
      what);
}

TEST(FalseClips, ALengthThatIsReadAsANameIsAWarning) {
  for (const std::string what : {"uniform(2, 6)",
                                 "math.random()",
                                 "Random.Range(2, 6)",
                                 "uniform (2, 6)",
                                 "pace/2",
                                 "pace+1",
                                 "pace - 1",
                                 "no",
                                 "~2",
                                 "len * 2",
                                 "len",
                                 "len-1",
                                 "pace * 2",
                                 ".25 sec",
                                 "+1 beat",
                                 "-2x",
                                 ".inf",
                                 "none",
                                 "None",
                                 "NaN",
                                 "${len}"}) {
    EXPECT_THAT(summary(findings_in(playing(what))), ElementsAre("not-a-clip " + what));
    EXPECT_TRUE(load_scenes("t", playing(what)).at(0).loads);
  }
  EXPECT_EQ(findings_in(playing(".25 sec")).at(0).mended_line, "        play: .25s");
  EXPECT_EQ(findings_in(playing("none")).at(0).mended_line, "        play: 0");
  EXPECT_THAT(summary(findings_in(with_road_key("transition: [1, none]"))),
              ElementsAre("not-a-clip none"));
  EXPECT_THAT(summary(findings_in("scenarios: {a: {overrides: {walk: none}}}")),
              ElementsAre("unused-override walk", "not-a-clip none"));
}

TEST(FalseClips, NamesThatPeopleGiveAreSpared) {
  for (const char* name : {"walk", "Walk (1)", "run-left", "take-2", "Idle - 2", "Rig|Walk.001",
                           "off", "wave", "len-up", "attack/heavy", "A+B"}) {
    EXPECT_THAT(findings_in(playing(name)), IsEmpty()) << name;
  }
  EXPECT_THAT(findings_in("clips: {none: 0}\n" + playing("none")), IsEmpty());
}

TEST(Chances, OneOutsideItsRangeIsAWarning) {
  expect_one_finding(with_road_key("chance: 15"), {"", "chance-range 15", "`15%`"});
  expect_one_finding(with_road_key("chance: 150%"), {"", "chance-range 150%", "always"});
  expect_one_finding(with_road_key("chance: -0.1"), {"", "chance-range -0.1", "never"});
  expect_one_finding(with_road_key("do: {chance: 2.5, do: x = 1}"),
                     {"", "chance-range 2.5", "`2.5%`"});
  for (const char* line : {"chance: 1", "chance: 0", "chance: 100%", "chance: x * 15"}) {
    EXPECT_THAT(findings_in(with_road_key(line)), IsEmpty()) << line;
  }
}

TEST(Mends, NoneIsSuggestedThatWouldNotLoad) {
  for (const std::string& text :
       {with_road_key("do: carrier.st -= 1"), with_road_key("when: !include x"),
        with_road_key("when: !nothing"), with_road_key("weight: !x"),
        std::string("stages: !include x"),
        std::string("scenarios: {a: {timeline: {wait_while: time > 1}}}")}) {
    const std::vector<Found> found = findings_in(text);
    ASSERT_EQ(found.size(), 1) << text;
    EXPECT_EQ(found[0].mended_line, "") << text;
    EXPECT_THAT(found[0].help, Not(HasSubstr("did you mean"))) << text;
  }
}

TEST(Mends, OneThatLoadsIsKeptBesideAnotherSlip) {
  EXPECT_EQ(findings_in(with_road_key("do: carrier.x -= 1")).at(0).mended_line,
            "        do: x -= 1");
  const std::vector<Found> two = findings_in("stages: {s: {phases: {p: {plya: 1, sped: 2}}}}");
  ASSERT_EQ(two.size(), 2);
  EXPECT_THAT(two[0].mended_line, HasSubstr("play: 1, sped"));
  EXPECT_THAT(two[1].mended_line, HasSubstr("plya: 1, speed"));
  EXPECT_THAT(findings_in("stagez: {s: {phases: {p: {plya: 1}}}}").at(0).help,
              HasSubstr("`stages`?"));
}

}  // namespace
}  // namespace animbus::test
