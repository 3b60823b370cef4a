#include "run/diff/distribution.h"

#include <algorithm>
#include <cmath>

#include "run/diff/noise.h"

namespace animbus {
namespace {

/// The part of itself by which a bar's value, or a percentile, may be off.
constexpr double kWidthOfABar = 0.001;
constexpr double kPercentileRounding = 0.005;

}  // namespace

Distribution::Distribution(const Spread& spread, double runs)
    : spread_(spread), runs_(runs), deviation_(widest_deviation(spread)) {
  if (std::isfinite(spread.min)) ranks_.push_back({spread.min, 0, 0});
  for (const SpreadFigure& figure : kSpreadFigures) {
    const float part = static_cast<float>(figure.percent) / 100;
    if (part > 0 && std::isfinite(spread.*figure.value))
      ranks_.push_back({spread.*figure.value, part, part});
  }
  if (std::isfinite(spread.max)) ranks_.push_back({spread.max, 1, 1});
}

Distribution::Distribution(const Spread& spread, std::span<const ValueCounts::Bar> bars)
    : spread_(spread) {
  constexpr double kFinestStep = 0.004;
  for (const ValueCounts::Bar& bar : bars) runs_ += static_cast<double>(bar.runs);
  double so_far = 0;
  double variance = 0;
  for (const ValueCounts::Bar& bar : bars) {
    const double value = to_double(bar.lowest);
    const double below = so_far / runs_;
    so_far += static_cast<double>(bar.runs);
    const double distance = std::abs(value - spread.mean) + kWidthOfABar * std::abs(value);
    variance += distance * distance * static_cast<double>(bar.runs) / runs_;
    if (ranks_.empty() || so_far / runs_ - ranks_.back().up_to >= kFinestStep || so_far == runs_)
      ranks_.push_back({value, static_cast<float>(below), static_cast<float>(so_far / runs_)});
  }
  deviation_ = std::min(std::sqrt(variance), widest_deviation(spread));
}

double Distribution::most_up_to(double value) const {
  const auto above = std::ranges::find_if(ranks_, [&](const Rank& at) { return at.value > value; });
  return above != ranks_.end() ? above->below : 1;
}

double Distribution::least_below(double value) const {
  const auto at = std::ranges::find_if(ranks_, [&](const Rank& it) { return it.value >= value; });
  return at != ranks_.begin() ? std::prev(at)->up_to : 0;
}

double widest_deviation(const Spread& spread) {
  const double variance = (spread.max - spread.mean) * (spread.mean - spread.min);
  return std::isfinite(variance) ? std::sqrt(std::max(variance, 0.0)) : kUnknown;
}

double percentile_p_value(const Distribution& a, const Distribution& b,
                          const SpreadFigure& figure) {
  const bool rises = a.spread().*figure.value < b.spread().*figure.value;
  const Distribution& lower = rises ? a : b;
  const Distribution& higher = rises ? b : a;
  const double low = lower.spread().*figure.value;
  const double high = higher.spread().*figure.value;
  const double margin = 2 * kPercentileRounding * std::max(std::abs(low), std::abs(high));
  const double part = figure.percent / 100.0;
  const auto evidence = [&](double of_lower, double of_higher) {
    if (of_lower <= of_higher) return 1.0;
    return rate_p_value({of_lower, lower.runs()}, {of_higher, higher.runs()});
  };
  return std::min(1.0, 2 * std::min(evidence(part, higher.most_up_to(low + margin)),
                                    evidence(lower.least_below(high - margin), part)));
}

}  // namespace animbus
