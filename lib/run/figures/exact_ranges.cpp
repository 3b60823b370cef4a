#include "run/figures/exact_ranges.h"

#include <cmath>

namespace animbus {
namespace {

constexpr FigureRange kWithoutBound = {FigureRange::kEndless, FigureRange::kEndless};

// Both pass over an unknown bound.
void raise_low(FigureRange& range, double low) { range.low = std::fmax(range.low, low); }
void lower_high(FigureRange& range, double high) { range.high = std::fmin(range.high, high); }

double count_or_unknown(const std::optional<std::uint64_t>& count) {
  return count ? static_cast<double>(*count) : kUnknown;
}

FigureRange percentile_range(const LoopFigures& loops, double part, FigureRange range) {
  raise_low(range, static_cast<double>(loops.followed));
  if (!std::isfinite(loops.mean)) return range;
  // The inequalities of Markov and of Cantelli, with room for rounding.
  constexpr double kSlack = 1 + 1e-6;
  const double odds = std::sqrt(part / (1 - part));
  lower_high(range, std::floor(kSlack * loops.mean / (1 - part)));
  lower_high(range, std::floor(kSlack * (loops.mean + loops.sd * odds)));
  raise_low(range, std::ceil(loops.mean / kSlack - loops.sd / odds));
  return range;
}

FigureRange loops_range(const std::string& figure, const Result& result) {
  const LoopFigures& loops = result.loops;
  const Scenario& scenario = *result.study.scenario;
  const double endless = std::isinf(loops.mean) ? result.never_ends : 0;
  FigureRange range = {.low = 0};
  lower_high(range, count_or_unknown(loops.max));
  if (scenario.max_loops) lower_high(range, static_cast<double>(*scenario.max_loops));
  if (figure == "sd") return range;
  raise_low(range, count_or_unknown(loops.min));
  if (figure == "max") {
    if (!scenario.max_time || endless > 0) return kWithoutBound;
    raise_low(range, std::floor(loops.mean));
    raise_low(range, count_or_unknown(loops.p99));
  } else if (figure.starts_with('p')) {
    const double part = std::stod(figure.substr(1)) / 100;
    return endless > 1 - part ? kWithoutBound : percentile_range(loops, part, range);
  }
  return range;
}

}  // namespace

FigureRange range_of_missing(const Check& check, const Result& result) {
  const std::string& figure = check.metric.back();
  // The least loops or time are missing only if no run ends.
  if (figure == "min") return kWithoutBound;
  if (check.metric.front() == "loops") return loops_range(figure, result);
  FigureRange range = possible_values(result.scene(), check);
  if (check.metric.front() == "time") {
    const std::optional<Fixed> limit = result.study.scenario->max_time;
    if (limit) lower_high(range, to_double(*limit));
    if (figure == "max") raise_low(range, result.time.mean);
  }
  return range;
}

}  // namespace animbus
