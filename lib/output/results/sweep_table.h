#pragma once

#include <span>
#include <string>

#include "output/results/results.h"
#include "output/results/table.h"
#include "output/results/wording.h"

namespace animbus {

/// A header, and a row for each point of one sweep, with the swept values first. Outcomes that
/// never happen get no column. Every cell has passed through `escape`.
std::vector<Row> sweep_table(std::span<const Result> points,
                             std::string (*escape)(std::string_view));

/// The distinct notes of a sweep's points, or the first few.
std::vector<std::string> sweep_notes(std::span<const Result> points);

/// A report for people. The points of a sweep make one table, so they wait for its last: `write`
/// gets either those, with only their notes and what `sweep_table` reads, or one whole result.
ResultsReport grouped_report(std::function<void(std::span<const Result>)> write,
                             std::function<void(const ResultCounts&)> write_summary);

}  // namespace animbus
