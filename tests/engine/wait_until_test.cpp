#include "logged_run.h"

namespace animbus::test {
namespace {

std::string timeline(const std::string& actions) { return "max_time: 4, timeline: " + actions; }

TEST(WaitUntil, EndsAsTheBusGetsThereAndMakesItLookAgain) {
  const LoggedRun run =
      Sketch{.phases = "a: {roads: b}, b: {roads: {to: c, when: go, immediate: true}}, c: ",
             .scenario = timeline("[{wait_until: at('s/b')}, {do: [fire go, x = time]}]")}
          .run();
  EXPECT_EQ(run.entries, "a@0 b@1 c@1");
  EXPECT_EQ(run["x"], 1);
}

TEST(WaitUntil, MayEndAsItStarts) {
  const LoggedRun run = Sketch{.phases = "a: {on_enter: y = x}",
                               .scenario = timeline("[{wait_until: not on}, {do: x = 5}]")}
                            .run();
  EXPECT_EQ(run["y"], 5);
}

TEST(WaitUntil, MissesAStateThatLastsNoTime) {
  const LoggedRun run = Sketch{.phases = "a: {roads: b}, b: {roads: {to: c, immediate: true}}, c: ",
                               .scenario = timeline("[{wait_until: at('s/b')}, {do: x = 1}]")}
                            .run();
  EXPECT_EQ(run["x"], 0);
}

TEST(WaitUntil, BringsNoStop) {
  const LoggedRun run = Sketch{.phases = "a: {play: 3}",
                               .scenario = timeline("[{wait_until: time >= 1.5}, {do: x = time}]")}
                            .run();
  EXPECT_EQ(run["x"], 3);
}

TEST(WaitUntil, IsTestedOnceInASettling) {
  // The second branch writes after the first has been tested, so the bus looks in between.
  const LoggedRun run =
      Sketch{.phases = "a: {play: 9, on_update: y += 1}",
             .scenario = timeline(
                 "{group: [[{wait_until: on}, {do: x = y}], [{wait: 1}, {do: on = true}]]}")}
          .run();
  EXPECT_EQ(run["x"], 2);
  EXPECT_EQ(run["y"], 3);
}

TEST(WaitUntil, SeesALayerAndIsTheSameInReverse) {
  const LoggedRun run =
      Sketch{.phases = "a: {play: 9}",
             .layers = "l: {ignitions: p, phases: {p: {play: 1.5, roads: q}, q: {play: 9}}}",
             .scenario =
                 timeline("{reverse: [{do: x = time}, {wait: 0.25}, {wait_until: at('l/q')}]}")}
          .run();
  EXPECT_EQ(run["x"], 1.75);
}

TEST(WaitUntil, SpinsIfItAndTheBusAnswerEachOtherForEver) {
  const LoggedRun run =
      Sketch{
          .phases = "a: {on_update: on = true}",
          .scenario = timeline("{repeat: forever, action: [{wait_until: on}, {do: on = false}]}")}
          .run();
  EXPECT_EQ(run.end.ending, Ending::timeline_spin);
  EXPECT_EQ(run["time"], 0);
}

TEST(WaitUntil, AFaultInItsConditionEndsTheRun) {
  const LoggedRun run =
      Sketch{.phases = "a: ", .scenario = timeline("{wait_until: 1 / x > 0}")}.run();
  EXPECT_EQ(run.end.ending, Ending::division_by_zero);
}

}  // namespace
}  // namespace animbus::test
