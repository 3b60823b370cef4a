#include "run/tune/aims.h"

#include <algorithm>
#include <cmath>

#include "base/lists.h"
#include "model/metrics.h"
#include "run/tune/knob.h"

// Only sums, products, quotients and square roots, which every machine rounds alike.

namespace animbus::tuning {
namespace {

/// Two points of a rate near 30%, one near 5%, or 3.5% of an amount.
constexpr double kAmpleRoom = 0.035;
constexpr double kNarrowMiss = 1e-9;
constexpr double kNoFigure = -2;

double rate_position(double rate) {
  rate = std::clamp(rate, 0.0, 1.0);
  return std::sqrt(rate) - std::sqrt(1 - rate);
}

/// Above 0 if `value` is above the bound, and never beyond 2 either way.
double offset_from_bound(const Check& check, double value) {
  if (figure_of(check).scale == MetricFigure::Scale::part)
    return rate_position(value) - rate_position(check.bound);
  if (std::isinf(value)) return value > 0 ? 1 : -1;
  const double part = (value - check.bound) / (check.bound == 0 ? 1 : std::abs(check.bound));
  return part / (1 + std::abs(part));
}

std::vector<double> sides_of(const Check& check) {
  if (check.comparison == Op::equal) return {1, -1};
  return {check.comparison == Op::less || check.comparison == Op::less_equal ? -1.0 : 1.0};
}

/// Less than ample where the values that pass are a narrow band.
double room_for(const Check& check, double side, const Study& study) {
  const FigureRange possible = possible_values(*study.scene, check);
  double width = side * offset_from_bound(check, side > 0 ? possible.high : possible.low);
  for (const Check& other : study.scenario->expect) {
    if (other.metric == check.metric && contains(sides_of(other), -side))
      width = std::min(width, side * offset_from_bound(check, other.bound));
  }
  return std::clamp(width / 3, 0.0, kAmpleRoom);
}

/// Where no run crashes or every run does, the rate is flat. The integrity that is left, or the
/// loops that a run lasts, still tell which way the edge is.
double depth_of_plateau(const Check& check, const Result& result) {
  constexpr double kDeepest = 0.5;
  constexpr double kUsualLoops = 30;
  if (check.metric != std::vector<std::string>{"outcomes", "crashed", "rate"}) return 0;
  const double rate = result.outcome(Outcome::crashed).rate;
  double depth = 0;
  if (rate == 0)
    depth = result.variables[kIntegrity] /
            to_double(full_integrity(result.scene(), *result.study.scenario));
  if (rate == 1) depth = kUsualLoops / (kUsualLoops + result.loops.mean);
  return std::isfinite(depth) ? kDeepest * depth : 0;
}

}  // namespace

std::vector<Aim> aims_of(const Study& study, Method method) {
  std::vector<Aim> aims;
  std::size_t index = 0;
  for (const Check& check : study.scenario->expect) {
    for (const double side : sides_of(check)) {
      const double room = room_for(check, side, study);
      if (is_measured_by(check, method))
        aims.push_back({index, &check, side, room, room > 0 && !is_extreme(check)});
    }
    ++index;
  }
  for (const Promise& promise : study.scene->promises) {
    if (promise.is_judged_by_runs()) aims.push_back({index});
    ++index;
  }
  aims.push_back({index});
  return aims;
}

double value_of(const Aim& aim, const Result& result) {
  return aim.check < result.expect.size() ? result.expect[aim.check].value
                                          : result.outcome(Outcome::fault).rate;
}

double position_of(const Aim& aim, const Result& result) {
  const double value = value_of(aim, result);
  if (std::isnan(value)) return kUnknown;
  return aim.given != nullptr ? offset_from_bound(*aim.given, value)
                              : rate_position(value) - rate_position(0);
}

double margin_of(const Aim& aim, const Result& result) {
  const bool passed = aim.check < result.expect.size() ? result.expect[aim.check].passed == true
                                                       : value_of(aim, result) == 0;
  const double margin = aim.side * position_of(aim, result);
  if (std::isnan(margin)) return passed ? aim.room : kNoFigure;
  if (passed) return std::max(margin, 0.0);
  if (aim.given == nullptr) return std::min(margin, -kNarrowMiss);
  if (margin > 0 && aim.given->comparison == Op::equal) return margin;
  return std::min(margin, -kNarrowMiss) - depth_of_plateau(*aim.given, result);
}

double noise_of(std::uint64_t runs) { return 0.65 / std::sqrt(static_cast<double>(runs)); }

bool is_measured_by(const Check& check, Method method) {
  return contains(figure_of(check).commands, method == Method::sim ? "sim" : "solve");
}

bool is_extreme(const Check& check) {
  return check.metric.back() == "min" || check.metric.back() == "max";
}

bool depends_on_runs(const Check& check) {
  return is_measured_by(check, Method::sim) && !is_measured_by(check, Method::exact) &&
         contains(std::array{"count", "low", "high", "first_run", "runs"}, check.metric.back());
}

}  // namespace animbus::tuning
