#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "model/scene.h"

// The figures that a check may name, and what is known of them before any run.

namespace animbus {

/// What names the rows of a group of figures.
enum class MetricRows : std::uint8_t {
  none,
  outcomes,
  depots,
  phases,
  roads,
  variables,
  promises,
  measures,
  places
};

struct MetricFigure {
  /// An `amount` is never negative. A `variable` keeps to its bounds, and a `number` has none.
  enum class Scale : std::uint8_t { part, amount, variable, number };

  /// Empty if the group's name alone is the metric.
  std::string_view name;
  Scale scale = Scale::amount;
  /// Those that measure it.
  std::vector<std::string_view> commands = {"sim", "solve"};
  /// If it is not one number: the figures in it, and what names their rows.
  std::vector<MetricFigure> figures = {};
  MetricRows rows = MetricRows::none;
};

/// The metrics `NAME`, `NAME.FIGURE` or `NAME.ROW.FIGURE`, where a figure may hold others
/// in the same way.
struct MetricGroup {
  std::string_view name;
  MetricRows rows = MetricRows::none;
  std::vector<MetricFigure> figures;
};

const std::vector<MetricGroup>& metric_groups();

/// Each is also a metric, for its rate.
const std::vector<std::string_view>& outcome_metrics();

/// Those of `measures` that a condition has, or a number.
std::vector<MetricFigure> figures_of(const Measure& measure);

const MetricFigure& figure_of(const Check& check);

/// As a percentage if the check's bound is one.
std::string in_unit_of(const Check& check, double value);

/// Where a figure lies, ends included.
struct FigureRange {
  static constexpr double kEndless = std::numeric_limits<double>::infinity();

  double low = -kEndless;
  double high = kEndless;
};

FigureRange possible_values(const Scene& scene, const Check& check);

/// Whether the check holds, if that is the same all over `range`. A value counts as equal to the
/// bound within `tolerance`, which is a part of the bound.
std::optional<bool> verdict_within(const Check& check, FigureRange range, double tolerance = 0);

/// A warning, if no run could change the check's verdict.
std::optional<Diagnostic> constant_check_warning(const Scene& scene, const Check& check);

}  // namespace animbus
