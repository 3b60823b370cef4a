#include "run/diff/noise.h"

#include <gmock/gmock.h>

namespace animbus::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;

TEST(Noise, FishersTestGivesTheTeaTastersOdds) {
  EXPECT_NEAR(rate_p_value({1, 4}, {0, 4}), 2.0 / 70, 1e-12);
  EXPECT_NEAR(rate_p_value({0.75, 4}, {0.25, 4}), 34.0 / 70, 1e-12);
}

TEST(Noise, AnExactRateIsTestedAsACoin) {
  EXPECT_NEAR(rate_p_value({0.9, 10}, {0.5}), 22.0 / 1024, 1e-12);
  EXPECT_EQ(rate_p_value({0}, {0.001, 1000}), 0) << "it cannot happen, and did";
}

TEST(Noise, TheApproximationTakesOverSmoothly) {
  // Both are two standard errors apart; only the first is small enough to be summed.
  EXPECT_NEAR(rate_p_value({0.505, 20'000}, {0.495, 20'000}), 0.0455, 0.002);
  EXPECT_NEAR(rate_p_value({0.5000005, 2e12}, {0.4999995, 2e12}), 0.0455, 0.0001);
  EXPECT_NEAR(rate_p_value({1e-14, 1e15}, {0, 1e15}), 2.0 / 1024, 1e-6);
}

TEST(Noise, WelchsTestMindsFewRuns) {
  // With one degree of freedom, t follows the Cauchy distribution.
  EXPECT_NEAR(mean_p_value({1, 1, 1}, {0}), 0.5, 1e-12);
  EXPECT_NEAR(mean_p_value({1.959964, 1, 1e9}, {0}), 0.05, 1e-6);
}

TEST(Noise, AShareOfEqualRunsIsARateAndOneLongRunMakesItVaguer) {
  const std::vector<LoopFigures::Bar> even = {{10, 1000}};
  const std::vector<LoopFigures::Bar> uneven = {{10, 999}, {10'000, 1}};
  EXPECT_EQ(runs_behind_share(even, 0.3), 1000);
  EXPECT_LT(runs_behind_share(uneven, 0.3), 5);
}

TEST(Noise, HolmsAdjustmentKeepsTheOrder) {
  EXPECT_THAT(adjusted_for_many({0.04, 0.01, 0.03, 0.9}),
              ElementsAre(DoubleEq(0.09), DoubleEq(0.04), DoubleEq(0.09), DoubleEq(0.9)));
}

}  // namespace
}  // namespace animbus::test
