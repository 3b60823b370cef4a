#include "analysis/slices.h"

#include <gmock/gmock.h>

#include "support/scenes.h"

namespace animbus {
namespace {

/// A bus and the layers `k` and `l`, of one phase each, with these keys.
Scene two_layers(const std::string& k, const std::string& l, const std::string& more = "") {
  return test::scene_from(
      "vars: {x: 0, y: 0, go: trigger}\ntickets: {t: {roads: s}}\nstages: {s: {phases: {a: }}}\n"
      "layers: {k: {phases: {p: {" +
      k + "}}}, l: {phases: {q: {" + l + "}}}}\n" + more);
}

bool l_needs_k(const std::string& k, const std::string& l, const std::string& more = "") {
  const Scene scene = two_layers(k, l, more);
  return Influences(scene, scene.scenarios.front()).around(2)[1];
}

TEST(Influences, FollowWritesPlacesAndUsedTriggers) {
  EXPECT_FALSE(l_needs_k("on_loop: x += 1", "on_loop: x += 1, roads: {to: q, when: y > 0}"));
  EXPECT_TRUE(l_needs_k("on_loop: x += 1", "roads: {to: q, when: x > 0}"));
  EXPECT_TRUE(l_needs_k("", "roads: {to: q, when: at('k/p')}"));
  EXPECT_TRUE(l_needs_k("roads: {to: p, when: go}", "roads: {to: q, when: go}"));
  EXPECT_TRUE(l_needs_k("on_loop: integrity -= 1", ""));
  EXPECT_TRUE(l_needs_k("on_loop: x += 1", "on_loop: x *= 2"));
}

TEST(Influences, CountStopsOnlyWhereOneMoreLookCanMatter) {
  EXPECT_TRUE(l_needs_k("", "on_update: y += 1"));
  EXPECT_TRUE(l_needs_k("", "roads: {to: q, immediate: true, chance: 0.5}"));
  EXPECT_TRUE(l_needs_k("", "roads: {to: q, immediate: true, when: phase_time > 0.5}"));
  EXPECT_TRUE(l_needs_k("", "", "always: time < 5"));
  EXPECT_FALSE(l_needs_k("", "roads: {to: q, chance: 0.5, when: phase_time > 0.5}"));
  EXPECT_FALSE(l_needs_k("", "roads: {to: q, exit_time: 2, chance: 0.5}"));
  EXPECT_FALSE(l_needs_k("", "roads: {to: q, exit_time: 0.5, when: time > 3}"));
}

TEST(Influences, CountStopsForARoadThatWaitsForATriggerToBeCleared) {
  const auto needs_all = [](const std::string& when) {
    const Scene scene = two_layers("", "roads: {to: q, immediate: true, when: " + when + "}",
                                   "from_any: {to: s, when: go}");
    return bool{Influences(scene, scene.scenarios.front()).around(2)[1]};
  };
  EXPECT_TRUE(needs_all("not go"));
  EXPECT_FALSE(needs_all("go and x == 0"));
}

TEST(Influences, GiveAPromiseTheLayersWhoseRoadsMayTestItBetweenTwoTurns) {
  const auto around = [](const std::string& promise) {
    const Scene scene = two_layers("", "", "promises: {p: " + promise + "}");
    return Influences(scene, scene.scenarios.front()).around_promise(scene.promises.front());
  };
  EXPECT_EQ(around("{never: at('s/a') and at('l/q')}"), (Machines{true, false, true}));
  EXPECT_EQ(around("{after: at('s/a'), eventually: at('k/p')}"), (Machines{true, true, false}));
  EXPECT_EQ(around("{after: at('s/a'), eventually: at('l/q')}"), (Machines{true, true, true}));
}

TEST(Slice, LeadsBackToTheIdsOfTheWhole) {
  const Scene whole = two_layers("roads: p", "roads: q");
  const Slice slice(whole, {true, false, true});
  EXPECT_THAT(slice.machines, testing::ElementsAre(kBus, kNone, 1));
  ASSERT_EQ(slice.scene.roads.size(), 2);
  EXPECT_EQ(whole.roads[slice.roads[1]].key, "l/q->l/q");
  EXPECT_EQ(whole.phases[slice.phases[slice.scene.roads[1].to_phase]].key, "l/q");
}

}  // namespace
}  // namespace animbus
