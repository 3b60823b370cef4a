#include <gmock/gmock.h>

#include "engine/scenario_world.h"
#include "engine/stepper.h"
#include "run/sim/seeded_chance.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

State end_of_run(const Program& program, std::uint64_t run = 0) {
  Stepper<SeededChance, ScenarioWorld, Unobserved> bus(program, initial_state(program),
                                                       SeededChance(0, run), {}, {});
  bus.finish();
  return bus.state;
}

/// The bus is in `a` for 1 s, passes through `flash`, is in `b` for 2 s, and arrives.
bool raises_flag(const std::string& promise, const std::string& scenario = "") {
  const Scene scene = test::scene_from(R"(
vars: {go: trigger, zero: 0, done: false}
tickets: {t: {on_enter: fire go, roads: s}}
depots: {d: {on_enter: done = true}}
stages:
  s:
    ignitions: a
    phases:
      a: {roads: {to: flash, when: go}}
      flash: {roads: {to: b, immediate: true}}
      b: {play: 2}
    roads: {to: d, when: at('s/b')}
promises: {p: )" + promise + "}\nscenarios: {only: {" +
                                       scenario + "}}");
  return end_of_run(compile(scene, scene.scenarios[0])).slots[scene.promises[0].flag] != 0;
}

TEST(Promises, NeverIsJudgedAtRestsAndAtTheEnd) {
  EXPECT_TRUE(raises_flag("{never: at('s/b')}"));
  EXPECT_TRUE(raises_flag("{never: done}"));
  EXPECT_TRUE(raises_flag("{never: integrity == 0}", "each_loop: integrity = 0"));
  EXPECT_TRUE(raises_flag("{never: time == 0.5}", "timeline: {wait: 0.5}"));
  EXPECT_FALSE(raises_flag("{never: time == 0.5}"));
  EXPECT_FALSE(raises_flag("{never: at('s/flash')}"));
  EXPECT_FALSE(raises_flag("{never: [at('s/a'), done]}"));
}

TEST(Promises, WhatLastsNoTimeCanArmDisarmPayAndBePossible) {
  EXPECT_TRUE(raises_flag("{after: at('s/flash'), never: at('s/b')}"));
  EXPECT_FALSE(raises_flag("{after: at('s/flash'), never: at('s/a')}"));
  EXPECT_FALSE(raises_flag("{after: at('t'), never: at('s/b'), until: at('s/flash')}"));
  EXPECT_FALSE(raises_flag("{after: at('t'), eventually: at('s/flash')}"));
  EXPECT_TRUE(raises_flag("{possible: at('s/flash')}"));
}

TEST(Promises, ARoadIsTestedBeforeItsTriggersAreCleared) {
  EXPECT_TRUE(raises_flag("{possible: go and phase_loops == 1}"));
}

TEST(Promises, DisarmingAndPayingComeFirst) {
  EXPECT_FALSE(raises_flag("{after: at('s/b'), never: at('s/b'), until: at('s/b')}"));
  EXPECT_FALSE(raises_flag("{after: done, eventually: done}"));
}

TEST(Promises, ADebtBreaksOnlyOnArrivingOrByItsAge) {
  EXPECT_TRUE(raises_flag("{after: at('s/b'), eventually: at('s/a')}"));
  EXPECT_FALSE(raises_flag("{after: at('s/b'), eventually: at('s/a')}", "max_time: 2"));
  EXPECT_FALSE(raises_flag("{after: at('s/b'), eventually: done, within: 2}"));
  EXPECT_TRUE(raises_flag("{after: at('s/b'), eventually: done, within: 1.999999}"));
  EXPECT_FALSE(raises_flag("{after: at('s/b'), eventually: done, within: 1}", "max_time: 2"));
  EXPECT_TRUE(raises_flag("{after: at('s/b'), eventually: done, within: 1}", "max_time: 2.5"));
  // An open debt is not opened again.
  EXPECT_TRUE(raises_flag("{after: true, eventually: done, within: 2.5}"));
}

TEST(Promises, AConditionThatWouldFaultIsFalse) {
  EXPECT_FALSE(raises_flag("{never: not (1 / zero > 0)}"));
  EXPECT_FALSE(raises_flag("{never: \"actors[2].type ~= 'cat'\"}"));
  EXPECT_TRUE(raises_flag("{after: at('t'), eventually: 1 / zero == 0 or done}"));
}

/// Two scenes number their expressions differently.
std::string place_of_culprit(const Scene& scene, const State& end) {
  return end.culprit == kNone ? "" : scene.exprs[end.culprit].span.place();
}

TEST(Promises, ChangeNoRun) {
  std::uint64_t broken = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(60); ++seed) {
    const Scene plain = test::scene_from(test::random_scene(seed));
    const Scene watched = test::scene_from(test::random_scene(seed, {.promises = true}));
    const Program without = compile(plain, plain.scenarios[seed % 2]);
    const Program with = compile(watched, watched.scenarios[seed % 2]);
    for (std::uint64_t run = 0; run < 10; ++run) {
      const State wanted = end_of_run(without, run);
      State end = end_of_run(with, run);
      for (const Promise& promise : watched.promises)
        broken += promise.is_broken_in(end.slots) ? 1 : 0;
      end.slots.resize(wanted.slots.size());
      ASSERT_EQ(std::tie(end.slots, end.actors, end.ending, end.work),
                std::tie(wanted.slots, wanted.actors, wanted.ending, wanted.work))
          << "seed " << seed << ", run " << run;
      ASSERT_EQ(place_of_culprit(watched, end), place_of_culprit(plain, wanted)) << seed;
    }
  }
  EXPECT_GT(broken, 0);
}

}  // namespace
}  // namespace animbus
