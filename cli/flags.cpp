#include "flags.h"

#include <algorithm>

#include "base/parallel.h"
#include "console.h"

namespace animbus::cli {

std::vector<Flag> input_flags() {
  return {{.name = "--exclude",
           .value = "PATTERN",
           .help = "In folders, pass over what matches, as in drafts/*.yaml",
           .repeatable = true},
          {"--config", "FILE", "Take the settings from FILE, not from the nearest .animbus.yaml"},
          {"--no-config", "", "Read no .animbus.yaml"},
          {"--stdin-filename", "NAME", "What to call the file read from standard input"},
          {"--verbose", "", "List all that was passed over, and show every note"}};
}

std::vector<Flag> scenario_flags() {
  return {
      {"--scene", "NAME", "Only the scene of this name"},
      {"--scenario", "NAME",
       "Only the scenario of this name. Default: all; for trace and sync, the first"},
      {"--scenarios", "FILE", "Take the scenarios from this file's `scenarios` instead"},
      {"--actors", "TYPES", "Replace the cast, as in player,npc"},
      {"--max-loops", "N", "Stop a run after this many loops"},
      {"--max-time", "SECONDS", "Stop a run at this time"},
      {"--random-player", "", "Drive the inputs at random. An endless scene then runs for 120 s"},
      {"--set", "VAR=VALUE", "Set a param, or a variable at the start", {}, true},
      {"--each-loop", "EFFECT", "Run an effect after each loop", {}, true},
      {"--measure", "NAME=EXPR", "Measure a condition or a number in the runs", {}, true},
      {"--expect", "CHECK", "Check a figure, as in 'crashed < 5%'", {}, true},
      {"--max-work", "N",
       "The work that one run may take, in steps, roads looked at and actors gone through. "
       "Default: 200,000,000"},
  };
}

Flag sweep_flag() {
  return {"--sweep",
          "VAR=VALUES",
          "One result for each value, given as a,b,c or FROM:TO:STEP",
          {},
          true};
}

Flag seed_flag() { return {"--seed", "N", "Fix every random choice. Default: 0"}; }

Flag jobs_flag() { return {"--jobs", "N", "How many threads to use. Default: all cores"}; }

std::vector<Flag> joined_flags(std::initializer_list<std::vector<Flag>> lists) {
  std::vector<Flag> all;
  for (const std::vector<Flag>& list : lists) append(all, list);
  return all;
}

unsigned jobs_of(const Arguments& arguments) {
  constexpr std::uint64_t kMostThreads = 1024;
  return static_cast<unsigned>(
      std::min(arguments.count("--jobs", available_cores(), 1), kMostThreads));
}

std::uint64_t runs_of(const Arguments& arguments, std::uint64_t otherwise) {
  // Beyond this a count would not be exact in the results.
  constexpr std::uint64_t kMostRuns = 1'000'000'000'000'000;
  const std::uint64_t runs = arguments.count("--runs", otherwise, 1);
  if (runs > kMostRuns) throw Failure("--runs is past the limit of 1e15");
  return runs;
}

double part_in(std::string_view text) {
  if (!text.ends_with('%')) return parse_double(text).value_or(0);
  return parse_double(text.substr(0, text.size() - 1)).value_or(0) / 100;
}

Project project_of(const Arguments& arguments) {
  if (std::ranges::count(arguments.operands, "-") + (arguments.text("--scenarios") == "-" ? 1 : 0) >
      1) {
    throw Failure("standard input can be read only once; give `-` once");
  }
  return {{.exclude = arguments.all("--exclude"),
           .force_exclude = arguments.has("--force-exclude"),
           .config_file = arguments.text("--config"),
           .no_config = arguments.has("--no-config"),
           .stdin_name = arguments.text("--stdin-filename").value_or("<stdin>"),
           .verbose = arguments.has("--verbose"),
           .no_project = arguments.has("--no-project"),
           .jobs = jobs_of(arguments)},
          {print_error, print_warning, print_note, print_diagnostics}};
}

Selection selection_of(const Arguments& arguments, bool first_only) {
  const auto scenarios = arguments.text("--scenarios");
  return {arguments, scenarios ? read_scenarios_file(*scenarios) : nullptr, first_only};
}

Studies studies_of(const Arguments& arguments, bool first_only) {
  Project project = project_of(arguments);
  const Inputs inputs = project.find(arguments.operands);
  return select_studies(project, inputs, selection_of(arguments, first_only));
}

}  // namespace animbus::cli
