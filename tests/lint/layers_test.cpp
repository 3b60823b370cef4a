// Scenes with fades, and with several machines.

#include "lint/analysis.h"
#include "linted.h"
#include "support/scenes.h"

namespace animbus {
namespace {

using test::floor_with;
using test::Linted;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Linted strictly(const std::string& scene) { return Linted(scene, {.enable = {"undecided"}}); }

/// An endless scene whose bus has one stage, `door`.
std::string door_with(std::string_view phases, std::string_view more) {
  return fmt::format(
      "endless: true\nallow: unused-var\nvars: {{button: trigger, spare: 0, a: trigger, b: "
      "trigger}}\n"
      "tickets: {{start: {{roads: door}}}}\n"
      "stages: {{door: {{ignitions: shut, phases: {{{}}}}}}}\n{}\n",
      phases, more);
}

constexpr std::string_view kDoor =
    "shut: {roads: {to: open, when: button, immediate: true}}, open: {play: 2, roads: shut}";

/// It is lit from when the door opens, for that long.
std::string lamp_for(std::string_view seconds, std::string_view more = "") {
  return fmt::format(
      "layers: {{lamp: {{ignitions: dark, phases: {{"
      "dark: {{roads: {{to: lit, when: at('door/open'), immediate: true}}}}, "
      "lit: {{play: {}, roads: [spent{}]}}, "
      "spent: {{roads: {{to: dark, when: at('door/shut'), immediate: true}}}}}}}}}}\n",
      seconds, more);
}

TEST(LintFades, AnExitTimeThatComesOnceAndPassesInTheFadeIsDead) {
  const Linted linted =
      strictly(floor_with("ignitions: a, phases: {a: {roads: {to: b, fade: 2}}, "
                          "b: {roads: [{to: a, exit_time: 1.5}, {to: bow, exit_time: 3}]}}"));
  EXPECT_THAT(linted.rules(), ElementsAre("dead-road"));
  EXPECT_THAT(linted.text(), HasSubstr("always passes during a fade"));
}

TEST(LintFades, AFadeThatHidesAnEarlierExitLetsALaterOneLive) {
  const auto with_fade = [](std::string_view seconds) {
    return strictly(floor_with(fmt::format(
        "ignitions: a, phases: {{a: {{roads: [{{to: b, fade: {}}}, bow]}}, b: {{roads: ["
        "{{to: a, exit_time: 0.2}}, {{to: bow, exit_time: 0.6}}]}}}}",
        seconds)));
  };
  EXPECT_THAT(with_fade("0.1").rules(), ElementsAre("dead-road"));
  EXPECT_THAT(with_fade("0.2").rules(), ElementsAre("dead-road"));
  // The first exit is never reached again, since the second takes the bus away.
  EXPECT_THAT(with_fade("0.3").text(), HasSubstr("from `b` to `a` is never taken"));
}

TEST(LintFades, NoMomentIsLostThatTheTargetMayCutTheFadeAtOrThatAnOffsetSkips) {
  const auto entered_with = [](std::string_view keys) {
    return strictly(floor_with(fmt::format(
                        "ignitions: a, phases: {{a: {{roads: {{to: b, {}}}}}, b: {{roads: bow}}}}",
                        keys)))
        .rules();
  };
  EXPECT_THAT(entered_with("fade: 1"), IsEmpty());
  EXPECT_THAT(entered_with("fade: 1.1"), ElementsAre("lost-exit-time"));
  EXPECT_THAT(entered_with("fade_share: 110%"), ElementsAre("lost-exit-time"));
  EXPECT_THAT(entered_with("fade: 0.5, offset: 0.75"), ElementsAre("lost-exit-time"));
  EXPECT_THAT(entered_with("fade: 1.1, interrupted_by: target"), IsEmpty());
  EXPECT_THAT(entered_with("fade: 1.1, allow: lost-exit-time"), IsEmpty());
}

TEST(LintFades, AScenariosOverrideMayBringAnExitTimePastTheFade) {
  const std::string scene =
      "clips: {short: 0.5, long: 4}\n" +
      floor_with(
          "ignitions: a, phases: {a: {roads: {to: b, fade: 1}}, b: {play: short, "
          "allow: lost-exit-time, roads: [{to: a, exit_time: 1.5, chance: 50%}, "
          "{to: bow, exit_time: 3}]}}");
  EXPECT_THAT(strictly(scene + "scenarios: {one: , two: {overrides: {short: long}}}").rules(),
              IsEmpty());
}

TEST(LintFades, ARoadThatIsAlwaysBeatenMayStillCutItsRivalsFade) {
  const auto rival_with = [](std::string_view keys) {
    return strictly(floor_with(fmt::format(
                                   "ignitions: a, phases: {{a: {{roads: [{{to: b, when: go, "
                                   "immediate: true, priority: 1, fade: 0.5{}}}, "
                                   "{{to: bow, when: go, immediate: true}}]}}, b: {{roads: bow}}}}",
                                   keys),
                               "go: {start: false, input: true}"))
        .rules();
  };
  EXPECT_THAT(rival_with(""), ElementsAre("dead-road"));
  EXPECT_THAT(rival_with(", interrupted_by: source"), IsEmpty());
  EXPECT_THAT(rival_with(", interrupted_by: source, ordered: true"), ElementsAre("dead-road"));
}

TEST(LintFades, AFadeBreaksACircleThatTakesNoTime) {
  const auto circle_with = [](std::string_view keys) {
    return strictly(floor_with(
                        fmt::format("ignitions: a, roads: {{to: bow, when: go, immediate: true}}, "
                                    "phases: {{a: {{roads: {{to: b, immediate: true{}}}}}, "
                                    "b: {{roads: {{to: a, immediate: true}}}}}}",
                                    keys),
                        "go: trigger"))
        .rules();
  };
  EXPECT_THAT(circle_with(""), ElementsAre("instant-cycle"));
  EXPECT_THAT(circle_with(", fade: 0.1"), IsEmpty());
}

TEST(LintFades, ADoorThatReversesWhereItStandsIsDecided) {
  EXPECT_THAT(strictly(door_with("shut: {roads: {to: opening, when: button, immediate: true}}, "
                                 "opening: {roads: open}, open: {roads: closing}, closing: {roads: "
                                 "[shut, {to: opening, "
                                 "when: a, immediate: true, offset: 1 - progress}]}",
                                 ""))
                  .rules(),
              IsEmpty());
}

TEST(LintFades, ABusWhoseClockStandsForGoodIsStuck) {
  EXPECT_THAT(strictly(floor_with("ignitions: a, phases: {a: {roads: [b, {to: b, do: pace = 0}]}, "
                                  "b: {speed: pace, roads: [bow]}}",
                                  "pace: 1"))
                  .rules(),
              ElementsAre("softlock"));
}

TEST(LintLayers, WhatTheLengthsRuleOutIsDead) {
  const std::string_view late = ", {to: dark, when: at('door/shut'), priority: 1}";
  const Linted linted = strictly(door_with(kDoor, lamp_for("1.9", late)));
  EXPECT_THAT(linted.text(), HasSubstr("from `lit` to `dark` in layer `lamp` is never taken"));
  EXPECT_THAT(strictly(door_with(kDoor, lamp_for("2.1", late))).rules(), IsEmpty());
}

TEST(LintLayers, APromiseIsProvedByTheLengthsOrBrokenWithAWitness) {
  const std::string promise = "promises: {p: {never: at('door/shut') and at('lamp/lit')}}";
  EXPECT_THAT(strictly(door_with(kDoor, lamp_for("2") + promise)).rules(), IsEmpty());
  const Linted broken = strictly(door_with(kDoor, lamp_for("2.000001") + promise));
  EXPECT_THAT(broken.rules(), ElementsAre("broken-promise"));
  EXPECT_THAT(broken.text(), HasSubstr("layer `lamp` takes the road from `dark` to `lit`"));
}

TEST(LintLayers, ALayerThatUsesUpATriggerKeepsAPromiseAboutIt) {
  EXPECT_THAT(
      strictly(
          door_with(kDoor,
                    "layers: {ear: {phases: {p: {roads: {to: p, when: a, immediate: true}}}}}\n"
                    "promises: {p: {never: a and at('door/open')}}"))
          .rules(),
      IsEmpty());
}

TEST(LintLayers, ADeadlineIsJudgedAcrossMachines) {
  const auto within = [](std::string_view seconds) {
    return strictly(door_with(kDoor, lamp_for("1.5") +
                                         fmt::format("promises: {{p: {{after: at('lamp/lit'), "
                                                     "eventually: at('lamp/spent'), within: {}}}}}",
                                                     seconds)))
        .rules();
  };
  EXPECT_THAT(within("1.5"), IsEmpty());
  EXPECT_THAT(within("1.4"), ElementsAre("broken-promise"));
}

TEST(LintLayers, MachinesThatAnswerEachOthersTriggersCircle) {
  const auto echo = [](std::string_view heard, std::string_view fired) {
    return fmt::format(
        "{{phases: {{p: {{roads: {{to: p, when: {}, do: fire {}, immediate: true}}}}}}}}", heard,
        fired);
  };
  const Linted linted = strictly(door_with(
      kDoor, fmt::format("layers: {{one: {}, two: {}}}", echo("a", "b"), echo("b", "a"))));
  EXPECT_THAT(linted.text(), HasSubstr("layer `one` and layer `two` can circle for ever"));
}

TEST(LintLayers, ALayerThatEndsTheRunIsAWayOut) {
  const std::string scene = floor_with("ignitions: a, phases: {a: {roads: [bow, b]}, b: }");
  EXPECT_THAT(strictly(scene + "layers: {clock: {phases: {tick: }}}").rules(),
              ElementsAre("softlock"));
  EXPECT_THAT(strictly(scene + "layers: {clock: {phases: {tick: {play: 60, on_loop: "
                               "interrupted = true}}}}")
                  .rules(),
              IsEmpty());
}

TEST(LintLayers, ALayerMayWaitForGoodOnlyWhereItStarts) {
  const std::string_view door =
      "shut: {roads: {to: open, when: button}}, open: {roads: [shut, broken]}, broken: ";
  EXPECT_THAT(strictly(door_with(door,
                                 "layers: {bell: {ignitions: quiet, phases: {quiet: {roads: "
                                 "{to: ring, when: at('door/open')}}, ring: {roads: quiet}}}}"))
                  .rules(),
              IsEmpty());
  EXPECT_THAT(strictly(door_with(door, lamp_for("1"))).text(),
              HasSubstr("layer `lamp` can get stuck in phase `spent`"));
}

TEST(LintLayers, ARoadThatWaitsForAPlaceBehindADeadRoadIsNoFinding) {
  const Linted linted = strictly(
      door_with("shut: {roads: {to: open, when: spare > 0}}, open: {roads: shut}", lamp_for("1")));
  EXPECT_THAT(linted.text(), HasSubstr("from `shut` to `open` is never taken"));
}

TEST(LintLayers, AWitnessStopsAtTheMomentsThatTheSearchDid) {
  // The search forgets `phase_time` in all phases but one.
  const Scene scene = test::scene_from(door_with(
      "shut: {on_loop: spare = 1, roads: {to: open, when: button and spare > 0, "
      "immediate: true}}, open: {play: 2, roads: shut}",
      "layers: {lamp: {ignitions: dark, phases: {dark: {roads: {to: lit, when: at('door/open')}}, "
      "lit: {play: 0.7, roads: {to: dark, when: phase_time > 0.3, immediate: true}}}}}"));
  Analysis analysis(scene, {.budget = 20'000, .kind = Question::Kind::glance, .focus = 1});
  StateGraph& search = analysis.searches().front();
  for (const Vertex state : search.nearest_first()) {
    if (search.stops()[state].rest == Rest::start) continue;
    const Witness witness = search.witness(search.route_to(state));
    ASSERT_TRUE(witness.holds);
    for (const MachineId machine : {0, 1}) {
      ASSERT_EQ(witness.end.position(machine).left,
                search.explorer().state_at(state).position(machine).left);
    }
  }
}

TEST(LintLayers, ThePhaseOfAnotherMachineIsNoValueOfCurrentPhase) {
  const Linted linted(
      door_with("shut: {roads: {to: open, when: current_phase == 'lit'}}, open: ", lamp_for("1")));
  EXPECT_THAT(linted.text(), HasSubstr("ask for it with `at('lamp/lit')`"));
}

TEST(LintLayers, OneWithoutIgnitionsMayWaitForGoodOnlyInItsFirstPhase) {
  const auto swinging_back = [](std::string_view when) {
    return strictly(door_with(
        kDoor,
        fmt::format("layers: {{arm: {{phases: {{rest: {{roads: {{to: swing, when: spare < 3, "
                    "do: spare += 1}}}}, swing: {{roads: {{to: rest, when: {}}}}}}}}}}}",
                    when)));
  };
  EXPECT_THAT(swinging_back("spare < 3").rules(), ElementsAre("softlock"));
  EXPECT_THAT(swinging_back("spare < 4").rules(), IsEmpty());
}

constexpr std::string_view kGaits = R"(
endless: true
tickets: {start: {roads: legs}}
stages:
  legs:
    ignitions: walk
    phases:
      walk:
        roads: {to: run, when: current_speed > 0.6, immediate: true, fade: 0.2, offset: progress}
      run:
        play: 0.7
        roads: {to: walk, when: current_speed < 0.5, immediate: true, fade: 0.2, offset: progress}
)";

TEST(LintFades, GaitsThatKeepInStepAreDecided) {
  EXPECT_THAT(strictly(std::string(kGaits)).rules(), IsEmpty());
  const Linted watched = strictly(std::string(kGaits) + R"(
layers:
  arms:
    ignitions: ready
    phases:
      ready: {roads: {to: load, when: at('legs/walk') and at('legs/run'), immediate: true}}
      load: {roads: ready}
)");
  EXPECT_THAT(watched.rules(), ElementsAre("dead-road"));
}

TEST(LintFades, AFadeIntoAnUnknownPointOfALoopLastsAsLongAsAnyOther) {
  const auto due_within = [](std::string_view seconds) {
    return strictly(door_with(
        "shut: {roads: {to: open, when: button, immediate: true, fade: 1.5, offset: progress}}, "
        "open: {roads: {to: shut, immediate: true}}",
        fmt::format("promises: {{p: {{after: at('door/open'), eventually: at('door/shut'), "
                    "within: {}}}}}",
                    seconds)));
  };
  EXPECT_THAT(due_within("1.5").rules(), IsEmpty());
  EXPECT_THAT(due_within("1.49").rules(), ElementsAre("broken-promise"));
}

TEST(LintLayers, LoopsThatDriftApartAndALongWaitElsewhereLeaveADeadlineDecided) {
  const auto due_within = [](std::string_view seconds) {
    return strictly(fmt::format(R"(
endless: true
vars: {{press: trigger, asked: false}}
tickets: {{start: {{roads: cars}}}}
stages:
  cars:
    ignitions: green
    phases:
      green: {{roads: {{to: amber, when: asked and phase_time >= 10}}}}
      amber: {{play: 3, roads: red}}
      red: {{roads: {{to: green, when: not asked and at('walk/stop')}}}}
layers:
  walk:
    ignitions: stop
    phases:
      stop: {{play: 0.47, roads: {{to: go, when: at('cars/red') and asked}}}}
      go: {{play: 6.13, on_enter: asked = false, roads: stop}}
  button:
    ignitions: dark
    phases:
      dark: {{roads: {{to: lit, when: press and at('cars/green'), immediate: true, do: asked = true}}}}
      lit: {{roads: {{to: dark, when: not asked, immediate: true}}}}
promises: {{served: {{after: asked, eventually: at('walk/go'), within: {}}}}}
)",
                                seconds));
  };
  EXPECT_THAT(due_within("13.5").rules(), IsEmpty());
  EXPECT_THAT(due_within("12").rules(), ElementsAre("broken-promise"));
}

TEST(LintLayers, ATrapIsToldWithItsTimesAndWhatAnotherMachineWrites) {
  const Linted linted = strictly(R"(
allow: dead-road
vars: {made: {start: 0, min: 0, max: 10}, heat: {start: 0, min: 0, max: 10}}
tickets: {start: {roads: ram}}
stages:
  ram:
    ignitions: top
    phases:
      top: {roads: [{to: stamp, when: heat < 8}, {to: done, when: made >= 10, priority: 1}]}
      stamp: {on_enter: [made += 1, heat += 3], roads: top}
depots: {done: }
layers:
  fan:
    ignitions: "off"
    phases:
      "off": {roads: {to: blow, when: heat >= 10}}
      blow: {on_loop: heat -= 1, roads: {to: "off", when: heat <= 2}}
)");
  EXPECT_THAT(linted.text(), HasSubstr("at 1 s, the bus takes the road from `top` to `stamp`"));
  EXPECT_THAT(linted.text(), HasSubstr("`ram/stamp` and `ram/top`"));
  EXPECT_THAT(linted.text(), HasSubstr("at first `heat` is 9"));
}

TEST(LintLayers, ManyThatOnlyWatchAreDecidedOnASmallBudget) {
  std::string layers = "layers:\n";
  for (int i = 1; i <= 40; ++i) {
    layers += fmt::format(
        "  l{}: {{ignitions: off_, phases: {{off_: {{roads: {{to: on_, when: at('door/open')}}}}, "
        "on_: {{play: 0.{:02}, roads: off_}}}}}}\n",
        i, i);
  }
  EXPECT_THAT(Linted(door_with(kDoor, layers), {.enable = {"undecided"}, .budget = 20'000}).rules(),
              IsEmpty());
}

}  // namespace
}  // namespace animbus
