#include "model/metrics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace animbus {
namespace {

using Scale = MetricFigure::Scale;

bool holds_at(const Check& check, double value, double tolerance) {
  const bool same = std::abs(value - check.bound) <= tolerance * std::abs(check.bound);
  switch (check.comparison) {
    case Op::less: return !same && value < check.bound;
    case Op::less_equal: return same || value < check.bound;
    case Op::greater: return !same && value > check.bound;
    case Op::greater_equal: return same || value > check.bound;
    default: return same;
  }
}

std::vector<MetricFigure> spread_figures(Scale scale) {
  std::vector<MetricFigure> figures;
  for (const std::string_view name : {"mean", "min", "p50", "p90", "p95", "p99", "max"})
    figures.push_back({name, scale});
  return figures;
}

MetricFigure spread_named(std::string_view name, Scale scale) {
  return {.name = name, .figures = spread_figures(scale)};
}

std::vector<MetricFigure> measure_figures(bool of_condition, bool of_number) {
  std::vector<MetricFigure> figures;
  if (of_condition)
    figures = {{"reached", Scale::part}, spread_named("first", Scale::amount), {"seconds"}};
  if (!of_number) return figures;
  for (const std::string_view name : {"final", "lowest", "highest"})
    figures.push_back(spread_named(name, Scale::number));
  return figures;
}

}  // namespace

const std::vector<MetricGroup>& metric_groups() {
  static const MetricFigure kRate = {"rate", Scale::part};
  static const MetricFigure kCount = {"count", Scale::amount, {"sim"}};
  static const MetricFigure kLow = {"low", Scale::part, {"sim"}};
  static const MetricFigure kHigh = {"high", Scale::part, {"sim"}};
  static const MetricFigure kPartInSync = {"", Scale::part, {"sync"}};
  static const std::vector<MetricGroup> kGroups = {
      {"outcomes",
       MetricRows::outcomes,
       {kRate,
        kCount,
        kLow,
        kHigh,
        {"first_run", Scale::amount, {"sim"}},
        {.name = "where", .figures = {kRate, kCount}, .rows = MetricRows::places}}},
      {"depots", MetricRows::depots, {kRate, kCount, kLow, kHigh}},
      {"loops", MetricRows::none, {{"mean"}, {"sd"}, {"min"}, {"p50"}, {"p90"}, {"p99"}, {"max"}}},
      {"time", MetricRows::none, spread_figures(Scale::amount)},
      {"phases",
       MetricRows::phases,
       {{"share", Scale::part}, {"loops"}, {"seconds"}, {"entries"}, {"reached", Scale::part}}},
      {"roads", MetricRows::roads, {{"taken"}}},
      {"vars", MetricRows::variables, {{"mean", Scale::variable}}},
      {"promises",
       MetricRows::promises,
       {{"broken", Scale::part}, {"first_run", Scale::amount, {"sim"}}}},
      {"measures", MetricRows::measures, measure_figures(true, true)},
      {"runs", MetricRows::none, {{"", Scale::amount, {"sim", "sync"}}}},
      {"states", MetricRows::none, {{"", Scale::amount, {"solve"}}}},
      {"never_ends", MetricRows::none, {{"", Scale::part, {"solve"}}}},
      {"agreement", MetricRows::none, {kPartInSync}},
      {"missed", MetricRows::none, {kPartInSync}},
      {"bytes_per_second", MetricRows::none, {{"", Scale::amount, {"sync"}}}},
      {"ended_differently", MetricRows::none, {kPartInSync}},
  };
  return kGroups;
}

const std::vector<std::string_view>& outcome_metrics() {
  static const std::vector<std::string_view> kOutcomes = {"arrived",  "crashed", "interrupted",
                                                          "stranded", "timeout", "fault"};
  return kOutcomes;
}

std::vector<MetricFigure> figures_of(const Measure& measure) {
  return measure_figures(measure.is_condition(), !measure.is_condition());
}

const MetricFigure& figure_of(const Check& check) {
  const std::vector<std::string>& keys = check.metric;
  const MetricGroup& group = *std::ranges::find(metric_groups(), keys.front(), &MetricGroup::name);
  if (keys.size() == 1) return group.figures.front();
  const MetricFigure& figure = *std::ranges::find(
      group.figures, keys[group.rows == MetricRows::none ? 1 : 2], &MetricFigure::name);
  if (figure.figures.empty()) return figure;
  return *std::ranges::find(figure.figures, keys.back(), &MetricFigure::name);
}

std::string in_unit_of(const Check& check, double value) {
  if (std::isinf(value)) return "infinite";
  const bool as_percentage = check.text.ends_with('%') && figure_of(check).scale != Scale::amount;
  return as_percentage ? fmt::format("{:.7g}%", value * 100) : fmt::format("{:.7g}", value);
}

FigureRange possible_values(const Scene& scene, const Check& check) {
  const Scale scale = figure_of(check).scale;
  if (scale == Scale::number) return {};
  if (scale != Scale::variable) return {0, scale == Scale::part ? 1 : FigureRange::kEndless};
  const Variable& variable = *std::ranges::find(scene.variables, check.metric[1], &Variable::name);
  FigureRange range;
  if (variable.min > -kMaxFixed) range.low = to_double(variable.min);
  if (variable.max < kMaxFixed) range.high = to_double(variable.max);
  return range;
}

std::optional<bool> verdict_within(const Check& check, FigureRange range, double tolerance) {
  const bool at_low = holds_at(check, range.low, tolerance);
  const bool at_nearest =
      holds_at(check, std::min(std::max(check.bound, range.low), range.high), tolerance);
  const bool at_high = holds_at(check, range.high, tolerance);
  return at_low == at_nearest && at_low == at_high ? std::optional(at_low) : std::nullopt;
}

std::optional<Diagnostic> constant_check_warning(const Scene& scene, const Check& check) {
  const FigureRange range = possible_values(scene, check);
  const std::optional<bool> verdict = verdict_within(check, range);
  if (!verdict) return std::nullopt;
  const bool is_high = check.bound >= range.high;
  Diagnostic warning{
      .rule = "constant-check",
      .span = check.span,
      .message = fmt::format("`{}` cannot {}, since the figure is never {} {}", check.text,
                             *verdict ? "fail" : "pass", is_high ? "above" : "below",
                             in_unit_of(check, is_high ? range.high : range.low)),
      .help = "give it a bound that a change to the scene could cross"};
  Check in_percent = check;
  in_percent.bound /= 100;
  if (range.high == 1 && !check.text.ends_with('%') && !verdict_within(in_percent, range)) {
    warning.help = fmt::format("did you mean `{}%`?", check.text);
    const bool is_verbatim = check.span.text() == check.text;
    if (is_verbatim) warning.edit = replacing(check.span, check.text + "%");
  }
  return warning;
}

}  // namespace animbus
