#pragma once

#include <string_view>
#include <vector>

#include "output/results/table.h"
#include "run/figures/result.h"

namespace animbus {

/// One figure of a measure. `reached` and `seconds` are means over the runs, and have nothing else.
struct MeasureRow {
  std::string_view measure;
  std::string_view figure;
  /// Empty if no run counts.
  std::optional<Spread> spread;
  bool is_only_a_mean = false;
};

std::vector<MeasureRow> measure_rows(const Result& result);

/// Those for people, under a header: a measure's name stands in its first row. Each name has passed
/// through `escape`.
std::vector<Row> measure_table(const Result& result, std::string (*escape)(std::string_view));

}  // namespace animbus
