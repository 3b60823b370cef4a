#pragma once

#include <initializer_list>
#include <vector>

#include "command.h"
#include "project/selection.h"

// The flags that several commands take, and what the library makes of them.

namespace animbus::cli {

/// `--exclude`, `--config`, `--no-config`, `--stdin-filename` and `--verbose`.
std::vector<Flag> input_flags();
/// Which scenes and scenarios to take, what to change in them, and `--max-work`.
std::vector<Flag> scenario_flags();
Flag sweep_flag();
Flag seed_flag();
Flag jobs_flag();
std::vector<Flag> joined_flags(std::initializer_list<std::vector<Flag>> lists);

unsigned jobs_of(const Arguments& arguments);
/// `--runs`, within its limits.
std::uint64_t runs_of(const Arguments& arguments, std::uint64_t otherwise);
/// A flag's value such as `0.05` or `5%`; 0 if it is no number.
double part_in(std::string_view text);

/// Its messages go to standard error.
Project project_of(const Arguments& arguments);
Selection selection_of(const Arguments& arguments, bool first_only = false);
/// What the operands and flags select.
Studies studies_of(const Arguments& arguments, bool first_only = false);

}  // namespace animbus::cli
