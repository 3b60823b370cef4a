#include <gmock/gmock.h>

#include "analysis/liveness.h"
#include "support/scenes.h"

namespace animbus {
namespace {

/// `seen` is set anew on every loop, and only a promise reads it.
constexpr std::string_view kWatchedScene = R"yaml(
vars: {seen: 0, other: 0}
tickets: {t: {roads: s}}
depots: {d: }
stages:
  s:
    phases: {p: {on_loop: ["seen = randint(0, 3)", other += 1]}}
    roads: {to: d, chance: 0.5}
promises:
  first: {after: 1 / seen > 0.4, eventually: seen == 3, within: 2}
  second: {never: other > 5}
)yaml";

std::vector<VarId> own_core(const Relevance& relevance) {
  std::vector<VarId> core;
  for (VarId id = kBuiltinCount; id < std::ssize(relevance.variables); ++id) {
    if (relevance.variables[id].in_core) core.push_back(id);
  }
  return core;
}

TEST(WatchedCore, HasNothingOfAPromiseThatIsNotWanted) {
  const Scene scene = test::scene_from(kWatchedScene);
  Program program = compile(scene, scene.scenarios[0]);
  const Relevance relevance = find_relevance(program);
  EXPECT_THAT(own_core(relevance), testing::IsEmpty());
  drop_irrelevant_code(program, relevance);
  EXPECT_FALSE(program.is_watched());
  EXPECT_THAT(program.clocks, testing::IsEmpty());
}

TEST(WatchedCore, HasAllThatAWantedFlagDependsOnAndForgetsNoneOfIt) {
  const Scene scene = test::scene_from(kWatchedScene);
  const Program program = compile(scene, scene.scenarios[0]);
  const Promise& first = scene.promises[0];
  const Relevance relevance = find_relevance(program, {.wanted = {first.flag}});
  EXPECT_THAT(own_core(relevance),
              testing::ElementsAre(kBuiltinCount, first.flag, first.active, first.age));
  State looping = initial_state(program);
  looping.rest = Rest::loop;
  looping.phase = 0;
  EXPECT_EQ(Liveness(program, relevance, {first.flag}, false).forgotten_in(looping), 0);
}

TEST(WatchedCore, ASceneMayLoseSomeOfItsPromises) {
  Scene scene = test::scene_from(kWatchedScene);
  scene.promises.erase(scene.promises.begin());
  const Program program = compile(scene, scene.scenarios[0]);
  const VarId flag = scene.promises[0].flag;
  EXPECT_THAT(program.clocks, testing::IsEmpty());
  EXPECT_THAT(own_core(find_relevance(program, {.wanted = {flag}})),
              testing::ElementsAre(kBuiltinCount + 1, flag));
}

}  // namespace
}  // namespace animbus
