#pragma once

#include <string>
#include <vector>

#include "config.h"
#include "inputs.h"
#include "lint/lint.h"
#include "output/findings/findings.h"

namespace animbus::cli {

struct LintedFiles {
  /// In the order of the inputs, without those that proved to hold no scene.
  std::vector<FileFindings> files;
  /// For each of `files`, whether a warning fails the run.
  std::vector<bool> strict;
  /// What the readers had to assume or leave out.
  std::vector<std::string> remarks;
  /// How many of `files` are there only for a warning that they were passed over.
  std::size_t passed_over = 0;
};

/// Flags add to the settings, and win where the two disagree. Throws `Failure` for an unknown rule.
LintOptions with_settings(LintOptions options, const Config& config);

/// Lints the files in parallel, each under the flags and its own settings. What goes wrong with
/// one file is kept among its results.
LintedFiles lint_files(const std::vector<InputFile>& inputs, const Arguments& arguments);

}  // namespace animbus::cli
