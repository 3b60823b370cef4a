#include "run/sim/simulate.h"

#include <gtest/gtest.h>

#include "run/sim/runner.h"
#include "run/sim/seeded_chance.h"
#include "run/sim/tally_json.h"
#include "run/sim/trace.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

TEST(SeededChance, IsPcg64OnItsDefaultStream) {
  EXPECT_EQ(SeededChance(0, 0).next(), 14093853473977329248U);
  const std::uint64_t low = mix(mix(~std::uint64_t{0}) + 7);
  pcg64 reference(UInt128{mix(low)} << 64 | low);
  SeededChance chance(~std::uint64_t{0}, 7);
  for (int i = 0; i < 100; ++i) ASSERT_EQ(chance.next(), reference());
}

TEST(Simulate, NeitherThreadsNorPartsChangeATally) {
  for (std::uint64_t seed = 0; seed < test::seed_count(48); ++seed) {
    const Scene scene = test::scene_from(test::random_scene(seed, {.fades = seed % 4 >= 2,
                                                                   .layers = seed % 4 == 3,
                                                                   .reacts = seed % 3 == 1,
                                                                   .measures = seed % 5 < 2}));
    const Program program = compile(scene, scene.scenarios.front(), scene.measures);
    const Tally whole = simulate(program, {.seed = seed, .end = 200});
    Tally parts = simulate(program, {.seed = seed, .first = 77, .end = 200, .jobs = 3});
    parts.add(tally_from_json(
        Json::parse(to_json(simulate(program, {.seed = seed, .end = 77}), scene).dump()), scene));
    ASSERT_TRUE(parts == whole) << seed;

    std::string order;
    std::string wanted;
    for (int run = 0; run < 200; ++run) wanted += std::to_string(run) + " ";
    const Tally each = simulate_each(
        program, {.seed = seed, .end = 200, .jobs = 3},
        [](std::uint64_t run, const State&, const Readings&, std::string& out) {
          out += std::to_string(run) + " ";
        },
        [&](std::string_view text) { order += text; });
    ASSERT_TRUE(each == whole) << seed;
    ASSERT_EQ(order, wanted);
  }
}

TEST(Simulate, ATraceIsThatRunOfSim) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Scene scene = test::scene_from(test::random_scene(seed));
    const Program program = compile(scene, scene.scenarios.back());
    Runner runner(program, seed);
    runner.run(0);
    Fixed loops = 0;
    const State traced = trace_run(program, seed, 5, [&](const TraceEvent& event) {
      loops += from_bool(event.kind == TraceEvent::Kind::loop);
      if (event.kind == TraceEvent::Kind::look) {
        EXPECT_FALSE(event.detail.ends_with(": ")) << seed;
      }
    });
    ASSERT_EQ(traced.slots, runner.run(5).slots) << seed;
    ASSERT_EQ(loops, traced.slots[kTotalLoops]);
  }
}

TEST(Simulate, ResetsAndSumsManyVariables) {
  std::string variables;
  std::string phases;
  for (int i = 0; i < 100; ++i) {
    const std::string name = "v" + std::to_string(i);
    variables += name + ": 1, ";
    phases.append(name).append(": {on_loop: ").append(name).append(" += 1}, ");
  }
  const Scene scene =
      test::scene_from("vars: {" + variables + "}\ntickets: {t: {roads: s}}\ndepots: {d: }\n" +
                       "stages: {s: {roads: d, phases: {" + phases + "}}}");
  const Tally tally = simulate(compile(scene, scene.scenarios.front()), {.end = 3000});
  for (int i = 0; i < 100; ++i) {
    ASSERT_TRUE(tally.variables[kBuiltinCount + i] == Int128{3000 + tally.phases[i].loops} * kOne)
        << i;
  }
}

}  // namespace
}  // namespace animbus
