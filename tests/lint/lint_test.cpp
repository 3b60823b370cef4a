#include "lint/lint.h"
#include "output/findings/rule_text.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "lint/rules.h"
#include "linted.h"

namespace animbus {
namespace {

using test::floor_with;
using test::Linted;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(Lint, IgnoreSilencesARuleButNoLoadError) {
  const std::string dead = floor_with("phases: {a: }, roads: [bow, {to: bow, when: false}]");
  EXPECT_THAT(Linted(dead).rules(), ElementsAre("dead-road"));
  EXPECT_THAT(Linted(dead, {.ignore = {"dead-road"}}).rules(), IsEmpty());
  EXPECT_THAT(Linted(floor_with("phases: {a: }, roads: bwo"), {.ignore = {"unknown-name"}}).rules(),
              ElementsAre("unknown-name"));
}

TEST(Lint, AnAllowIsNotIdleBecauseItsRuleIsIgnoredToo) {
  const std::string scene =
      floor_with("phases: {a: }, roads: [bow, {to: bow, when: false, allow: dead-road}]");
  EXPECT_THAT(Linted(scene, {.ignore = {"dead-road"}}).rules(), IsEmpty());
}

TEST(Lint, ASceneWithoutATicketHasOnlyMisspeltAllowsReported) {
  const Linted linted("allow: [softlock, sofltock]\nendless: true\nstages: {a: {phases: {b: }}}");
  EXPECT_THAT(linted.rules(), ElementsAre("no-ticket", "unused-allow"));
}

TEST(Lint, ASpentBudgetIsOwnedUpToAndFindsNothingFalse) {
  const std::string scene = floor_with(
      "allow: may-strand, phases: {a: {on_loop: paces += 2}}, "
      "roads: [{to: bow, when: paces == 301}, {to: bow, when: paces >= 600}]",
      "paces: 0");
  const Linted starved(scene, {.budget = 2000});
  EXPECT_TRUE(starved.result.partly_analysed);
  EXPECT_THAT(starved.result.partial_reason, HasSubstr("budget on the values of `paces`"));
  EXPECT_THAT(starved.rules(), IsEmpty());

  const Linted whole(scene);
  EXPECT_FALSE(whole.result.partly_analysed);
  EXPECT_THAT(whole.rules(), ElementsAre("unused-allow", "dead-road"));
}

TEST(Lint, IndependentInputsAddUpAndDoNotMultiply) {
  std::string vars = "jammed: false";
  std::string roads;
  for (int i = 0; i < 40; ++i) {
    vars += fmt::format(", key{0}: {{start: false, input: true}}, hold{0}: trigger", i);
    roads += fmt::format("{{to: bow, when: key{0} and hold{0} and not jammed}}, ", i);
  }
  const Linted linted(floor_with(
      "phases: {a: {on_loop: {chance: 1%, do: jammed = true}}}, roads: [" + roads + "]", vars));
  EXPECT_THAT(linted.rules(), ElementsAre("softlock"));
  EXPECT_FALSE(linted.result.partly_analysed);
}

TEST(Lint, ACircleIsFoundAmongManyInputs) {
  const auto emotes = [](std::string_view guard, std::string_view top_speed) {
    std::string vars;
    std::string roads;
    std::string phases;
    for (int i = 0; i < 20; ++i) {
      vars += fmt::format("key{}: {{start: false, input: true}}, ", i);
      roads += fmt::format("{{to: emote{0}, when: key{0} {1}, immediate: true}}, ", i, guard);
      phases +=
          fmt::format("emote{0}: {{roads: {{to: walk, when: not key{0}, immediate: true}}}}, ", i);
    }
    return floor_with(
        fmt::format("ignitions: walk, roads: {{to: bow, when: current_speed == 1}}, from_any: "
                    "[{}], phases: {{{}"
                    "walk: {{roads: {{to: run, when: current_speed > 0.4, immediate: true}}}}, "
                    "run: {{roads: {{to: walk, when: current_speed < {}, immediate: true}}}}}}",
                    roads, phases, top_speed),
        vars);
  };
  const std::string_view from_walk = "and current_phase == 'walk'";
  EXPECT_THAT(Linted(emotes(from_walk, "0.6")).text(), HasSubstr("`walk` -> `run` -> `walk`"));
  const Linted sound(emotes(from_walk, "0.3"));
  EXPECT_THAT(sound.rules(), IsEmpty());
  EXPECT_FALSE(sound.result.partly_analysed);
  // Two keys held at once take the bus back and forth between their emotes.
  EXPECT_THAT(Linted(emotes("", "0.3")).rules(), testing::Contains("instant-cycle"));
}

TEST(Lint, ASoftlockIsFoundAmongManyEffectsOfInputs) {
  std::string vars = "jammed: false";
  std::string effects;
  for (int i = 0; i < 20; ++i) {
    vars += fmt::format(", hit{}: {{start: false, input: true}}", i);
    effects += fmt::format("{{when: hit{}, do: integrity -= 0.1}}, ", i);
  }
  const Linted linted(floor_with("phases: {a: {on_loop: {chance: 10%, do: jammed = true}}}, "
                                 "roads: {to: bow, when: cell_loops > 2 and not jammed}, "
                                 "on_loop: [" +
                                     effects + "]",
                                 vars),
                      {.budget = 200'000});
  EXPECT_THAT(linted.rules(), ElementsAre("softlock"));
}

TEST(Lint, TheWayIntoASoftlockIsShortThoughACountRunsOn) {
  const Linted linted(floor_with("phases: {a: {on_loop: n += 1}}, "
                                 "roads: {to: bow, when: n * 2 < 7 and current_speed > 0.5}",
                                 "n: 0"),
                      {.budget = 50'000});
  EXPECT_THAT(linted.text(), HasSubstr("phase `a` plays 3 loops\n"));
}

TEST(Lint, AStrandSaysWhatMakesAWeightZero) {
  const Linted linted(
      "tickets: {start: {roads: {to: floor, weight: current_speed}}}\n"
      "stages: {floor: {phases: {a: }, roads: bow}}\ndepots: {bow: }");
  EXPECT_THAT(linted.text(), HasSubstr("its `weight` is 0, as `current_speed` is 0\n"));
}

TEST(Lint, AddingToAnInputDoesNotMakeTheAnalysisPartial) {
  const Linted linted(
      floor_with("on_update: [current_speed += 0.3, integrity -= 4], phases: {a: }, "
                 "roads: [{to: bow, when: integrity > 6}, {to: bow, when: current_speed >= 0.3}]"));
  EXPECT_FALSE(linted.result.partly_analysed);
  EXPECT_THAT(linted.rules(), IsEmpty());
}

TEST(Lint, ADeadRoadNamesThePartThatNeverHolds) {
  const Linted linted(floor_with(
      "phases: {a: {on_loop: n += 1}}, roads: [bow, {to: bow, when: [cell_loops > 0, n > 3]}]",
      "n: {min: 0, max: 3}"));
  EXPECT_THAT(linted.text(), HasSubstr("`n > 3` never holds, as `n` is at most 3\n"));
}

TEST(Lint, ADeadRoadSaysThatIntegrityHasATop) {
  const Linted linted(
      floor_with("phases: {a: }, roads: [bow, {to: bow, when: integrity > integrity_max}]"));
  EXPECT_THAT(linted.text(), HasSubstr("as `integrity` never passes `integrity_max`\n"));
}

TEST(Lint, ADeadRoadOffersInputForAVariableThatNothingWrites) {
  const Linted linted(floor_with("phases: {a: }, roads: [{to: bow, when: go}]", "go: false"));
  EXPECT_THAT(linted.text(), HasSubstr("`go: {start: false, input: true}`"));
}

TEST(Lint, ADeadRoadBlamesOnlyTheRivalsThatMatter) {
  const Linted linted(
      floor_with("phases: {a: }, roads: [{to: bow, name: other, when: c, priority: 3}, "
                 "{to: bow, name: both, when: a and b, priority: 2}, "
                 "{to: bow, name: one, when: a and not b, priority: 1}, {to: bow, when: a}]",
                 "a: trigger, b: trigger, c: trigger"));
  EXPECT_THAT(linted.text(), HasSubstr("`both` comes first when `a and b`\nthe road `one`"));
  EXPECT_THAT(linted.text(), Not(HasSubstr("`other`")));
}

TEST(Lint, ASoftlockShowsTheLatchFall) {
  const Linted linted(
      floor_with("phases: {a: {on_loop: {when: cell_loops == 3, do: stuck = true}}}, "
                 "roads: [{to: bow, when: current_speed > 0.5 and not stuck}]",
                 "stuck: false"));
  EXPECT_THAT(linted.text(), HasSubstr("2. phase `a` plays 3 loops\n  3. `stuck` becomes true\n"));
  EXPECT_THAT(linted.text(), HasSubstr("it needs `not stuck`, but `stuck` is true"));
}

TEST(Lint, StaleTriggerIsOffUntilEnabled) {
  const std::string_view scene = RuleText(rule_named("stale-trigger")).bad_example;
  EXPECT_THAT(Linted(scene).rules(), IsEmpty());
  EXPECT_THAT(Linted(scene, {.enable = {"stale-trigger"}}).text(),
              HasSubstr("`jump` can be set during phase `leap`, which ignores it"));
}

TEST(Lint, ALateReadIsFoundAmongManyRemoteInputs) {
  std::string vars = "local: trigger";
  std::string remote;
  std::string roads;
  for (int i = 0; i < 20; ++i) {
    vars += fmt::format(", key{}: trigger", i);
    remote += fmt::format("key{}, ", i);
    roads += fmt::format("{{to: a, when: key{}}}, ", i);
  }
  const Linted linted(fmt::format("remote: [{}]\n", remote) +
                      floor_with("roads: {to: bow, when: cell_loops > 60 and local}, "
                                 "phases: {a: {roads: [" +
                                     roads + "]}}",
                                 vars));
  EXPECT_THAT(linted.text(), HasSubstr("another player's copy reads `local` here"));
}

TEST(Lint, AnAllowedReadLeavesTheNextToBeReported) {
  const Linted linted("remote: current_speed\n" +
                      floor_with("phases: {a: }, roads: [{to: bow, when: go, allow: not-remote},\n"
                                 "  {to: bow, when: not go}]",
                                 "go: {start: false, input: true}"));
  ASSERT_THAT(linted.rules(), ElementsAre("not-remote"));
  EXPECT_EQ(linted.result.findings.front().span.start().line, 6);
}

/// As the reader of controllers would give it.
std::vector<Diagnostic> lint_as_layer(std::vector<Document>& documents) {
  static constexpr Origin kLayer = {.has_only_phases = true,
                                    .is_scripted = true,
                                    .stage = "layer",
                                    .phase = "state",
                                    .road = "transition"};
  Scene& scene = documents.front().scene;
  scene.origin = &kLayer;
  for (Variable& variable : scene.variables) variable.is_made_up = variable.name == "(never)";
  for (Phase& phase : scene.phases) phase.is_made_up = phase.name == "(Exit)";
  return lint(documents.front()).findings;
}

TEST(LintUnity, WarnsInUnitysWordsAndBlamesNothingMadeUp) {
  std::vector<Document> layer = load_scenes("Base.yaml", R"(
endless: true
vars: {(never): trigger, Jump: trigger}
tickets: {start: {roads: layer}}
stages:
  layer:
    ignitions: Idle
    from_any:
      - {to: Idle, when: '`(never)`', immediate: true, self: true, transition: 1, priority: 1}
      - {to: Leap, when: '`(never)`', immediate: true, self: true, transition: 1}
    phases:
      Idle: {roads: [{to: Leap, when: Jump}]}
      Leap: {roads: Idle}
      (Exit): {roads: Wave}
      Wave:
)");
  const std::vector<Diagnostic> findings = lint_as_layer(layer);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].severity, Severity::warning);
  EXPECT_EQ(findings[0].message, "no chain of transitions leads to state `Wave` in layer `Base`");
}

TEST(LintUnity, ALayerWithoutTransitionsIsPlayedByScripts) {
  std::vector<Document> layer =
      load_scenes("Base.yaml", floor_with("ignitions: a, phases: {a: , b: }", "unused: 0"));
  EXPECT_THAT(lint_as_layer(layer), IsEmpty());
}

TEST(Lint, NestedActorNumbersTakeNoTimeToAnalyse) {
  std::string number = "1";
  for (int i = 0; i < 30; ++i) number.insert(0, "count(actors[").append("].type == 'player')");
  const Linted linted(floor_with(
      "requires: player, phases: {a: }, roads: [bow, {to: bow, when: \"" + number + " > 5\"}]"));
  EXPECT_THAT(linted.rules(), ElementsAre("dead-road"));
}

TEST(Lint, ALongChainNeedsNoDeepStack) {
  constexpr int kPhases = 5000;
  std::string phases;
  for (int i = 0; i < kPhases; ++i) phases += fmt::format("p{}: {{roads: p{}}}, ", i, i + 1);
  const Linted linted(
      floor_with(fmt::format("ignitions: p0, phases: {{{0}p{1}: , stray: }}, roads: {{to: bow, "
                             "when: current_phase == 'p{1}'}}",
                             phases, kPhases)));
  EXPECT_THAT(linted.rules(), ElementsAre("unreachable-phase"));
  EXPECT_FALSE(linted.result.partly_analysed);
}

}  // namespace
}  // namespace animbus
