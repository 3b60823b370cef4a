#include "run/diff/noise.h"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <numeric>

namespace animbus {
namespace {

/// Past so many cases of the rarer kind, the normal approximation is as good as the exact test.
constexpr double kManyCases = 20'000;

double regularised_beta(double a, double b, double x) {
  namespace policies = boost::math::policies;
  return boost::math::ibeta(a, b, x, policies::make_policy(policies::promote_double<false>()));
}

double normal_p_value(double difference, double variance) {
  return std::erfc(std::abs(difference) / std::sqrt(2 * variance));
}

/// Twice the smaller tail at `seen` of a distribution on `low..high`, given each term's ratio to
/// the one before it. Boost's own hypergeometric counts only to 2^32.
template <class Ratio>
double twice_the_tail(double low, double high, double seen, Ratio ratio_to_previous) {
  std::vector<double> logs = {0};
  for (auto k = static_cast<std::int64_t>(low) + 1; k <= static_cast<std::int64_t>(high); ++k) {
    logs.push_back(logs.back() + std::log(ratio_to_previous(static_cast<double>(k))));
  }
  const double peak = *std::max_element(logs.begin(), logs.end());
  double below = 0;
  double above = 0;
  double all = 0;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    const double term = std::exp(logs[i] - peak);
    const double k = low + static_cast<double>(i);
    below += k <= seen ? term : 0;
    above += k >= seen ? term : 0;
    all += term;
  }
  return std::min(1.0, 2 * std::min(below, above) / all);
}

double fisher_p_value(SampledRate a, SampledRate b) {
  const double seen = std::round(a.rate * a.runs);
  const double cases = seen + std::round(b.rate * b.runs);
  const double low = std::max(0.0, cases - b.runs);
  const double high = std::min(a.runs, cases);
  if (high - low > kManyCases) {
    const double pooled = cases / (a.runs + b.runs);
    return normal_p_value(a.rate - b.rate, pooled * (1 - pooled) * (1 / a.runs + 1 / b.runs));
  }
  return twice_the_tail(low, high, seen, [&](double k) {
    return (cases - k + 1) * (a.runs - k + 1) / (k * (b.runs - cases + k));
  });
}

double binomial_p_value(SampledRate sample, double rate) {
  const double n = sample.runs;
  const double seen = std::round(sample.rate * n);
  if (n * rate * (1 - rate) > kManyCases) {
    return normal_p_value(sample.rate - rate, rate * (1 - rate) / n);
  }
  const double above = seen == 0 ? 1 : regularised_beta(seen, n - seen + 1, rate);
  const double below = seen == n ? 1 : regularised_beta(n - seen, seen + 1, 1 - rate);
  return std::min(1.0, 2 * std::min(below, above));
}

}  // namespace

double rate_p_value(SampledRate a, SampledRate b) {
  if (a.runs == 0) return binomial_p_value(b, a.rate);
  return b.runs == 0 ? binomial_p_value(a, b.rate) : fisher_p_value(a, b);
}

double mean_p_value(SampledMean a, SampledMean b) {
  constexpr double kAsGoodAsNormal = 1e6;
  const double error = std::hypot(a.error, b.error);
  const double t = (a.mean - b.mean) / error;
  const auto doubt = [&](SampledMean of) { return std::pow(of.error / error, 4) / of.freedom; };
  const double freedom = 1 / (doubt(a) + doubt(b));
  if (!std::isfinite(t)) return a.mean == b.mean ? 1 : 0;
  if (freedom > kAsGoodAsNormal) return normal_p_value(t, 1);
  return regularised_beta(freedom / 2, 0.5, freedom / (freedom + t * t));
}

double wider_spread_p_value(SpreadMean a, SpreadMean b, double odd_run) {
  const double deviation = std::max(a.deviation, b.deviation);
  const auto sampled = [&](const SpreadMean& of) -> SampledMean {
    if (of.runs == 0) return {of.mean};
    return {of.mean, std::hypot(deviation / std::sqrt(of.runs), odd_run / of.runs), of.freedom};
  };
  return mean_p_value(sampled(a), sampled(b));
}

double runs_behind_share(std::span<const LoopFigures::Bar> histogram, double share) {
  const double part = std::max(std::min(share, 1 - share), 1e-15);
  double loops = 0;
  double squares = 0;
  for (const auto& [length, runs] : histogram) {
    loops += static_cast<double>(length) * runs;
    squares += static_cast<double>(length) * static_cast<double>(length) * runs;
  }
  if (loops == 0) return 1;
  double to_place = part * loops;
  double placed_squares = 0;
  for (auto bar = histogram.rbegin(); bar != histogram.rend() && to_place > 0; ++bar) {
    const double placed = std::min(to_place, static_cast<double>(bar->loops) * bar->amount);
    placed_squares += placed * static_cast<double>(bar->loops);
    to_place -= placed;
  }
  const double variance = ((1 - 2 * part) * placed_squares + part * part * squares) / loops / loops;
  return std::clamp(std::round(part * (1 - part) / variance), 1.0, 1e15);
}

std::vector<LoopFigures::Bar> expected_histogram(const LoopFigures& exact, double runs) {
  std::vector<LoopFigures::Bar> bars;
  double loops = exact.mean;
  double squares = exact.mean * exact.mean + exact.sd * exact.sd;
  for (const auto& [length, chance] : exact.histogram) {
    bars.push_back({length, chance * runs});
    loops -= static_cast<double>(length) * chance;
    squares -= static_cast<double>(length) * static_cast<double>(length) * chance;
  }
  constexpr double kRounding = 1e-6;
  if (loops > kRounding * exact.mean && squares > 0) {
    const double length = std::clamp(std::ceil(squares / loops), 1.0, 1e18);
    bars.push_back({static_cast<std::uint64_t>(length), loops / length * runs});
  }
  return bars;
}

std::vector<double> adjusted_for_many(const std::vector<double>& p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order,
                           [&](std::size_t a, std::size_t b) { return p_values[a] < p_values[b]; });
  std::vector<double> adjusted(p_values.size());
  double so_far = 0;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    const auto left = static_cast<double>(order.size() - rank);
    so_far = std::clamp(left * p_values[order[rank]], so_far, 1.0);
    adjusted[order[rank]] = so_far;
  }
  return adjusted;
}

}  // namespace animbus
