#include "output/results/sweep_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "model/print.h"
#include "output/results/premise_words.h"

namespace animbus {
namespace {

constexpr std::size_t kMostMeasureColumns = 6;

std::string checks_cell(const Result& point) {
  if (point.expect.empty()) return "";
  if (point.failed_checks() > 0) return fmt::format("{} FAILED", point.failed_checks());
  if (std::ranges::any_of(point.expect, &CheckResult::inconclusive)) return "inconclusive";
  ResultCounts counts;
  counts.add(point);
  if (counts.skipped == 0) return "passed";
  return counts.passed == 0 ? "skipped"
                            : fmt::format("{} passed, {} skipped", counts.passed, counts.skipped);
}

/// The scenarios of one point stand together, so that they can be compared.
void order_by_point(std::vector<Result>& points) {
  std::map<std::vector<Fixed>, std::size_t> ranks;
  std::vector<std::pair<std::size_t, std::size_t>> order;
  for (const Result& point : points) {
    const auto values =
        transformed(point.study.swept, [](const Setting& one) { return one.value; });
    order.emplace_back(ranks.try_emplace(values, ranks.size()).first->second, order.size());
  }
  std::ranges::sort(order);
  points = transformed(order, [&](const auto& entry) { return std::move(points[entry.second]); });
}

std::string measure_cell(const Measure& measure, const MeasureFigures& figures) {
  if (measure.is_condition()) return percent_text(figures.reached);
  return figures.final ? number_text(figures.final->mean) : "no value";
}

}  // namespace

std::vector<Row> sweep_table(std::span<const Result> points,
                             std::string (*escape)(std::string_view)) {
  constexpr std::ptrdiff_t kMostDepotColumns = 6;
  constexpr std::size_t kMostPromiseColumns = 6;
  const Scene& scene = points.front().scene();
  std::vector<Row> rows(points.size() + 1);
  const auto add_column = [&](std::string_view title,
                              const std::function<std::string(const Result&)>& cell) {
    rows[0].push_back(escape(title));
    for (std::size_t i = 0; i < points.size(); ++i) rows[i + 1].push_back(escape(cell(points[i])));
  };

  for (std::size_t i = 0; i < points.front().study.swept.size(); ++i) {
    const Variable& variable = scene.variables[points.front().study.swept[i].variable];
    add_column(variable.name, [&](const Result& point) {
      return value_text(scene, variable.type, point.study.swept[i].value);
    });
  }
  if (scenarios_in(points).size() > 1)
    add_column("scenario", [](const Result& point) { return point.study.scenario->name; });
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    const auto happens = [&](const Result& point) { return point.outcomes[i].rate > 0; };
    if (std::ranges::none_of(points, happens)) continue;
    add_column(kOutcomeNames[i],
               [&](const Result& point) { return percent_text(point.outcomes[i].rate); });
  }
  const std::vector<CellId> depots = cells_of_kind(scene, CellKind::depot);
  for (const CellId id : depots) {
    if (depots.size() == 1 || std::ssize(depots) > kMostDepotColumns) break;
    add_column("at " + scene.cells[id].key,
               [&](const Result& point) { return percent_text(point.depots[id].rate); });
  }
  add_column("loops", [](const Result& point) { return number_text(point.loops.mean); });
  add_column("seconds", [](const Result& point) { return number_text(point.time.mean); });
  for (std::size_t id = 0; id < std::min(scene.measures.size(), kMostMeasureColumns); ++id) {
    const Measure& measure = scene.measures[id];
    add_column((measure.is_condition() ? "reached " : "final ") + measure.name,
               [&](const Result& point) { return measure_cell(measure, point.measures[id]); });
  }
  for (std::size_t id = 0, shown = 0; id < scene.promises.size() && shown < kMostPromiseColumns;
       ++id) {
    const auto breaks_it = [&](const Result& point) { return point.promises[id].broken > 0; };
    if (std::ranges::none_of(points, breaks_it)) continue;
    ++shown;
    add_column("broke " + scene.promises[id].name,
               [&](const Result& point) { return percent_text(point.promises[id].broken); });
  }
  const auto has_checks = [](const Result& point) { return !point.expect.empty(); };
  if (std::ranges::any_of(points, has_checks)) add_column("expect", checks_cell);
  return rows;
}

std::string sweep_alignment(std::span<const Result> points, std::size_t columns) {
  std::string alignment(columns, 'r');
  if (scenarios_in(points).size() > 1) alignment[points.front().study.swept.size()] = 'l';
  return alignment;
}

std::vector<std::string_view> scenarios_in(std::span<const Result> points) {
  std::vector<std::string_view> names;
  for (const Result& point : points) names.emplace_back(point.study.scenario->name);
  sort_unique(names);
  return names;
}

std::string sweep_method_text(const Result& point) {
  return point.method == Method::exact ? "exact" : method_text(point);
}

Premises sweep_premises(std::span<const Result> points) {
  Premises all = points.front().premises;
  for (const Result& point : points) {
    if (point.premises.undriven.empty()) all.undriven.clear();
    if (!all.player) all.player = point.premises.player;
  }
  return all;
}

std::vector<std::string> sweep_notes(std::span<const Result> points) {
  constexpr std::size_t kMostNotes = 5;
  std::vector<std::string> notes;
  for (const Result& point : points) {
    for (const std::string& note : point.notes) {
      if (notes.size() < kMostNotes && !contains(notes, note)) notes.push_back(note);
    }
  }
  if (const std::size_t all = points.front().measures.size(); all > kMostMeasureColumns) {
    notes.push_back(fmt::format("{} not shown; --format csv --table measures has them all",
                                counted(all - kMostMeasureColumns, "measure")));
  }
  append(notes, premise_notes(sweep_premises(points)));
  return notes;
}

ResultsReport grouped_report(const std::function<void(std::span<const Result>)>& write,
                             std::function<void(const ResultCounts&)> write_summary) {
  const auto points = std::make_shared<std::vector<Result>>();
  const auto counts = std::make_shared<ResultCounts>();
  const auto write_sweep = [=] {
    order_by_point(*points);
    write(std::exchange(*points, {}));
  };
  const auto add = [=](const Result& result) {
    counts->add(result);
    if (!points->empty() && !in_one_sweep(points->front().study, result.study)) write_sweep();
    if (result.study.swept.empty()) return write({&result, 1});
    Result point = result;
    if (!points->empty()) {
      share_scene(point, points->back());
      const auto& scenario = points->back().study.scenario;
      if (scenario->name == point.study.scenario->name) point.study.scenario = scenario;
    }
    point.where = {};
    point.phases = std::vector<PhaseFigures>();
    point.roads = std::vector<double>();
    point.variables = std::vector<double>();
    point.loops = {.mean = result.loops.mean};
    points->push_back(std::move(point));
  };
  return {add, [points, counts, write_sweep,
                write_summary = std::move(write_summary)](const ReportGaps& /*gaps*/) {
            if (!points->empty()) write_sweep();
            write_summary(*counts);
          }};
}

}  // namespace animbus
