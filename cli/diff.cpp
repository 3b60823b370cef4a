#include "run/diff/diff.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/failure.h"
#include "base/file.h"
#include "console.h"
#include "flags.h"
#include "output/diff/reports.h"
#include "output/results/results.h"
#include "project/saved_results.h"
#include "run/sim/ending.h"
#include "run/solve/solve.h"

namespace animbus::cli {
namespace {

/// OLD or NEW.
struct DiffSide {
  std::string path;
  /// What was read, if the path is a pipe and so cannot be read again.
  std::optional<std::string> piped;
  bool saved = false;
  std::vector<Snapshot> snapshots;
};

void keep_selected(std::vector<Snapshot>& snapshots, const Arguments& arguments) {
  const auto differs = [&](const char* flag, const std::string& name) {
    return arguments.has(flag) && composed(arguments.text(flag).value()) != name;
  };
  std::erase_if(snapshots, [&](const Snapshot& one) {
    return differs("--scene", one.scene) || differs("--scenario", one.scenario);
  });
}

DiffSide open_side(const std::string& path, const Arguments& arguments) {
  // A batch's results can be larger than any scene.
  constexpr std::size_t kLargestResults = 8 * kMaxFileBytes;
  DiffSide side{.path = path};
  struct stat status {};
  const bool exists = path != "-" && stat(path.c_str(), &status) == 0;
  if (exists && S_ISDIR(status.st_mode)) return side;
  std::string bytes = read_file(path, kLargestResults);
  const std::string name = path == "-" ? "standard input" : path;
  side.saved = holds_results(name, bytes);
  if (side.saved) {
    side.snapshots = read_snapshots(name, bytes);
    keep_selected(side.snapshots, arguments);
    if (side.snapshots.empty()) {
      throw Failure(fmt::format("{} has no result for that --scene and --scenario", name));
    }
  } else if (!exists || !S_ISREG(status.st_mode)) {
    side.piped = std::move(bytes);
  }
  return side;
}

/// Empty for a study that is too large, which is then sampled.
std::optional<Snapshot> exact_snapshot(const Study& study) {
  try {
    return snapshot_of(solve(study));
  } catch (const TooLargeToSolve&) {
    print_note(fmt::format("{}: too large to solve, so it is sampled", study.label()));
    return std::nullopt;
  }
}

ExitStatus run_side(DiffSide& side, Arguments arguments, Batch batch, bool solves) {
  arguments.operands = {side.piped ? "-" : side.path};
  if (side.piped && side.path != "-") arguments.values["--stdin-filename"] = {side.path};
  Project project = project_of(arguments);
  Inputs inputs = project.find(arguments.operands);
  if (side.piped && !inputs.files.empty()) inputs.files.front().bytes = std::move(side.piped);
  const Studies studies = select_studies(project, inputs, selection_of(arguments));
  refuse_more_than(kMostHeldResults, "diff", studies);
  Progress progress;
  for (std::size_t index = 0; index < studies.all.size(); ++index) {
    const Study study = studies.all[index];
    const std::string label = study.label();
    batch.progress = [&](double done) {
      progress.update(label, (static_cast<double>(side.snapshots.size()) + done) /
                                 static_cast<double>(studies.all.size()));
    };
    try {
      std::optional<Snapshot> exact = solves ? exact_snapshot(study) : std::nullopt;
      side.snapshots.push_back(exact ? std::move(*exact) : take_snapshot(study, batch));
    } catch (const TooMuchWork& failure) {
      throw Failure(fmt::format("{}: {}", label, failure.what()));
    }
  }
  return studies.status;
}

/// A scene is run as the saved results were, so that one which has not changed shows no difference.
Batch batch_against(const DiffSide& other, const Arguments& arguments) {
  constexpr std::uint64_t kDefaultDiffRuns = 10'000;
  const Snapshot* saved =
      other.saved && !other.snapshots.front().exact() ? other.snapshots.data() : nullptr;
  return {.seed = arguments.count("--seed", saved != nullptr ? saved->seed : 0),
          .end = runs_of(arguments, saved != nullptr ? saved->runs : kDefaultDiffRuns),
          .jobs = jobs_of(arguments)};
}

std::vector<Flag> simulation_flags() {
  const Flag runs{"--runs", "N",
                  "How many runs. Default: as in the saved results, else 10,000. Against those of "
                  "solve, scenes are solved"};
  const Flag seed{"--seed", "N",
                  "Fixes every random choice. Default: as in the saved results, else 0"};
  std::vector<Flag> flags = joined_flags({{runs, seed, sweep_flag()}, scenario_flags()});
  std::erase_if(flags, [](const Flag& flag) { return flag.name == "--expect"; });
  return flags;
}

void refuse_simulation_flags(const Arguments& arguments) {
  for (const Flag& flag : simulation_flags()) {
    if (flag.name == "--scene" || flag.name == "--scenario" || !arguments.has(flag.name)) continue;
    throw Failure(fmt::format(
        "{} is for running scenes, and both files are saved results; leave it out", flag.name));
  }
}

double alpha_of(const Arguments& arguments) {
  const auto text = arguments.text("--alpha");
  if (!text) return Diff::kDefaultAlpha;
  const double alpha = part_in(*text);
  if (alpha > 0 && alpha < 1) return alpha;
  throw Failure(
      fmt::format("--alpha takes a chance between 0 and 1, such as 0.05 or 5%, not `{}`", *text));
}

void print_diff(const Diff& diff, const std::string& format, Output& output) {
  if (format == "text" || format == "markdown") {
    output.write(format == "text" ? diff_text(diff, output.style()) : diff_markdown(diff));
  } else {
    JsonList list(format == "jsonl", output.sink());
    for (const ResultDiff& result : diff.results) list.add(to_json(result));
    list.finish();
  }
  output.finish();
}

ExitStatus run_diff(const Arguments& arguments) {
  const double alpha = alpha_of(arguments);
  if (arguments.operands.at(0) == "-" && arguments.operands.at(1) == "-") {
    throw Failure("standard input can be read only once; give `-` once");
  }
  Output output(arguments);
  DiffSide before = open_side(arguments.operands.at(0), arguments);
  DiffSide after = open_side(arguments.operands.at(1), arguments);
  if (before.saved && after.saved) refuse_simulation_flags(arguments);
  ExitStatus status = ExitStatus::ok;
  for (DiffSide* side : {&before, &after}) {
    if (side->saved) continue;
    const DiffSide& other = side == &before ? after : before;
    const bool solves = other.saved && other.snapshots.front().exact() &&
                        !arguments.has("--runs") && !arguments.has("--seed");
    status = std::max(status, run_side(*side, arguments, batch_against(other, arguments), solves));
  }
  if (before.snapshots.empty() || after.snapshots.empty()) return status;
  const Diff diff = compare(before.snapshots, after.snapshots, alpha);
  print_diff(diff, arguments.text("--format").value(), output);
  const bool fails = arguments.has("--fail-on-change") && diff.changed();
  return std::max(status, fails ? ExitStatus::findings : ExitStatus::ok);
}

}  // namespace

Command describe_diff() {
  const std::vector<Flag> own = {
      {"--format", "FORMAT", "How to print the differences", {"text", "markdown", "json", "jsonl"}},
      {"--fail-on-change", "",
       "Exit with 1 if a difference is real, or a result is added or removed"},
      {"--alpha", "P", "The chance allowed of calling any noise real. Default: 1%"},
      jobs_flag(),
  };
  return {
      .name = "diff",
      .summary = "Show what a change to a scene did to its figures, with noise set apart",
      .operands = "OLD NEW",
      .operands_help =
          "Each a scene file, a folder, saved JSON results of sim or solve, or - for standard "
          "input",
      .flags = joined_flags({own, simulation_flags(), input_flags()}),
      .examples = {{"git show main:dance.yaml | animbus diff - dance.yaml",
                    "See what your edits did"},
                   {"animbus diff main.json scenes --format markdown",
                    "Compare a folder with saved results, for a pull request"}},
      .run = run_diff,
  };
}

}  // namespace animbus::cli
