#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "base/failure.h"
#include "run/figures/intervals.h"
#include "run/figures/result.h"
#include "run/figures/sweep.h"
#include "support/scenes.h"

namespace animbus {
namespace {

using testing::ElementsAre;

Study study_expecting(const std::string& check) {
  const auto scene = std::make_shared<const Scene>(
      test::scene_from("vars: {gain: 0, lit: false}\ntickets: {t: {roads: d}}\ndepots: {d: "
                       "}\nscenarios: {a: {expect: " +
                       check + "}}"));
  return {.scene = scene, .scenario = {scene, scene->scenarios.data()}};
}

CheckResult judged_at(const std::string& check, double rate, std::uint64_t runs) {
  Result result(study_expecting(check));
  result.method = runs > 0 ? Method::sim : Method::exact;
  result.runs = runs;
  result.outcomes[index_of(Outcome::crashed)].rate = rate;
  result.loops.mean = std::numeric_limits<double>::infinity();
  conclude(result);
  return result.expect.at(0);
}

TEST(Intervals, MatchTheClosedFormsAtTheEnds) {
  EXPECT_EQ(rate_interval(0, 10).low, 0);
  EXPECT_NEAR(rate_interval(0, 10).high, 1 - std::pow(0.025, 0.1), 1e-6);
  EXPECT_NEAR(rate_interval(1, 10).low, 1 - std::pow(0.975, 0.1), 1e-8);
  EXPECT_EQ(rate_interval(10, 10).high, 1);
  EXPECT_NEAR(rate_interval(0, 1e15).high * 1e15, -std::log(0.025), 1e-4);
}

TEST(Intervals, NeverRoundAwayTheirRate) {
  EXPECT_EQ(rate_interval(1e8, 1e8).low, 0.999999);
  const Confidence narrow = rate_interval(1.2345674e14, 1e15);
  EXPECT_EQ(narrow.low, 0.123456);
  EXPECT_EQ(narrow.high, 0.123457);
}

TEST(Intervals, DoNotJumpWhereTheApproximationTakesOver) {
  const Confidence below = rate_interval(1e7 - 2, 1e12);
  const Confidence above = rate_interval(1e7 + 2, 1e12);
  EXPECT_NEAR(above.low / below.low, 1, 2e-6);
  EXPECT_NEAR(above.high / below.high, 1, 1e-5);
}

TEST(Intervals, PrecisionHoldsForEveryCountWithFewRunsToSpare) {
  const auto widest = [](std::uint64_t runs) {
    const auto n = static_cast<double>(runs);
    double reach = 0;
    for (std::uint64_t count = 0; count <= runs; ++count) {
      const auto k = static_cast<double>(count);
      reach = std::max({reach, rate_interval(k, n).high - k / n, k / n - rate_interval(k, n).low});
    }
    return reach;
  };
  for (const double precision : {0.5, 0.2, 0.08}) {
    const std::uint64_t runs = runs_for_precision(precision);
    EXPECT_LE(widest(runs), precision);
    EXPECT_GT(widest(runs - 3), precision);
  }
}

TEST(Expect, SaysWhenMoreRunsWouldSettleIt) {
  const CheckResult close = judged_at("crashed < 10%", 0.098, 1000);
  EXPECT_EQ(close.passed, true);
  ASSERT_TRUE(close.inconclusive);
  EXPECT_FALSE(judged_at("crashed < 10%", 0.098, close.runs_needed.value()).inconclusive);
  EXPECT_FALSE(judged_at("crashed == 0", 0, 1000).inconclusive);
  EXPECT_FALSE(judged_at("crashed <= 0.1", 0.1, 1000).runs_needed);
}

TEST(Expect, JudgesExactFiguresToNineDigits) {
  EXPECT_EQ(judged_at("crashed == 0.3", 0.1 + 0.2, 0).passed, true);
  EXPECT_EQ(judged_at("crashed > 0.3", 0.1 + 0.2, 0).passed, false);
  EXPECT_EQ(judged_at("crashed == 0", 1e-30, 0).passed, false);
  EXPECT_EQ(judged_at("loops.mean < 1e30", 0, 0).passed, false);
}

TEST(Expect, SkipsAFigureOfAnotherCommand) {
  EXPECT_FALSE(judged_at("agreement > 0.9", 0, 10).passed.has_value());
  EXPECT_FALSE(judged_at("outcomes.crashed.high < 0.1", 0, 0).passed.has_value());
}

TEST(Undriven, FindsAnInputThatARoadWaitsForThroughAnEffect) {
  const auto scene = std::make_shared<const Scene>(
      test::scene_from("vars: {turns: 0, force: {max: 9, input: true}, idle: false}\ntickets: {t: "
                       "{roads: s}}\ndepots: {d: }\n"
                       "stages: {s: {phases: {p: }, roads: {to: d, when: turns > 3 and not idle}, "
                       "on_loop: {when: force > 2.5, do: turns += 1}}}"));
  Result result({.scene = scene, .scenario = {scene, scene->scenarios.data()}});
  result.outcomes[index_of(Outcome::timeout)].rate = 1;
  result.phases[0].entries = 1;
  conclude(result);
  ASSERT_EQ(result.undriven.size(), 1U);
  EXPECT_EQ(result.undriven[0].flag, "--set force=3");
}

TEST(Sweep, RangesIncludeTheirEndAndCountDown) {
  EXPECT_THAT(parse_sweeps({"a=0.1:0.3:0.1"})[0].values, ElementsAre(100'000, 200'000, 300'000));
  EXPECT_THAT(parse_sweeps({"a=2:-1:-2"})[0].values, ElementsAre(2 * kOne, 0));
  for (const char* bad :
       {"a", "a=", "a=1,,2", "a=1:2", "a=0:1:0", "a=1:0:1", "a=1,true", "a=0:1e12:1e-6"}) {
    EXPECT_THROW(parse_sweeps({bad}), Failure) << bad;
  }
  EXPECT_THROW(parse_sweeps({"a=1", "a=2"}), Failure);
}

TEST(Sweep, TheLastVariableVariesFastest) {
  const Study base = study_expecting("arrived == 1");
  std::vector<std::string> arguments;
  StudyList points(parse_sweeps({"gain=1,2", "lit=false,true"}));
  points.add(base);
  for (std::size_t i = 0; i < points.size(); ++i) arguments.push_back(points[i].arguments);
  EXPECT_THAT(arguments,
              ElementsAre(" --set gain=1 --set lit=false", " --set gain=1 --set lit=true",
                          " --set gain=2 --set lit=false", " --set gain=2 --set lit=true"));
  for (const char* bad : {"gian=1", "lit=1", "time=1"}) {
    EXPECT_THROW(StudyList(parse_sweeps({bad})).add(base), Failure) << bad;
  }
}

}  // namespace
}  // namespace animbus
