#include "logged_run.h"

namespace animbus::test {
namespace {

/// A layer that goes from `NAME0` to `NAME1` as soon as the condition holds.
std::string follower(const std::string& name, const std::string& when) {
  return name + ": {ignitions: " + name + "0, phases: {" + name +
         "0: {play: 9, roads: {to: " + name + "1, immediate: true, when: \"" + when + "\"}}, " +
         name + "1: {play: 9}}}, ";
}

TEST(Layers, StartAfterTheBusAndRunAStagesHooks) {
  const LoggedRun run = Sketch{.phases = "a: {play: 9, on_enter: x = 1}",
                               .layers =
                                   "l: {on_enter: x = x * 10 + 2, on_loop: y += 1, phases: {p: "
                                   "{on_enter: x = x * 10 + 3}}},"
                                   "m: {on_enter: x = x * 10 + 4, phases: {q: {play: 9}}}"}
                            .run();
  EXPECT_EQ(run.entries, "a@0 p@0 q@0");
  EXPECT_EQ(run["x"], 1234);
  EXPECT_EQ(run["y"], 4);
}

TEST(Layers, ShareNoNameWithACell) {
  EXPECT_THROW((Sketch{.phases = "a: {}", .layers = "d: {phases: {p: {}}}"}.run()),
               std::runtime_error);
}

TEST(Layers, AskWhereAnyMachineIs) {
  const Sketch sketch{.phases =
                          "a: {roads: b}, b: {play: 9, roads: {to: c, when: at('l/l1'), immediate: "
                          "true}}, c: {play: 9}",
                      .layers = follower("l", "at('s/b') and at('s') and at('l') and at('l/l0')")};
  EXPECT_EQ(sketch.run().entries, "a@0 l0@0 b@1 l1@1 c@1");
  EXPECT_THROW((Sketch{.phases = "a: {}", .layers = follower("l", "at('l/a')")}.run()),
               std::runtime_error);
}

TEST(Layers, HaveTheirOwnPlaceCountsAndClocks) {
  const LoggedRun run = Sketch{.phases = "a: {play: 8}",
                               .layers =
                                   "l: {phases: {p: {on_loop: ['x = cell_loops + 10 * phase_loops "
                                   "+ 100 * phase_time + 1000 * progress',"
                                   " \"on = current_cell == 'l' and current_phase == 'p'\"]}}}",
                               .scenario = at_time("2", "y = phase_loops + progress")}
                            .run();
  EXPECT_EQ(run["x"], 1444);
  EXPECT_EQ(run["on"], 1);
  EXPECT_EQ(run["y"], 0.25);
}

TEST(Layers, LeaveTheLoopsOfTheRunAndTheQueuesToTheBus) {
  const LoggedRun run =
      Sketch{
          .phases = "a: {play: 2}",
          .layers = "l: {phases: {p: {play: 0.5, on_enter: join npc, on_loop: y += actor_count}}}",
          .scenario = "max_loops: 2, each_loop: x += 1"}
          .run();
  EXPECT_EQ(run["time"], 4);
  EXPECT_EQ(run["total_loops"], 2);
  EXPECT_EQ(run["x"], 2);
  EXPECT_EQ(run["y"], 3 * 1 + 4 * 2);
}

TEST(Layers, NeitherTryTheScenesFromAnyNorCountTowardsTheLimitOnRoads) {
  const LoggedRun run = Sketch{.phases = "a: {play: 9}",
                               .layers = "l: {phases: {p: {play: 0.0005, roads: p}}}",
                               .scenario = "max_time: 20",
                               .more = "from_any: d"}
                            .run();
  EXPECT_EQ(run.end.ending, Ending::depot);
  EXPECT_EQ(run["time"], 9);
}

TEST(Layers, TestAlwaysAsTheBusSeesIt) {
  Sketch sketch{.phases = "a: {roads: {to: a, transition: 9, do: x = 1}}",
                .layers = "l: {phases: {p: {play: 0.25}}}",
                .more = "always: x == 0"};
  EXPECT_EQ(sketch.run().end.ending, Ending::always_broken);
  sketch.more = "always: phase_loops < 2";
  EXPECT_EQ(sketch.run().end.ending, Ending::max_time);
}

TEST(Layers, SpinTogether) {
  const Sketch sketch{.phases = "a: {roads: {to: a, when: on, immediate: true, do: on = false}}",
                      .layers =
                          "l: {phases: {p: {roads: {to: p, when: not on, immediate: true, do: [on "
                          "= true, x += 1]}}}}"};
  const LoggedRun run = sketch.run();
  EXPECT_EQ(run.end.ending, Ending::spin);
  EXPECT_NEAR(run["x"], 250, 1);
}

TEST(Layers, MakeTheBusLookAtTheirStopsAndAfterTheirTurns) {
  Sketch sketch{.phases = "a: {play: 9, on_update: x += 1}", .scenario = "max_time: 2.5"};
  EXPECT_EQ(sketch.run()["x"], 1);
  sketch.layers = "l: {phases: {p: {}}}";
  EXPECT_EQ(sketch.run()["x"], 6);
}

TEST(Layers, TheFirstThatIsDueTakesAWholeTurn) {
  const Sketch sketch{.phases = "a: {roads: b}, b: {roads: {to: c, immediate: true}}, c: {play: 9}",
                      .layers = follower("k", "at('l/l1')") + follower("l", "at('s/c')") +
                                follower("m", "at('s/c')") + follower("n", "at('s/b')")};
  EXPECT_EQ(sketch.run().entries, "a@0 k0@0 l0@0 m0@0 n0@0 b@1 c@1 l1@1 k1@1 m1@1");
}

TEST(Layers, ALookThatFindsNothingMakesNoOtherDue) {
  const Sketch sketch{
      .phases = "a: {play: 3, roads: {to: b, when: on, immediate: true}}, b: {play: 9}",
      .layers = "l: {phases: {p: {play: 9, on_update: on = x > 0}}}",
      .scenario = at_time("1", "x = 1")};
  EXPECT_EQ(sketch.run().entries, "a@0 p@0 b@3");
}

TEST(Layers, AreDueAtMaxTimeOnlyThroughALoopThatEndsThen) {
  Sketch sketch{.phases = "a: {play: 9, roads: {to: b, when: go, immediate: true}}, b: {}",
                .layers = "l: {phases: {p: {play: 3}}}",
                .scenario = at_time("4", "fire go")};
  EXPECT_EQ(sketch.run().entries, "a@0 p@0");
  sketch.layers = "l: {phases: {p: {play: 2}}}";
  const LoggedRun run = sketch.run();
  EXPECT_EQ(run.entries, "a@0 p@0 b@4");
  EXPECT_EQ(run.end.ending, Ending::max_time);
  EXPECT_EQ(run["go"], 0);
}

TEST(Triggers, MoveSeveralLayersButEachOnce) {
  const LoggedRun run =
      Sketch{.phases = "a: {play: 9, roads: {to: a, when: go, immediate: true}}",
             .layers = follower("l", "go") + follower("m", "go") + follower("n", "go and time > 1"),
             .scenario = "max_time: 4, timeline: [{wait: 1}, {do: fire go}, {wait: 1}]"}
          .run();
  EXPECT_EQ(run.entries, "a@0 l0@0 m0@0 n0@0 a@1 l1@1 m1@1");
  EXPECT_EQ(run["go"], 0);
}

TEST(Triggers, EndAsTheBusSeesThem) {
  Sketch sketch{.phases = "a: {play: 9}",
                .stage = "roads: {to: d, when: at('l/l1'), immediate: true}",
                .layers = follower("l", "go"),
                .scenario = at_time("1", "fire go")};
  EXPECT_EQ(sketch.run()["go"], 1);
  sketch.stage = "roads: {to: d, when: go, immediate: true}";
  EXPECT_EQ(sketch.run()["go"], 0);
}

TEST(Triggers, AreUnusedAgainOnceWritten) {
  const LoggedRun run =
      Sketch{.phases = "a: {play: 9, roads: {to: a, when: go, immediate: true, do: x += 1}}",
             .layers =
                 "l: {ignitions: p, phases: {p: {play: 9, roads: {to: q, when: go, immediate: "
                 "true}}, q: {play: 9, on_enter: fire go}}}",
             .scenario = at_time("1", "fire go")}
          .run();
  EXPECT_EQ(run["x"], 2);
}

TEST(Triggers, AreClearedBeforePromisesAreTested) {
  const LoggedRun run = Sketch{.phases = "a: {play: 9}",
                               .layers = follower("l", "go"),
                               .scenario = at_time("1", "fire go"),
                               .more = "promises: {p: {never: go}}"}
                            .run();
  EXPECT_EQ(run["p (flag)"], 0);
}

}  // namespace
}  // namespace animbus::test
