#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "lint/lint.h"
#include "output/findings/findings.h"
#include "project/project.h"

namespace animbus {

struct LintedFiles {
  /// In the order of the inputs, without those that proved to hold no scene.
  std::vector<FileFindings> files;
  /// What the readers had to assume or leave out.
  std::vector<std::string> remarks;
};

/// Adds the settings that hold for the file; `options` win where the two disagree. Throws `Failure`
/// for an unknown rule.
LintOptions with_settings(LintOptions options, Project& project, const InputFile& file);

/// Lints the files in parallel, each under its own settings. What goes wrong with one file is kept
/// among its results. The scripts and data around Unity controllers follow, if they have findings.
/// `progress` is told the part that is done, from any thread.
LintedFiles lint_files(Project& project, const Inputs& inputs, const LintOptions& options,
                       const std::function<void(double)>& progress);

}  // namespace animbus
