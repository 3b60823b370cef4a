#include "run/figures/intervals.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

#include "base/fixed.h"

namespace animbus {
namespace {

constexpr double kTail = 0.025;
constexpr double kNormalQuantile = 1.959963984540054;

double to_six_digits(double value) { return parse_double(fmt::format("{:.6g}", value)).value(); }

/// The nearest six digits to `limit`, unless that would leave no room between it and `rate`.
double printed_limit(double limit, double rate) {
  const double nearest = to_six_digits(limit);
  if (limit == rate || (limit < rate ? nearest < rate : nearest > rate)) return nearest;
  double printed = nearest;
  while (printed == nearest) {
    limit *= limit < rate ? 1 - 2e-7 : 1 + 2e-7;
    printed = to_six_digits(limit);
  }
  return printed;
}

/// The `tail` quantile of a beta distribution.
double beta_quantile(double a, double b, double tail) {
  // Past this size Boost's iterations take seconds, and the skew-corrected normal is as exact.
  constexpr double kLarge = 1e7;
  // With `long double`, which differs by machine, Boost would not even start under Valgrind.
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  if (std::min(a, b) < kLarge) return boost::math::ibeta_inv(a, b, tail, InDoubles());
  const double z = tail < 0.5 ? -kNormalQuantile : kNormalQuantile;
  const double n = a + b;
  const double sd = std::sqrt(a / n * b / n / (n + 1));
  return a / n + sd * z + (z * z - 1) * (b - a) / (3 * n * (n + 2));
}

double upper_limit(double count, double runs) {
  return count >= runs ? 1 : beta_quantile(count + 1, runs - count, 1 - kTail);
}

/// The interval reaches furthest above the rate a little below one half, and it is symmetric.
double widest_reach(std::uint64_t runs) {
  const auto reach = [n = static_cast<double>(runs)](std::uint64_t count) {
    return upper_limit(static_cast<double>(count), n) - static_cast<double>(count) / n;
  };
  std::uint64_t low = 0;
  std::uint64_t high = runs / 2;
  while (high - low > 2) {
    const std::uint64_t third = (high - low) / 3;
    if (reach(low + third) < reach(high - third)) {
      low += third;
    } else {
      high -= third;
    }
  }
  return std::max({reach(low), reach((low + high) / 2), reach(high)});
}

}  // namespace

Confidence rate_interval(double count, double runs) {
  const double low = count <= 0 ? 0 : beta_quantile(count, runs - count + 1, kTail);
  return {printed_limit(low, count / runs), printed_limit(upper_limit(count, runs), count / runs)};
}

Confidence mean_interval(double mean, double sd, double runs) {
  const double reach = kNormalQuantile * sd / std::sqrt(runs);
  return {mean - reach, mean + reach};
}

std::uint64_t runs_for_precision(double precision) {
  // Printing to six digits may move a limit by this much.
  const double allowed = precision - 5e-7;
  // The normal approximation with a continuity correction falls short by a few runs at most.
  const double root = kNormalQuantile / (2 * allowed);
  auto runs = static_cast<std::uint64_t>(std::max(1.0, root * root + 1 / allowed - 3));
  while (widest_reach(runs) > allowed) runs += 1 + runs / 100'000;
  return runs;
}

}  // namespace animbus
