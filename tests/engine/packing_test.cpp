#include "analysis/packing.h"

#include <gtest/gtest.h>

#include "engine/scenario_world.h"
#include "engine/stepper.h"
#include "run/sim/seeded_chance.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

/// Returns the steps taken.
int expect_unpacked_states_go_on_alike(const Program& program, std::uint64_t run) {
  constexpr int kMostSteps = 300;
  const Relevance core =
      find_relevance(program, {.every_instruction = true, .limits_decide = true});
  const StatePacker packer(program, core);
  Stepper<SeededChance, ScenarioWorld, Unobserved> original(program, initial_state(program),
                                                            SeededChance(0, run), {}, {});
  auto copy = original;
  // What a key does not hold stays as it was in some other state of the run.
  State stale = original.state;
  int steps = 0;
  for (; steps < kMostSteps; ++steps) {
    original.step();
    copy.step();
    if (original.state.ended() || copy.state.ended()) break;
    std::string key;
    std::string copys_key;
    packer.pack(original.state, key);
    packer.pack(copy.state, copys_key);
    EXPECT_EQ(key, copys_key) << "step " << steps;
    if (key != copys_key) return steps;
    if (steps == 0) stale = original.state;
    std::swap(stale, copy.state);
    std::string_view rest = key;
    packer.unpack(rest, copy.state);
    EXPECT_TRUE(rest.empty());
  }
  EXPECT_EQ(original.state.ended(), copy.state.ended());
  EXPECT_EQ(original.state.ending, copy.state.ending);
  return steps;
}

TEST(Packing, AStateThatIsPackedBetweenAnyTwoStepsGoesOnAsTheOriginal) {
  const std::uint64_t seeds = test::seed_count(80);
  std::uint64_t steps = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const std::string text =
        test::random_scene(seed, {.finite = seed % 2 == 0, .fades = true, .layers = seed % 3 != 0});
    const Scene scene = test::scene_from(text);
    for (const Scenario& scenario : scene.scenarios)
      steps += expect_unpacked_states_go_on_alike(compile(scene, scenario), seed);
    ASSERT_FALSE(HasFailure()) << "seed " << seed << "\n" << text;
  }
  EXPECT_GT(steps, 20 * seeds);
}

}  // namespace
}  // namespace animbus
