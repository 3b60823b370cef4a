#include <fmt/core.h>

#include "read/scene/loading.h"
#include "support/scenes.h"

namespace animbus::test {
namespace {

/// With more keys for the stage's phase `p`, for the layer, and for its phase `lit`.
std::string with_lamp(std::string_view phase, std::string_view layer = "",
                      std::string_view lit = "") {
  return fmt::format(
      "vars: {{x: 0, go: trigger}}\ntickets: {{t: {{roads: s}}}}\ndepots: {{out: }}\n"
      "stages: {{s: {{phases: {{q: , p: {{{}}}}}}}}}\n"
      "layers: {{lamp: {{phases: {{lit: {{{}}}}}, {}}}}}\n",
      phase, lit, layer);
}

TEST(ReadLayers, ALayerIsAMachineAfterTheCells) {
  const Scene scene = scene_from(with_lamp("", "from_any: {to: lit, self: true}, on_loop: x += 1"));
  ASSERT_EQ(scene.layers.size(), 1U);
  const Cell& lamp = scene.cells[scene.layers[0]];
  EXPECT_EQ(&lamp, &scene.cells.back());
  EXPECT_EQ(lamp.machine, 1);
  EXPECT_EQ(lamp.hooks.on_loop.size(), 1U);
  EXPECT_EQ(scene.phases.back().key, "lamp/lit");
  EXPECT_EQ(scene.roads.back().key, "lamp/*->lamp/lit");
}

TEST(ReadLayers, ARoadKeepsItsFadeAndOffset) {
  const Scene scene = scene_from(
      "frame: 20ms\n" + with_lamp("roads: {to: q, fade: 250ms, fade_share: 10%, offset: 50%, "
                                  "interrupted_by: [target, source], ordered: true}"));
  const Road& road = scene.roads.back();
  EXPECT_EQ(scene.frame, kOne / 50);
  EXPECT_EQ(road.fade, kOne / 4);
  EXPECT_EQ(road.fade_share, kOne / 10);
  EXPECT_EQ(scene.exprs[road.offset].value, kOne / 2);
  EXPECT_EQ(road.interrupted_by, Interruption::target_then_source);
  EXPECT_TRUE(road.ordered);
}

TEST(ReadLayers, OnlyASpeedThatMayChangeOrStandIsLive) {
  EXPECT_EQ(scene_from(with_lamp("speed: 2")).phases[1].speed, 2 * kOne);
  EXPECT_FALSE(scene_from(with_lamp("speed: 2")).phases[1].is_live());
  for (const char* keys : {"speed: 0", "speed: x + 1", "length: 2s"})
    EXPECT_TRUE(scene_from(with_lamp(keys)).phases[1].is_live()) << keys;
  EXPECT_EQ(scene_from(with_lamp("on_first_frame: x = 1")).phases[1].hooks.on_first_frame.size(),
            1U);
}

TEST(ReadLayers, APhaseHidesACellOfItsName) {
  EXPECT_EQ(scene_from(with_lamp("roads: out")).roads.back().key, "s/p->out");
  const Scene scene =
      scene_from("depots: {out: }\nstages: {s: {phases: {p: {roads: out}, out: }}}");
  EXPECT_EQ(scene.roads.back().key, "s/p->s/out");
}

TEST(ReadLayers, AVariableHidesANewBuiltIn) {
  const Scene scene = scene_from("vars: {progress: 0}\ndepots: {d: {on_enter: progress += 1}}");
  EXPECT_FALSE(scene.variables[kProgress].used);
}

TEST(ReadLayers, ErrorsInAPhaseOfTheBus) {
  const std::vector<Fault> faults = {
      {"roads: lamp", "bad-value lamp", "runs by itself"},
      {"roads: lit", "unknown-name lit", "a phase of another machine"},
      {"roads: lamp/lit", "unknown-name lamp/lit", "a phase of another machine"},
      {"roads: t", "bad-value t", "is a ticket"},
      {"roads: uot", "unknown-name uot", "did you mean `out`?"},
      {"roads: {to: q, fade: 1, transition: 1}", "bad-value fade", "both `fade` and `transition`"},
      {"roads: {to: q, fade_share: 1, transition_share: 1}", "bad-value fade_share", "delete one"},
      {"roads: {to: out, fade: 1}", "bad-value fade", "use a `transition`"},
      {"roads: {to: out, offset: 1}", "bad-value offset", "only a road to a phase"},
      {"roads: {to: q, fade: -1}", "bad-value -1", "negative"},
      {"roads: {to: q, fade: 25%}", "bad-value fade", "`fade_share`"},
      {"roads: {to: q, crossfade: 1}", "unknown-key crossfade", "did you mean `fade`?"},
      {"roads: {to: q, offset: go}", "type-mismatch go", "must be a number"},
      {"roads: {to: q, cuts_fades: true}", "bad-value cuts_fades", "is for a `from_any` road"},
      {"roads: {to: q, ordered: true}", "bad-value ordered", "only with a `fade`"},
      {"roads: {to: q, interrupted_by: source}", "bad-value interrupted_by", "only with a `fade`"},
      {"roads: {to: q, fade: 1, interrupted_by: both}", "bad-value both", "`source`, `target`"},
      {"roads: {to: q, fade: 1, interrupted_by: [source, source]}", "bad-value source", "twice"},
      {"roads: {to: q, when: at('lit')}", "unknown-name 'lit'",
       "its layer; did you mean `lamp/lit`?"},
      {"roads: {to: q, when: progres > 0}", "unknown-name progres", "did you mean `progress`?"},
      {"roads: {to: q, when: phasetime > 0}", "unknown-name phasetime",
       "did you mean `phase_time`?"},
      {"roads: {to: q, when: sum(go) > 0}", "type-mismatch go", "must be a number"},
      {"on_loop: progress = 0", "bad-value progress", "cannot be written"},
      {"speed: curent_speed", "unknown-name curent_speed", "did you mean `current_speed`?"},
      {"speed: -1", "bad-value -1", "negative"},
      {"length: -1", "bad-value -1", "negative"},
  };
  for (const Fault& fault : faults) expect_one_finding(with_lamp(fault.text), fault);
}

TEST(ReadLayers, ErrorsInALayer) {
  const std::vector<Fault> faults = {
      {"requires: cat", "unknown-key requires", "it belongs in a stage"},
      {"roads: out", "unknown-key roads", "a layer is never left"},
      {"on_exit: x = 1", "unknown-key on_exit", "not a key of a layer"},
      {"ignitions: dark", "unknown-name dark", "the layer's `phases`"},
      {"from_any: out", "unknown-name out", "keeps to its own phases"},
      {"from_any: q", "unknown-name q", "a phase of another machine"},
  };
  for (const Fault& fault : faults) expect_one_finding(with_lamp("", fault.text), fault);
  expect_one_finding(with_lamp("", "", "roads: out"), {"", "unknown-name out", "its own phases"});
  expect_one_finding("layers: {lamp: {phases: {}}}",
                     {"", "bad-value lamp", "the layer `lamp` has no phases"});
  expect_one_finding("depots: {a: }\nlayers: {a: {phases: {p: }}}",
                     {"", "duplicate-key a", "share their names"});
}

TEST(ReadLayers, ASearchTakesAFileOfLayersButNoMap) {
  const auto found = [](std::string_view text) {
    return load_scenes("a.yaml", text, {.skip_other_yaml = true}).size();
  };
  EXPECT_EQ(found("layers: {lamp: {phases: {lit: }}}"), 1U);
  EXPECT_EQ(found("layers: {streets: {roads: {width: 2}}}"), 0U);
}

}  // namespace
}  // namespace animbus::test
