#include <gmock/gmock.h>

#include <map>

#include "run/figures/premises.h"
#include "run/sim/runner.h"
#include "run/sim/simulate.h"
#include "run/sim/trace.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

Study played_study(Scene scene, bool has_player = true) {
  scene.scenarios.front().random_player = has_player;
  const auto shared = std::make_shared<const Scene>(std::move(scene));
  return {.scene = shared, .scenario = {shared, shared->scenarios.data()}};
}

std::string scene_text(const std::string& vars, const std::string& phase,
                       const std::string& rest = "") {
  return "endless: true\nvars: {" + vars +
         "}\ntickets: {t: {roads: s}}\nstages: {s: {ignitions: a, phases: {a: {" + phase +
         "}, b: {roads: a}}}}\n" + rest;
}

std::map<std::string, std::string> inputs_of(const std::string& yaml) {
  const Premises premises = premises_of(played_study(test::scene_from(yaml)));
  std::map<std::string, std::string> inputs;
  for (const auto& input : premises.player->inputs)
    inputs[input.first] = replace_all(input.second.dump(), " ", "");
  return inputs;
}

std::string values_of_x(const std::string& declaration, const std::string& phase,
                        const std::string& rest = "") {
  return inputs_of(scene_text("limit: 40, x: {input: true, " + declaration + "}", phase, rest))
      .at("x");
}

std::string road_when(const std::string& condition) {
  return "roads: {to: b, when: \"" + condition + "\"}";
}

TEST(FreeInputs, HaveOneValueForEachStretchThatConditionsTellApart) {
  EXPECT_EQ(values_of_x("start: 0", road_when("x > 0.1 or x >= 0.5")), "[0,0.2,1]");
  EXPECT_EQ(values_of_x("start: 0", road_when("x > 0.1 or x < 0.1")), "[0,0.1,1]");
  EXPECT_EQ(values_of_x("start: 0", road_when("x < -2.5")), "[-3,0]");
  EXPECT_EQ(values_of_x("whole: true", road_when("x == 7 or x == 8")), "[0,7,8,9]");
  EXPECT_EQ(values_of_x("min: 0, max: 0.5", road_when("x > 0.25 or x > 3")), "[0,0.3]");
}

TEST(FreeInputs, FollowTheScenariosOwnSettingsAndNoOthers) {
  const std::string road = road_when("x > limit");
  EXPECT_EQ(values_of_x("start: 0", road), "[0,41]");
  EXPECT_EQ(values_of_x("start: 0", road, "scenarios: {p: {set: {limit: 7}}}"), "[0,8]");
  EXPECT_EQ(values_of_x("start: 0", road, "scenarios: {p: {}, q: {set: {limit: 7}}}"), "[0,41]");
  EXPECT_EQ(values_of_x("start: 0", road, "promises: {p: {never: x == 3}}"), "[0,41]");
}

TEST(FreeInputs, SpreadOverWhatIsReadExactly) {
  EXPECT_EQ(values_of_x("start: 1", "speed: x"), "[0.5,1,2]");
  EXPECT_EQ(values_of_x("start: 10, min: 10", "speed: x"), "[10,10.5,11,12]");
  EXPECT_EQ(values_of_x("min: 0, max: 2", "speed: x"), "[0,0.5,1,1.5,2]");
  EXPECT_EQ(values_of_x("start: 0", "length: \"clamp(x, 3, 6)\""), "[0,3,6]");
  EXPECT_EQ(values_of_x("whole: true", "on_loop: limit += 1, " + road_when("x > limit")),
            "[0,1,2,39,40,41]");
}

TEST(FreeInputs, SpreadOverTheWidestRangeWithoutOverflow) {
  EXPECT_EQ(values_of_x("min: -9e11, max: 9e11", "speed: x"),
            "[-900000000000,-450000000000,0,450000000000,900000000000]");
}

TEST(FreeInputs, AreThoseThatAreReadAndThatNothingElseDrives) {
  const std::string yaml = scene_text(
      "fired: trigger, cleared: trigger, unread: trigger, own: false, timed: trigger, "
      "held: {start: false, input: true}, looped: {input: true}, spent: {input: true}",
      "on_loop: [fire fired, cleared = false, spent += 1], " +
          road_when("fired or cleared or own or timed or held or looped > 1 or spent > 1 or "
                    "current_speed > 0.5 or integrity < 3"),
      "scenarios: {p: {set: {held: true}, each_loop: looped += 1, timeline: {do: fire timed}}}");
  EXPECT_THAT(inputs_of(yaml), ElementsAre(Pair("cleared", "[true]"),
                                           Pair("current_speed", "[0,1]"), Pair("spent", "[0,2]")));
}

TEST(FreeInputs, IncludeWhatAnotherScenarioDrivesWhileItRuns) {
  const std::string yaml =
      scene_text("pressed: false, lean: 0, level: 0, score: 0",
                 "on_loop: [pressed = false, score += 1], " +
                     road_when("pressed or lean > 2 or level > 1 or score > 9 or integrity < 3"),
                 "scenarios: {p: {}, q: {set: {level: 2}, timeline: {to: {lean: 5}, over: 1}, "
                 "each_loop: [pressed = true, score += 5, integrity -= 1]}}");
  EXPECT_THAT(inputs_of(yaml), ElementsAre(Pair("lean", "[0,3]"), Pair("pressed", "[false,true]")));
}

TEST(Premises, NameTheInputsOnlyIfNothingDrivesTheScene) {
  const auto undriven = [](const std::string& phase, const std::string& scenario) {
    const std::string yaml = scene_text("go: trigger, far: {input: true}, own: 0", phase,
                                        "scenarios: {p: {" + scenario + "}}");
    return premises_of(played_study(test::scene_from(yaml), false)).undriven;
  };
  const std::string road = road_when("go and far > own");
  EXPECT_THAT(undriven(road, ""), ElementsAre("go", "far"));
  EXPECT_THAT(undriven(road, "set: {own: 1}"), ElementsAre("go", "far"));
  EXPECT_THAT(undriven(road, "set: {far: 1}"), IsEmpty());
  EXPECT_THAT(undriven(road, "each_loop: fire go"), IsEmpty());
  EXPECT_THAT(undriven(road_when("own > 1"), ""), IsEmpty());
}

double part_reaching(const std::string& yaml, const std::string& key) {
  const Study study = played_study(test::scene_from(yaml));
  const Tally tally = simulate(study.compile(), {.end = 200});
  const std::vector<Phase>& phases = study.scene->phases;
  const auto id = std::ranges::find(phases, key, &Phase::key) - phases.begin();
  return static_cast<double>(tally.phases.at(id).reached) / 200;
}

TEST(RandomPlayer, MeetsALongConjunctionAmongManyInputs) {
  std::string vars = "go: trigger";
  std::string when = "go";
  for (int i = 0; i < 60; ++i) {
    const std::string name = "v" + std::to_string(i);
    vars += ", " + name + ": {input: true, whole: true}";
    when += " and " + name + " == " + std::to_string(i);
  }
  EXPECT_EQ(part_reaching(scene_text(vars, road_when(when)), "s/b"), 1);
}

TEST(RandomPlayer, SometimesHoldsStillForLong) {
  const std::string yaml = scene_text(
      "go: trigger", "roads: [{to: a, when: go, immediate: true}, {to: b, exit_time: 10}]");
  EXPECT_GT(part_reaching(yaml, "s/b"), 0.5);
}

TEST(RandomPlayer, DrivesLayersActorsAndTheFirstChoice) {
  const std::string yaml = R"(
endless: true
vars: {late: {start: false, input: true}, n: {input: true, whole: true}}
actor_vars: {armed: {start: false, input: true}}
tickets: {t: {roads: [{to: other, when: late, priority: 1}, s]}}
stages:
  s: {ignitions: a, phases: {a: {roads: {to: b, when: any(actor.armed)}}, b: }}
  other: {phases: {a: }}
layers: {l: {ignitions: a, phases: {a: {roads: {to: b, when: n == 12}}, b: }}}
)";
  EXPECT_NEAR(part_reaching(yaml, "other/a"), 0.5, 0.15);
  EXPECT_EQ(part_reaching(yaml, "other/a") + part_reaching(yaml, "s/b"), 1);
  EXPECT_EQ(part_reaching(yaml, "l/b"), 1);
}

Scene generated(std::uint64_t seed, bool watches = false) {
  return test::scene_from(test::random_scene(seed, {.promises = watches,
                                                    .fades = seed % 4 >= 2,
                                                    .layers = seed % 4 == 3,
                                                    .reacts = seed % 5 == 1,
                                                    .measures = watches}));
}

TEST(RandomPlayer, RunsAlikeOnEveryPathAndWhateverWatches) {
  for (std::uint64_t seed = 0; seed < test::seed_count(80); ++seed) {
    const Program program = played_study(generated(seed)).compile();
    Runner stepper(program, seed);
    for (std::uint64_t run = 0; run < 300; ++run) stepper.run(run);
    Tally parts = simulate(program, {.seed = seed, .first = 77, .end = 300, .jobs = 3});
    parts.add(simulate(program, {.seed = seed, .end = 77}));
    ASSERT_TRUE(parts == stepper.tally()) << seed;
    const Tally watched =
        simulate(played_study(generated(seed, true)).compile(), {.seed = seed, .end = 300});
    ASSERT_EQ(watched.roads, parts.roads) << seed;
  }
}

TEST(RandomPlayer, WritesOnlyItsInputsAndOnlyTheirValues) {
  std::size_t writes = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(80); ++seed) {
    const Study study = played_study(generated(seed));
    const Json inputs = premises_of(study).player->inputs;
    trace_run(study.compile(), seed, 0, [&](const TraceEvent& event) {
      const Json fields = event.fields;
      if (event.kind != TraceEvent::Kind::write || fields.at("by").as_string() != "random_player")
        return;
      const auto values = transformed(inputs.at(event.subject).as_array(),
                                      [](const Json& value) { return value.dump(); });
      EXPECT_THAT(values, testing::Contains(fields.at("to").dump())) << seed;
      ++writes;
    });
  }
  EXPECT_GT(writes, 0U);
}

}  // namespace
}  // namespace animbus
