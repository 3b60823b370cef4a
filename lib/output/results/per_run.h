#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "run/figures/sweep.h"
#include "run/sim/simulate.h"

namespace animbus {

/// A row for each run, of any number of studies. Tables have a column for every variable and every
/// figure of a measure of any of their scenes.
class PerRunReport {
 public:
  /// Throws `Failure` unless `format` is text, json, jsonl, csv or markdown.
  PerRunReport(std::string_view format, const StudyList& studies, Sink out);

  /// Simulates the batch and writes its rows.
  Tally add(const Study& study, const Program& program, const Batch& batch);
  void finish();

 private:
  enum class Layout { text, json, jsonl, csv, markdown };

  RunFormatter json_rows(const Study& study) const;
  RunFormatter table_rows(const Study& study) const;
  std::string escape(std::string_view text) const;
  std::string table_line(const std::vector<std::string>& cells) const;
  void write_header(const Study* study);
  void write_rows(std::string_view rows);

  Layout layout_;
  Sink out_;
  std::vector<std::string> variables_;
  /// Each is `MEASURE.FIGURE`.
  std::vector<std::string> figures_;
  std::vector<std::string> swept_;
  /// Of the text's columns.
  std::vector<std::size_t> widths_ = {7, 11, 12, 12, 6, 10};
  bool has_rows_ = false;
};

}  // namespace animbus
