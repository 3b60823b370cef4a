#pragma once

#include <span>
#include <vector>

#include "run/figures/result.h"

// Two-sided tests. Each gives the chance of so large a difference if nothing has changed.

namespace animbus {

struct SampledRate {
  double rate = 0;
  /// 0 for an exact rate.
  double runs = 0;
};

/// Fisher's exact test, or the binomial test if one is exact. One is sampled.
double rate_p_value(SampledRate a, SampledRate b);

struct SampledMean {
  double mean = 0;
  /// The standard error, and the degrees of freedom of that estimate.
  double error = 0;
  double freedom = 1;
};

/// Welch's test. One has an error above 0.
double mean_p_value(SampledMean a, SampledMean b);

struct SpreadMean {
  double mean = 0;
  /// 0 for an exact mean.
  double runs = 0;
  /// Of one run, and the degrees of freedom of that estimate.
  double deviation = 0;
  double freedom = 1;
};

/// Welch's test with the wider of the two deviations: with skewed figures, a sample that lacks the
/// long runs also understates its spread. One in which all runs are alike may just have missed an
/// odd one, which is off by `odd_run`.
double wider_spread_p_value(SpreadMean a, SpreadMean b, double odd_run);

/// A phase's share of the loops varies at most as a rate of this many runs does. The worst case is
/// that the phase fills the longest runs and is absent from the rest.
double runs_behind_share(std::span<const LoopFigures::Bar> histogram, double share);

/// The histogram that so many runs of an exact result would have on average. What it lacks of its
/// tail is one bar, which makes up the mean and the deviation.
std::vector<LoopFigures::Bar> expected_histogram(const LoopFigures& exact, double runs);

/// Holm's adjustment: if all that come out at most some level are called real, the chance that any
/// of them is noise is at most that level.
std::vector<double> adjusted_for_many(const std::vector<double>& p_values);

}  // namespace animbus
