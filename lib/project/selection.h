#pragma once

#include <array>
#include <vector>

#include "output/results/results.h"
#include "project/flag_values.h"
#include "project/project.h"
#include "run/figures/sweep.h"

namespace animbus {

/// The flags that choose scenes and scenarios, or change them.
inline constexpr std::array kSelectingFlags = {
    "--scene",    "--scenario", "--scenarios",    "--actors", "--max-loops",
    "--max-time", "--set",      "--each-loop",    "--expect", "--max-work",
    "--sweep",    "--measure",  "--random-player"};

struct Selection {
  FlagValues flags;
  /// The decoded file of `--scenarios`, or null.
  std::shared_ptr<const Source> scenarios;
  /// Only the first scene that is asked for, under its first such scenario.
  bool first_only = false;
  Purpose purpose = Purpose::run;
};

struct Studies {
  /// Takes the errors.
  Sink report;
  StudyList all;
  /// The indices of the input files that hold any scene, whether or not it loads.
  std::vector<std::size_t> scene_files;
  /// For each of those, what it included from disk.
  std::vector<IncludeLog> includes;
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

class NothingSelected : public Failure {
 public:
  using Failure::Failure;
};

/// Every scene, scenario and point of a sweep that is selected. Throws `NothingSelected` if there
/// is none, unless that is for errors already reported.
Studies select_studies(Project& project, const Inputs& inputs, const Selection& selection);

}  // namespace animbus
