#include "logged_run.h"

namespace animbus::test {
namespace {

using testing::Contains;

LoggedRun run_phases(const std::string& phases, const std::string& scenario = "max_time: 4") {
  return Sketch{.phases = phases, .scenario = scenario}.run();
}

TEST(PhaseTime, CountsFromEnteringAndBringsNoStop) {
  EXPECT_EQ(run_phases("a: {roads: b}, b: {roads: {to: c, when: phase_time >= 1.5, immediate: "
                       "true}}, c: {play: 9}")
                .entries,
            "a@0 b@1 c@3");
}

TEST(PhaseTime, IsZeroLikeProgressWhereThereIsNoPhase) {
  const LoggedRun run(R"(
vars: {x: 5, y: 5}
tickets: {t: {on_enter: x = phase_time + progress, roads: s}}
stages: {s: {phases: {a: }, roads: d}}
depots: {d: {on_enter: y = phase_time + progress}})");
  EXPECT_EQ(run["x"], 0);
  EXPECT_EQ(run["y"], 0);
}

TEST(Progress, IsThePartPlayedAndOneAsALoopEnds) {
  EXPECT_EQ(run_phases("a: {play: 2}", at_time("2.5", "x = progress"))["x"], 0.25);
  EXPECT_EQ(run_phases("a: {play: 3, on_loop: x = progress}")["x"], 1);
}

TEST(Progress, IsExactlyTheOffsetUntilTimePasses) {
  EXPECT_EQ(run_phases(
                "a: {roads: {to: b, offset: 0.333333}}, b: {play: 0.00001, on_enter: x = progress}",
                "max_time: 1")["x"],
            0.333333);
}

TEST(Progress, StandsStillInATransition) {
  EXPECT_EQ(run_phases("a: {roads: {to: b, exit_time: 0.25, transition: 2}}, b: {play: 9}",
                       at_time("1", "x = progress"))["x"],
            0.25);
}

TEST(Sum, GoesOverTheActorsAboard) {
  const Sketch sketch{.phases = "a: {on_enter: ['actors[2].hp = 5', x = sum(actor.hp * 2)]}",
                      .more = "actors: [p, q, r]\nactor_vars: {hp: 1}"};
  EXPECT_EQ(sketch.run()["x"], 14);
}

TEST(Builtins, AreHiddenByAVariableOfTheirName) {
  const LoggedRun run(R"(
vars: {progress: 0}
tickets: {t: {roads: s}}
stages: {s: {phases: {a: {on_loop: progress += 2}}, roads: {to: d, when: progress > 5}}}
depots: {d: })");
  EXPECT_EQ(run["progress"], 6);
}

TEST(RoadToCell, StaysInThePhasesListAndLeavesTheStage) {
  const LoggedRun run =
      Sketch{.phases = "a: {on_exit: x = 1, roads: [b, {to: d, priority: 1}]}, b: {}",
             .stage = "on_exit: x = x * 10"}
          .run();
  EXPECT_EQ(run.end.ending, Ending::depot);
  EXPECT_THAT(run.roads, Contains("s/a->d"));
  EXPECT_EQ(run["x"], 10);
  EXPECT_EQ((Sketch{.phases = "a: {roads: d}, b: {play: 9}", .stage = "from_any: b"}.run().entries),
            "a@0 b@1");
}

TEST(RoadToCell, GivesWayToAPhaseOfThatName) {
  EXPECT_EQ(run_phases("a: {roads: d}, d: {play: 9}").entries, "a@0 d@1");
}

TEST(RoadToCell, AloneIsTriedBeforeTheBusIsStranded) {
  Sketch sketch{.phases = "a: {on_loop: join npc, roads: [{to: b, priority: 1}, d]}, b: {}",
                .stage = "requires: [player]"};
  EXPECT_EQ(sketch.run().end.ending, Ending::depot);
  sketch.phases = "a: {on_loop: join npc, roads: b}, b: {}";
  EXPECT_EQ(sketch.run().end.ending, Ending::cast_no_longer_fits);
}

TEST(RoadToCell, IsRefusedInALayerAndInAStagesFromAny) {
  EXPECT_THROW((Sketch{.phases = "a: {}", .layers = "l: {phases: {p: {roads: d}}}"}.run()),
               std::runtime_error);
  EXPECT_THROW((Sketch{.phases = "a: {}", .stage = "from_any: d"}.run()), std::runtime_error);
}

TEST(Offset, ShortensTheFirstLoopAndIsClamped) {
  const auto loops = [](const std::string& offset) {
    return run_phases("a: {roads: {to: b, offset: " + offset + "}}, b: {play: 2}").loops;
  };
  EXPECT_EQ(loops("0.75"), "a@1 b@1.5 b@3.5");
  EXPECT_EQ(loops("x + 7"), "a@1 b@1 b@3");
  EXPECT_EQ(loops("x - 7"), "a@1 b@3");
}

TEST(Offset, MissesAnExitTimeAtOrBeforeIt) {
  const auto entries = [](const std::string& exit) {
    return run_phases(
               "a: {roads: {to: b, offset: 0.5}}, c: {play: 9}, b: {roads: {to: c, exit_time: " +
               exit + "}}")
        .entries;
  };
  EXPECT_EQ(entries("0.75"), "a@0 b@1 c@1.25");
  EXPECT_EQ(entries("0.5"), "a@0 b@1 c@2");
}

TEST(Offset, IsEvaluatedBeforeTriggersAreCleared) {
  EXPECT_EQ(
      run_phases(
          "a: {on_enter: fire go, roads: {to: b, when: go, offset: count(go) / 2}}, b: {play: 4}")
          .loops,
      "a@1 b@3");
}

TEST(Fade, EntersItsTargetAtOnceWhichPlaysAndLooks) {
  const LoggedRun run =
      run_phases("a: {roads: {to: b, fade: 1.5}}, b: {on_update: x += 1}", "max_time: 3.25");
  EXPECT_EQ(run.entries, "a@0 b@1");
  EXPECT_EQ(run.loops, "a@1 b@2 b@3");
  // On entering, at two loops' ends, and at the end of the fade.
  EXPECT_EQ(run["x"], 4);
}

TEST(Fade, GoesWithNoTransition) {
  EXPECT_THROW(run_phases("a: {roads: {to: a, fade: 1, transition: 1}}"), std::runtime_error);
  EXPECT_THROW(run_phases("a: {roads: {to: a, fade: 1, transition_share: 1}}"), std::runtime_error);
}

TEST(Fade, LosesWhatIsDueDuringItButIsOverAtItsEnd) {
  const auto entries = [](const std::string& fade, const std::string& road) {
    return run_phases("a: {roads: {to: b, fade: " + fade + "}}, c: {play: 9}, b: {roads: {to: c, " +
                      road + "}}")
        .entries;
  };
  EXPECT_EQ(entries("1.5", "weight: 1"), "a@0 b@1 c@3");
  EXPECT_EQ(entries("1", "weight: 1"), "a@0 b@1 c@2");
  EXPECT_EQ(entries("0.75", "exit_time: 0.5"), "a@0 b@1 c@2.5");
  EXPECT_EQ(entries("0.75", "immediate: true"), "a@0 b@1 c@1.75");
}

TEST(Fade, IsEndedByAnImmediateFromAnyRoad) {
  const Sketch sketch{.phases = "a: {roads: {to: b, fade: 9}}, b: {}, c: {roads: e}, e: {play: 9}",
                      .stage = "from_any: {to: c, when: go, immediate: true}",
                      .scenario = at_time("1.5", "fire go")};
  EXPECT_EQ(sketch.run().entries, "a@0 b@1 c@1.5 e@2.5");
}

TEST(Fade, TriesNoRoadInItsFirstInstant) {
  Sketch sketch{.phases = "a: {roads: {to: b, fade: 0.5}}, b: {on_enter: fire go}, c: {play: 9}",
                .stage = "from_any: {to: c, when: go, immediate: true}"};
  EXPECT_EQ(sketch.run().entries, "a@0 b@1 c@1.5");
  sketch.more = "frame: 0.125";
  sketch.scenario = at_time("1.1", "x = 1");
  EXPECT_EQ(sketch.run().entries, "a@0 b@1 c@1.125");
}

TEST(Fade, DoesNotSaveACastThatNoLongerFits) {
  const LoggedRun run =
      Sketch{.phases = "a: {roads: {to: b, fade: 3}}, b: {on_loop: join npc, roads: d}",
             .stage = "requires: [player]"}
          .run();
  EXPECT_EQ(run.end.ending, Ending::cast_no_longer_fits);
  EXPECT_EQ(run["time"], 2);
}

TEST(Fade, LastsAtLeastItsShareOfTheSource) {
  const auto entries = [](const std::string& keys) {
    return run_phases("a: {play: 2, roads: {to: b, " + keys +
                      "}}, b: {roads: {to: c, immediate: true}}, c: {play: 9}")
        .entries;
  };
  EXPECT_EQ(entries("fade_share: 25%"), "a@0 b@2 c@2.5");
  EXPECT_EQ(entries("fade_share: 25%, fade: 0.75"), "a@0 b@2 c@2.75");
}

/// `a` fades to `b` from 0 to 3 s. At 1 s, roads open from each of them.
std::string cut_by(const std::string& keys, const std::string& sources_keys = "priority: 0") {
  return run_phases("a: {roads: [{to: b, immediate: true, fade: 3, " + keys +
                        "}, {to: by_source, when: on, immediate: true, " + sources_keys +
                        "}]}, "
                        "b: {roads: {to: by_target, when: on, immediate: true}}, by_source: {}, "
                        "by_target: {}",
                    at_time("1", "on = true"))
      .entries;
}

TEST(Interruption, TriesTheListsThatItNamesInOrder) {
  EXPECT_EQ(cut_by("weight: 1"), "a@0 b@0 by_target@3");
  EXPECT_EQ(cut_by("interrupted_by: source", "priority: -1"), "a@0 b@0 by_source@1");
  EXPECT_EQ(cut_by("interrupted_by: target"), "a@0 b@0 by_target@1");
  EXPECT_EQ(cut_by("interrupted_by: [source, target]"), "a@0 b@0 by_source@1");
  EXPECT_EQ(cut_by("interrupted_by: [target, source]"), "a@0 b@0 by_target@1");
}

TEST(Interruption, ThatIsOrderedEndsAtItsOwnRoad) {
  const std::string keys = "interrupted_by: [source, target], ordered: true";
  EXPECT_EQ(cut_by(keys), "a@0 b@0 by_target@3");
  EXPECT_EQ(cut_by(keys, "priority: 1"), "a@0 b@0 by_source@1");
}

TEST(Interruption, GoesByTheSourcesClockAndKeepsTheSource) {
  EXPECT_EQ(
      run_phases(
          "a: {play: 2, roads: [{to: b, exit_time: 0.25, fade: 9, interrupted_by: source}, "
          "{to: c, exit_time: 0.75, fade: 9, interrupted_by: source}, {to: e, exit_time: 1.1}]}, "
          "b: {play: 7}, c: {play: 7}, e: {play: 7}")
          .entries,
      "a@0 b@0.5 c@1.5 e@2.2");
}

TEST(Interruption, AFromAnyRoadThatCutsFadesGoesByTheSourcesClock) {
  const auto entries_with = [](const std::string& keys) {
    return Sketch{.phases =
                      "a: {play: 2, roads: {to: b, exit_time: 0.25, fade: 9}}, b: {play: 7}, "
                      "c: {play: 7}",
                  .stage = "from_any: {to: c" + keys + "}"}
        .run()
        .entries;
  };
  EXPECT_EQ(entries_with(", exit_time: 0.5"), "a@0 b@0.5");
  EXPECT_EQ(entries_with(", exit_time: 0.5, cuts_fades: true"), "a@0 b@0.5 c@1");
  EXPECT_EQ(entries_with(", exit_time: 1.5, cuts_fades: true"), "a@0 b@0.5 c@3");
  EXPECT_EQ(entries_with(", cuts_fades: true"), "a@0 b@0.5 c@2");
}

TEST(FirstFrame, RunsAfterTheFrameOfAFadeAndElseOnEntering) {
  Sketch sketch{.phases = "a: {roads: {to: b, fade: 1}}, b: {on_first_frame: x = time}"};
  EXPECT_EQ(sketch.run()["x"], 1);
  sketch.more = "frame: 0.25";
  EXPECT_EQ(sketch.run()["x"], 1.25);
  sketch.scenario = at_time("1.25", "y = x");
  EXPECT_EQ(sketch.run()["y"], 1.25);
  sketch.phases = "a: {roads: b}, b: {on_enter: x = 2, on_first_frame: x = x * 10 + time}";
  EXPECT_EQ(sketch.run()["x"], 21);
}

TEST(LivePace, KeepsThePartPlayed) {
  EXPECT_EQ(run_phases("a: {play: 4, speed: 1 + x}", at_time("2", "x = 3")).loops, "a@2.5 a@3.5");
  EXPECT_EQ(run_phases("a: {length: 1 + x}", at_time("0.5", "x = 1")).loops, "a@1.5 a@3.5");
}

TEST(LivePace, ALargeExpressionCountsAsWork) {
  std::string sum = "1";
  for (int i = 0; i < 40; ++i) sum += " + x";
  EXPECT_GT(run_phases("a: {length: " + sum + "}").end.work,
            5 * run_phases("a: {length: 1 + x}").end.work);
}

TEST(LivePace, StandsAtZeroOrLess) {
  EXPECT_EQ(run_phases("a: {speed: x - 1}", at_time("2.5", "x = 2")).loops, "a@3.5");
  EXPECT_EQ(run_phases("a: {speed: x}").end.ending, Ending::max_time);
  Sketch sketch{.phases = "a: {speed: x}", .scenario = "max_loops: 3"};
  EXPECT_EQ(sketch.run().end.ending, Ending::standstill);
  sketch.layers = "l: {phases: {p: {}}}";
  EXPECT_EQ(sketch.run().end.ending, Ending::standstill);
}

}  // namespace
}  // namespace animbus::test
