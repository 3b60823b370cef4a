#include "output/results/measure_table.h"

#include <utility>

#include "output/results/wording.h"

namespace animbus {
namespace {

Row figure_cells(const MeasureRow& row) {
  if (!row.spread) return {row.figure == "first" ? "never" : "no value"};
  if (row.figure == "reached") return {percent_text(row.spread->mean)};
  if (row.is_only_a_mean) return {number_text(row.spread->mean)};
  return transformed(kSpreadFigures, [&](const SpreadFigure& figure) {
    return number_text(*row.spread.*figure.value);
  });
}

}  // namespace

std::vector<MeasureRow> measure_rows(const Result& result) {
  std::vector<MeasureRow> rows;
  for (std::size_t id = 0; id < result.measures.size(); ++id) {
    const Measure& measure = result.scene().measures[id];
    const MeasureFigures& figures = result.measures[id];
    if (measure.is_condition())
      rows.push_back({measure.name, "reached", Spread{figures.reached}, true});
    for (const auto& [name, spread] : figures.spreads(measure))
      rows.push_back({measure.name, name, *spread});
    if (measure.is_condition())
      rows.push_back({measure.name, "seconds", Spread{figures.seconds}, true});
  }
  return rows;
}

std::vector<Row> measure_table(const Result& result, std::string (*escape)(std::string_view)) {
  std::vector<Row> table = {{"Measures", ""}};
  for (const SpreadFigure& figure : kSpreadFigures) table[0].emplace_back(figure.name);
  const char* named = nullptr;
  for (const MeasureRow& row : measure_rows(result)) {
    const bool is_first = std::exchange(named, row.measure.data()) != row.measure.data();
    table.push_back({is_first ? escape(row.measure) : "", std::string(row.figure)});
    append(table.back(), figure_cells(row));
    table.back().resize(table[0].size());
  }
  return table;
}

}  // namespace animbus
