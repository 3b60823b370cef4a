#include "run/figures/exact_ranges.h"

#include <algorithm>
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

const SpreadFigure& spread_figure(const Check& check) {
  return *std::ranges::find(kSpreadFigures, check.metric.back(), &SpreadFigure::name);
}

/// A figure that is unknown lies between its neighbours.
FigureRange within_spread(const Spread& spread, const SpreadFigure& figure, FigureRange range) {
  if (std::isinf(spread.*figure.value)) return kWithoutBound;
  raise_low(range, spread.min);
  lower_high(range, spread.max);
  for (const SpreadFigure& other : kSpreadFigures) {
    const bool is_below =
        other.percent != 0 && (other.percent < figure.percent || figure.name == "max");
    if (is_below) raise_low(range, spread.*other.value);
  }
  return range;
}

FigureRange measure_range(const Check& check, const Result& result) {
  const std::vector<Measure>& measures = result.scene().measures;
  const auto measure = std::ranges::find(measures, check.metric[1], &Measure::name);
  const MeasureFigures& figures = result.measures[measure - measures.begin()];
  const FigureRange range = possible_values(result.scene(), check);
  for (const auto& [name, spread] : figures.spreads(*measure)) {
    if (name == check.metric[2] && *spread)
      return within_spread(**spread, spread_figure(check), range);
  }
  return check.metric[2] == "seconds" && std::isinf(figures.seconds) ? kWithoutBound : range;
}

}  // namespace

FigureRange range_of_missing(const Check& check, const Result& result) {
  const std::string& figure = check.metric.back();
  if (check.metric.front() == "measures") return measure_range(check, result);
  // The least loops or time are missing only if no run ends.
  if (figure == "min") return kWithoutBound;
  if (check.metric.front() == "loops") return loops_range(figure, result);
  FigureRange range = possible_values(result.scene(), check);
  if (check.metric.front() == "time") {
    const std::optional<Fixed> limit = result.study.scenario->max_time;
    if (limit) lower_high(range, to_double(*limit));
    if (figure == "max") raise_low(range, result.time.mean);
    if (const SpreadFigure& wanted = spread_figure(check); wanted.percent != 0) {
      raise_low(range, result.time.followed);
      // Markov's inequality.
      lower_high(range, result.time.mean / (1 - wanted.percent / 100.0));
      return within_spread(result.time, wanted, range);
    }
  } else if (check.metric.front() == "outcomes") {
    const auto outcome = std::ranges::find(kOutcomeNames, check.metric[1]) - kOutcomeNames.begin();
    lower_high(range, result.outcomes.at(outcome).rate);
  }
  return range;
}

}  // namespace animbus
