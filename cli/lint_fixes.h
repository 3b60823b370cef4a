#pragma once

#include <map>

#include "console.h"
#include "project/lint_files.h"

// `lint --fix` and `lint --diff`.

namespace animbus::cli {

/// How many, by file.
using FileMends = std::map<std::string, std::size_t>;

/// Mends the files in which `linted` has something certain. With `diff` it writes there what would
/// change, and otherwise it replaces them.
FileMends fix_files(Project& project, const Inputs& inputs, const LintOptions& options,
                    const LintedFiles& linted, Output* diff);

}  // namespace animbus::cli
