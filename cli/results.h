#pragma once

#include <memory>
#include <vector>

#include "command.h"
#include "console.h"
#include "project/selection.h"
#include "verdict_messages.h"

namespace animbus::cli {

/// `--format` and `--table`, for the commands that print `Result`s.
std::vector<Flag> result_flags();

/// Throws `Failure` if those flags do not go together. Call it before any long work.
void check_result_flags(const Arguments& arguments);

/// Writes the results of `studies` as they come.
class ResultPrinter {
 public:
  /// Throws `Failure` if the format cannot take so many.
  ResultPrinter(const Studies& studies, const Arguments& arguments, Output& output);

  void add(const Result& result);
  /// Finishes the output, unless it is a file and there is no result to replace it with. Counts
  /// what has gone wrong with `studies` by now, failed checks and faults.
  ExitStatus finish();

 private:
  const Studies& studies_;
  Output& output_;
  VerdictMessages messages_;
  std::vector<std::string> omissions_;
  ResultsReport report_;
  bool has_results_ = false;
};

}  // namespace animbus::cli
