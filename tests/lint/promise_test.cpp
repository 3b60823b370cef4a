#include "linted.h"

namespace animbus {
namespace {

using test::floor_with;
using test::Linted;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A kettle that boils when the player has kept it hot, and then pours.
std::string kettle_with(std::string_view promise) {
  return fmt::format(R"(
vars: {{heat: {{start: 0, min: 0, max: 100}}, lid: {{start: false, input: true}}, spilt: false}}
tickets: {{start: {{roads: stove}}}}
stages:
  stove:
    ignitions: warm
    phases:
      warm: {{on_loop: heat += current_speed * 30 - 5, roads: {{to: click, when: heat >= 90}}}}
      click: {{play: 0, roads: whistle}}
      whistle: {{play: 1.5, roads: {{to: pour, when: phase_loops >= 3}}}}
      pour: {{play: 2, on_enter: {{when: lid, do: spilt = true}}, on_loop: heat = 0}}
    roads: {{to: tea, when: at('stove/pour')}}
depots: {{tea: }}
promises: {{kept: {}}}
)",
                     promise);
}

TEST(LintPromise, IsProvedInEveryForm) {
  for (const std::string_view promise :
       {"{never: at('stove/whistle') and heat < 90}", "{never: at('stove/click')}",
        "{after: at('stove/click'), never: at('stove/warm')}",
        "{after: at('start'), never: spilt, until: at('stove/whistle')}",
        "{after: heat >= 90, eventually: heat == 0}",
        "{after: at('stove/click'), eventually: at('tea'), within: 6.5}",
        "{possible: at('stove/click') and heat == 100}", "{possible: actor_count == 3}",
        "{never: 'actors[2].type == \"cat\"'}"}) {
    const Linted linted(kettle_with(promise));
    EXPECT_THAT(linted.rules(), IsEmpty()) << promise;
    EXPECT_FALSE(linted.result.partly_analysed) << promise;
  }
}

TEST(LintPromise, IsBrokenByACastThatCannotLeaveItsTicket) {
  const auto rules_for = [](std::string_view cast) {
    return Linted(fmt::format("promises: {{leaves: {{never: at('start')}}}}\n"
                              "scenarios: {{pair: {{actors: [p, p]}}, other: {{actors: {}}}}}\n{}",
                              cast, floor_with("requires: [p, p], phases: {a: }, roads: bow", "")))
        .rules();
  };
  EXPECT_THAT(rules_for("[p, p]"), IsEmpty());
  EXPECT_THAT(rules_for("[p, p, p]"), ElementsAre("broken-promise", "cast-mismatch"));
}

TEST(LintPromise, IsPossibleIfOnlyALargerCastLastsLongEnough) {
  const Linted linted(R"(
actors: [p, p]
promises: {lasts: {possible: time >= 3}}
tickets: {start: {roads: one}}
stages:
  one: {phases: {a: {play: 2, on_loop: [integrity -= 12, integrity -= 12]}}, roads: two}
  two: {phases: {b: {play: 2}}, roads: bow}
depots: {bow: })");
  EXPECT_THAT(linted.rules(), IsEmpty());
  EXPECT_FALSE(linted.result.partly_analysed);
}

TEST(LintPromise, SeesNoIntegrityLeftOnlyIfTheSceneTakesIt) {
  const auto rules_for = [](std::string_view effect) {
    return Linted("promises: {whole: {never: integrity == 0}}\n" +
                  floor_with(fmt::format("phases: {{a: {{on_loop: {}}}}}, roads: bow", effect), ""))
        .rules();
  };
  EXPECT_THAT(rules_for("integrity -= 1"), ElementsAre("broken-promise"));
  EXPECT_THAT(rules_for("integrity += 1"), IsEmpty());
}

TEST(LintPromise, SeesTheBusThatTheLastActorHasLeft) {
  const auto rules_for = [](std::string_view never, std::string_view effect) {
    return Linted(fmt::format("actors: [p, p]\npromises: {{manned: {{never: {}}}}}\n", never) +
                  floor_with(fmt::format("phases: {{a: {{on_loop: {}}}}}, roads: {{to: bow, when: "
                                         "cell_loops >= 3 or current_speed > 0.5}}",
                                         effect),
                             ""))
        .rules();
  };
  for (const char* never : {"actor_count == 0", "integrity == 0", "not any(actor.type == 'p')"}) {
    EXPECT_THAT(rules_for(never, "leave 1"), ElementsAre("broken-promise")) << never;
    EXPECT_THAT(rules_for(never, "{when: actor_count > 1, do: leave 1}"), IsEmpty()) << never;
  }
}

TEST(LintPromise, IsBrokenInEveryFormWithTheReason) {
  for (const auto& [promise, reason] : std::initializer_list<std::pair<const char*, const char*>>{
           {"{never: spilt}", "`spilt` can hold\n"},
           {"{after: heat > 50, never: heat < 10, until: at('stove/whistle')}",
            "can hold after `heat > 50`, before"},
           {"{after: lid, eventually: spilt}",
            "can arrive at depot `tea` while `spilt` is still owed"},
           {"{after: at('stove/click'), eventually: at('tea'), within: 6}",
            "can be owed for 6.5 s"},
           {"{after: heat > 0, eventually: at('tea'), within: 20}",
            "can be owed for more than 140 s"},
           {"{possible: at('stove/pour') and heat == 50}", "holds in no run"}}) {
    EXPECT_THAT(Linted(kettle_with(promise)).text(), HasSubstr(reason)) << promise;
  }
}

TEST(LintPromise, ADebtThatNothingCanPayIsBrokenThoughNoRunEnds) {
  const Linted linted(
      "endless: true\nvars: {jammed: false}\ntickets: {start: {roads: door}}\n"
      "stages: {door: {phases: {a: {on_loop: {chance: 5%, do: jammed = true}}}}}\n"
      "promises: {frees: {after: jammed, eventually: not jammed}}");
  EXPECT_THAT(linted.text(), HasSubstr("can be owed when no input leads to it any more"));
}

TEST(LintPromise, OnlyAnEndThatTheSceneForcesLeavesADebtUnpaid) {
  const auto with_harm = [](std::string_view harm) {
    return "promises: {ends: {after: true, eventually: at('bow')}}\n" +
           floor_with(fmt::format("phases: {{a: {{on_loop: {{chance: 50%, do: {}}}}}}}, roads: bow",
                                  harm));
  };
  EXPECT_THAT(Linted(with_harm("integrity -= 3")).rules(), IsEmpty());
  EXPECT_THAT(Linted(with_harm("integrity = 0")).text(), HasSubstr("end its run crashed"));
}

TEST(LintPromise, ALateDebtIsFoundPastWhereRoughBoundsSawIt) {
  const Linted linted(
      "tickets: {start: {roads: one}}\ndepots: {bow: }\nstages:\n"
      "  one: {phases: {a: }, roads: {to: two, when: phase_loops >= 3}}\n"
      "  two: {phases: {b: {play: 9}}, roads: bow}\n"
      "promises: {soon: {after: true, eventually: at('bow'), within: 9}}");
  EXPECT_THAT(linted.text(), HasSubstr("can be owed for 12 s"));
}

TEST(LintPromise, ThatIsUndecidedSaysSoUnasked) {
  const Linted linted("promises: {irrational: {never: n > 0 and n * n == 2 * m * m}}\n" +
                          floor_with("phases: {a: {on_loop: [n += 1, {chance: 50%, do: m += 1}]}}, "
                                     "roads: {to: bow, chance: 9%}",
                                     "n: 0, m: 0"),
                      {.budget = 50'000});
  EXPECT_THAT(linted.rules(), ElementsAre("undecided"));
  EXPECT_TRUE(linted.result.partly_analysed);
}

}  // namespace
}  // namespace animbus
