#pragma once

#include <span>
#include <string>

#include "output/results/results.h"
#include "output/results/table.h"
#include "output/results/wording.h"

namespace animbus {

/// A header, and a row for each point of one scene's sweep under each scenario, with the swept
/// values first. Outcomes that never happen get no column. Every cell has passed through `escape`.
std::vector<Row> sweep_table(std::span<const Result> points,
                             std::string (*escape)(std::string_view));

/// For a table of that many columns.
std::string sweep_alignment(std::span<const Result> points, std::size_t columns);

std::vector<std::string_view> scenarios_in(std::span<const Result> points);
/// What all points of a sweep share of `method_text`.
std::string sweep_method_text(const Result& point);

/// The distinct notes of a sweep's points, or the first few.
std::vector<std::string> sweep_notes(std::span<const Result> points);
/// Nothing drives a sweep only if none of its scenarios does.
Premises sweep_premises(std::span<const Result> points);

/// A report for people. The points of a scene's sweep make one table, so they wait for its last:
/// `write` gets either those, with only their notes and what `sweep_table` reads, or one whole
/// result.
ResultsReport grouped_report(const std::function<void(std::span<const Result>)>& write,
                             std::function<void(const ResultCounts&)> write_summary);

}  // namespace animbus
