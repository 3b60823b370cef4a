#pragma once

#include <memory>
#include <vector>

#include "command.h"
#include "console.h"
#include "project/selection.h"
#include "verdict_messages.h"

namespace animbus::cli {

/// `--format`, `--table` and `--also`, for the commands that print `Result`s.
std::vector<Flag> result_flags();

/// The outputs that those flags and `-o` ask for. Open them before any long work.
class ResultOutputs {
 public:
  struct One {
    std::string format;
    std::string table;
    std::unique_ptr<Output> output;
  };

  /// Throws `Failure` if the flags do not go together, or a file may not be written.
  explicit ResultOutputs(const Arguments& arguments);

  /// That of `--format`, and then those of `--also`.
  std::span<const One> all() const { return all_; }
  Output& main() const { return *all_.front().output; }

 private:
  std::vector<One> all_;
};

/// Writes the results of `studies` as they come.
class ResultPrinter {
 public:
  /// Throws `Failure` if a format cannot take so many.
  ResultPrinter(const Studies& studies, const Arguments& arguments,
                std::span<const ResultOutputs::One> outputs);

  void add(const Result& result);
  /// Finishes each output, unless it is a file and there is no result to replace it with. Counts
  /// what has gone wrong with `studies` by now, failed checks and faults. `other` is finished
  /// together with them.
  ExitStatus finish(Output* other = nullptr);

 private:
  ResultsReport report_for(const ResultOutputs::One& one, unsigned jobs);

  const Studies& studies_;
  VerdictMessages messages_;
  std::vector<std::string> omissions_;
  std::vector<std::pair<ResultsReport, Output*>> reports_;
  bool has_results_ = false;
};

}  // namespace animbus::cli
