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

/// A report for people. The points of a sweep make one table, so they wait for its last.
class GroupedReport : public ResultsReport {
 public:
  void add(const Result& result) final;
  void finish(const ReportGaps& gaps) final;

 private:
  virtual void write_single(const Result& result) = 0;
  /// The points have only what `sweep_table` reads, their checks and their notes.
  virtual void write_sweep(std::span<const Result> points) = 0;
  virtual void write_summary(const ResultCounts& counts) = 0;

  void end_sweep();

  std::vector<Result> points_;
  ResultCounts counts_;
};

}  // namespace animbus
