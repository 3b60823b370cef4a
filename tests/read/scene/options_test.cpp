#include "base/failure.h"
#include "model/print.h"
#include "read/scene/loading.h"

namespace animbus::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Document flagged(const ScenarioFlags& flags) {
  const std::string yaml = with_road_key("") + R"(
scenarios:
  a: {actors: cat, max_time: 9, set: {x: 1}, each_loop: x += 1, expect: arrived == 1}
  b:
)";
  return std::move(load_scenes("t", yaml, {.flags = flags}).at(0));
}

TEST(Flags, ReplaceOrAppendInEveryScenario) {
  const Document document = flagged({.actors = "dog, npc",
                                     .max_loops = "1e3",
                                     .set = {"x = -2", "is-open=yes", "rc_active=true"},
                                     .each_loop = {"fire go", "{chance: 50%, do: x = 0}"},
                                     .expect = {"loops.max < 5"}});
  ASSERT_THAT(summary(spelt_out(document.flag_errors)), IsEmpty());
  const Scenario& first = document.scene.scenarios.at(0);
  EXPECT_EQ(cast_text(document.scene, first.cast), "dog, npc");
  EXPECT_EQ(first.max_loops, 1000);
  EXPECT_EQ(first.max_time, 9 * kOne);
  ASSERT_EQ(first.set.size(), 4);
  EXPECT_EQ(first.set[1].value, -2 * kOne);
  EXPECT_EQ(first.set[2].value, kOne);
  EXPECT_EQ(first.each_loop.at(2).kind, Effect::Kind::branch);
  EXPECT_EQ(first.expect.at(1).text, "loops.max < 5");
  EXPECT_EQ(document.scene.scenarios.at(1).set.size(), 3);
}

TEST(Flags, ErrorsStandInSourcesNamedAfterThem) {
  const Document document = flagged({.actors = "a,",
                                     .max_time = "soon",
                                     .set = {"x", "y=1", "x=true"},
                                     .each_loop = {"", "[x = 1"},
                                     .expect = {"arived > 0"}});
  EXPECT_TRUE(document.loads);
  std::vector<std::string> errors;
  errors.reserve(document.flag_errors.size());
  for (const Diagnostic& error : document.flag_errors) {
    errors.push_back(error.span.place() + " " + error.rule);
  }
  EXPECT_THAT(errors, ElementsAre("--actors:1:3 bad-value", "--max-time:1:1 bad-value",
                                  "--set:1:1 syntax", "--set:1:1 unknown-name",
                                  "--set:1:3 type-mismatch", "--each-loop:1:1 bad-value",
                                  "--each-loop:1:1 syntax", "--expect:1:1 unknown-name"));
}

TEST(Flags, AFileOfScenariosReplacesTheScenes) {
  const auto file = [](const char* text) { return std::make_shared<const Source>("other", text); };
  const Document good =
      flagged({.scenarios = file("scene: x\nscenarios: {c: {ticket: t}}"), .set = {"x=1"}});
  ASSERT_EQ(good.scene.scenarios.size(), 1);
  EXPECT_EQ(good.scene.scenarios[0].name, "c");
  EXPECT_EQ(good.scene.scenarios[0].set.size(), 1);
  const Document bad = flagged({.scenarios = file("scenarios: {c: {set: {y: 1}}}")});
  EXPECT_EQ(bad.flag_errors.at(0).span.place(), "other:1:23");
  EXPECT_THROW(read_scenarios_file("/dev/null"), Failure);
}

std::size_t scenes_found(const std::string& text) {
  return load_scenes("t", text, {.skip_other_yaml = true}).size();
}

TEST(OtherYaml, IsPassedOver) {
  for (const char* text : {
           "name: CI\non: push\njobs: {test: {steps: [{run: animbus lint .}]}}",
           "stages: [build, test]\nvariables: {A: 1}\nbuild: {script: make}",
           "stages: {train: {cmd: make, deps: [a]}}\nvars: [params.yaml]",
           "version: 0.2\nphases: {build: {commands: [make]}}",
           "{{- if .Values.on }}\nstages:\n  - {{ .name }}: [\n{{- end }}",
           "tickets: {BUG-1: {title: slow}}",
           "scene: [{name: evening, entities: {}}]",
           "scenarios: {fast: {set: {current_speed: 1}}}",
           "format: 1\ndescription: shared\nscenarios: {fast: }",
           "Value: !Ref Thing\n",
           "name: caf\xe9",
           "[1, 2]",
           "",
       }) {
    EXPECT_EQ(scenes_found(text), 0) << text;
  }
  EXPECT_EQ(scenes_found(std::string(200, '[') + std::string(200, ']')), 0);
}

TEST(OtherYaml, IsNotAFaultyScene) {
  for (const char* text : {
           "tikets: {t: {roads: d}}\ndepots: {d: }",
           "stages: {s: {phses: {p: }}}",
           "STAGES: {s: {PHASES: {p: }}}\nauthor: me\nlicence: none",
           "tickets: [t]\ndepots: [d]",
           "depots: {d: }",
           "scene: draft",
           "tickets:\n\tt: {roads: d}",
           "{\"tickets\": {\"t\": {\"roads\": \"d\"}",
           "scene: caf\xe9\nstages:",
           "```\ntickets:\ndepots:\n```",
           "- tickets: {t: {roads: d}}",
           "version https://git-lfs.github.com/spec/v1\n",
       }) {
    EXPECT_EQ(scenes_found(text), 1) << text;
  }
}

}  // namespace
}  // namespace animbus::test
