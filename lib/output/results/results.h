#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "base/json.h"
#include "base/style.h"
#include "base/text.h"
#include "run/figures/result.h"
#include "run/figures/sweep.h"

// The reports of `sim`, `solve` and `merge`; each is in a file of its own.

namespace animbus {

/// What a report that is read apart from the command's messages must say besides its results.
struct ReportGaps {
  /// Some of the scenes that were asked for have no result.
  bool is_incomplete = false;
  /// Those that are known, each with its name and why.
  std::vector<std::string> not_run;
  /// What may have been meant as a scene or a part of one.
  std::vector<std::string> passed_over;
  /// What was run otherwise than it was given.
  std::vector<std::string> clamped;
};

/// Writes each result as soon as its format allows.
struct ResultsReport {
  std::function<void(const Result&)> add;
  std::function<void(const ReportGaps&)> finish = [](const ReportGaps& /*gaps*/) {};
};

ResultsReport text_report(Style style, const Sink& out);
ResultsReport markdown_report(const Sink& out);
ResultsReport json_report(bool as_lines, Sink out);
/// A scene that was not run is a case in error, so that it does not look like a pass.
ResultsReport junit_report(Sink out);

inline constexpr std::array<std::string_view, 10> kCsvTables = {
    "summary", "phases", "depots",   "roads", "vars",
    "loops",   "expect", "promises", "where", "measures"};
/// `table` is one of `kCsvTables`. The `swept` names get a column each, after all others.
ResultsReport csv_report(std::string_view table, const std::vector<std::string>& swept, Sink out);

/// The fields `file,scene,scenario,set`.
std::string csv_identity(const Study& study);
/// The field `remarks`: what the figures rest on.
std::string csv_remarks(const Premises& premises);
/// `header`, which has no line end, with a column for each swept name; `set.NAME` if it has that.
std::string csv_header(std::string header, const std::vector<std::string>& swept);
/// The fields of those columns.
std::vector<std::string> csv_swept_values(const Study& study);

/// The names that the studies of a list are swept over.
std::vector<std::string> swept_names(const StudyList& studies);

/// Writes objects as one JSON array, or one to a line.
class JsonList {
 public:
  JsonList(bool as_lines, Sink out) : as_lines_(as_lines), out_(std::move(out)) {}

  void add(const Json& object);
  void finish();

 private:
  bool as_lines_;
  Sink out_;
  /// Its comma is not yet known, and a message or the progress line must find no line half written.
  std::string last_line_;
};

}  // namespace animbus
