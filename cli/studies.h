#pragma once

#include <initializer_list>
#include <vector>

#include "command.h"
#include "inputs.h"
#include "output/results/results.h"
#include "run/figures/sweep.h"

// What the commands that run scenes have in common: from paths and flags to studies.

namespace animbus::cli {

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

struct Studies {
  StudyList all;
  /// The indices of the input files that hold any scene, whether or not it loads.
  std::vector<std::size_t> scene_files;
  /// What was wrong with the files that are left out; that has been reported.
  ExitStatus status = ExitStatus::ok;
  /// The same and more in a line each, for a report.
  ReportGaps gaps;

  /// Reports that something could not be run.
  void give_up(std::string why);
  void leave_out(std::string why, ExitStatus severity);
};

inline constexpr std::size_t kMostResults = 1'000'000;
/// For what must hold them all before it can write any.
inline constexpr std::size_t kMostHeldResults = 100'000;

/// Throws `Failure` if there are more studies than `most`, which is the limit of `what`.
void refuse_more_than(std::size_t most, std::string_view what, const Studies& studies);

/// Every scene, scenario and point of a sweep that the operands and flags select. Throws `Failure`
/// if they select nothing, unless that is for errors already reported.
Studies select_studies(const Arguments& arguments);

/// The same for files that have been found already, and with the text of `--scenarios`, if any.
Studies select_studies(const Arguments& arguments, const Inputs& inputs,
                       std::shared_ptr<const Source> scenarios);

/// The decoded file of `--scenarios`, or null.
std::shared_ptr<const Source> scenarios_of(const Arguments& arguments);

/// `select_studies` for a command that takes one FILE: the first only.
Studies select_first_study(const Arguments& arguments);

}  // namespace animbus::cli
