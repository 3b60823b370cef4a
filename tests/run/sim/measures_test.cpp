#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "run/sim/runner.h"
#include "run/sim/simulate.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

Result sampled(const std::string& yaml, std::uint64_t runs) {
  const auto scene = std::make_shared<const Scene>(test::scene_from(yaml));
  const Study study{scene, {scene, &scene->scenarios.front()}};
  const Program program = study.compile();
  return sampled_result(study, program, 0, simulate(program, {.end = runs}));
}

/// It passes through `flash` in no time, and ends at 3 s.
std::string walk_with(const std::string& measures) {
  return "vars: {x: 2}\ntickets: {t: {roads: s}}\ndepots: {d: {on_enter: x = 9}}\n"
         "stages: {s: {ignitions: a, roads: {to: d, when: time >= 3}, phases: {\n"
         "  a: {roads: flash},\n"
         "  flash: {on_enter: x = -1, on_exit: x = 0, roads: {to: b, immediate: true}},\n"
         "  b: }}}\n"
         "measures: {" +
         measures + "}\n";
}

TEST(Measures, SeeAStateThatLastsNoTimeAndTheDepotsEffects) {
  const Result result = sampled(walk_with("flashed: at('s/flash'), late: at('s/b'), x: x"), 3);
  EXPECT_EQ(result.measures[0].reached, 1);
  EXPECT_EQ(result.measures[0].first->p50, 1);
  EXPECT_EQ(result.measures[0].seconds, 0);
  EXPECT_EQ(result.measures[1].seconds, 2);
  EXPECT_EQ(result.measures[2].lowest->mean, -1);
  EXPECT_EQ(result.measures[2].final->mean, 9);
}

TEST(Measures, LeaveOutWhatWouldFault) {
  const Result result =
      sampled(walk_with("big: 1 / x < 5, part: 18 / (9 - x), nobody: 1 / (x - x)"), 3);
  EXPECT_EQ(result.outcome(Outcome::arrived).rate, 1);
  EXPECT_EQ(result.measures[0].seconds, 1);
  EXPECT_EQ(result.measures[1].lowest->mean, 1.8);
  EXPECT_FALSE(result.measures[1].final.has_value());
  EXPECT_FALSE(result.measures[2].highest.has_value());
}

TEST(Measures, ReadTheClocksThatTheSceneDoesNot) {
  const Result result = sampled(walk_with("in_phase: phase_time, part: progress"), 1);
  EXPECT_EQ(result.measures[0].highest->mean, 2);
  EXPECT_EQ(result.measures[1].highest->mean, 1);
}

TEST(Measures, ChangeNoRun) {
  for (std::uint64_t seed = 0; seed < test::seed_count(60); ++seed) {
    test::SceneMix mix = {.fades = seed % 3 == 0, .layers = seed % 4 == 0, .reacts = seed % 5 == 0};
    const Scene plain = test::scene_from(test::random_scene(seed, mix));
    mix.measures = true;
    const Scene measured = test::scene_from(test::random_scene(seed, mix));
    Tally with = simulate(compile(measured, measured.scenarios[0], measured.measures), {.end = 30});
    with.measures.clear();
    ASSERT_TRUE(with == simulate(compile(plain, plain.scenarios[0]), {.end = 30})) << seed;
  }
}

TEST(Percentiles, AreRightToThreeDigits) {
  for (const char* draw : {"uniform(0, 100)", "uniform(-0.01, 0.01)",
                           "uniform(-5, 1) * uniform(0, 99999)", "randint(1, 7)"}) {
    for (const std::uint64_t runs : {1, 2, 19, 100, 1001}) {
      const std::string yaml = fmt::format(
          "vars: {{x: 0}}\ntickets: {{t: {{roads: d}}}}\ndepots: {{d: {{on_enter: 'x = {}'}}}}\n"
          "measures: {{x: x}}\n",
          draw);
      const Result result = sampled(yaml, runs);
      const Program program = result.study.compile();
      Runner runner(program, 0);
      std::vector<double> values;
      for (std::uint64_t run = 0; run < runs; ++run)
        values.push_back(to_double(runner.run(run).slots.back()));
      std::ranges::sort(values);
      for (const auto& [name, figure, percent] : kSpreadFigures) {
        if (percent == 0) continue;
        const double wanted = values[(runs * percent + 99) / 100 - 1];
        const double given = *result.measures[0].final.*figure;
        EXPECT_NEAR(given, wanted, 1e-3 * std::abs(wanted)) << draw << " " << runs << " " << name;
        EXPECT_TRUE(std::ranges::binary_search(values, given));
      }
    }
  }
}

TEST(ValueCounts, DoNotGrowWithTheRuns) {
  std::mt19937_64 random(1);
  ValueCounts counts;
  for (int run = 0; run < 200'000; ++run)
    counts.add(10 * kOne + static_cast<Fixed>(random() % (90 * kOne)));
  EXPECT_EQ(counts.bars().size(), 9000);
}

TEST(ValueCounts, ShareABarOnlyByTheirFirstFourDigits) {
  for (Fixed power = 1; power <= kMaxFixed / 10'000; power *= 10) {
    for (const Fixed sign : {-1, 1}) {
      ValueCounts counts;
      for (const Fixed value :
           {1000 * power, 1001 * power - 1, 1001 * power, 10'000 * power - 1, 10'000 * power})
        counts.add(sign * value);
      EXPECT_EQ(counts.bars().size(), 4) << sign * power;
    }
  }
}

}  // namespace
}  // namespace animbus
