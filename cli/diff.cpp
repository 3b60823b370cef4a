#include "run/diff/diff.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/failure.h"
#include "base/file.h"
#include "console.h"
#include "flags.h"
#include "output/diff/reports.h"
#include "output/results/results.h"
#include "project/git/past_project.h"
#include "project/said_once.h"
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
  Studies studies{.all = StudyList()};
  /// Set for the old side of `--base`.
  const PastProject* past = nullptr;
  std::vector<Snapshot> snapshots;

  std::string for_people(const std::string& text) const {
    return past != nullptr ? past->for_people(text) : text;
  }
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

void read_side(DiffSide& side, ProjectOptions options, const Messages& messages,
               const Selection& selection) {
  if (side.saved) return;
  if (side.piped && side.path != "-") options.stdin_name = side.path;
  Project project(std::move(options), messages);
  Inputs inputs = project.find(std::array{side.piped ? "-" : side.path});
  if (side.piped && !inputs.files.empty()) inputs.files.front().bytes = std::move(side.piped);
  side.studies = select_studies(project, inputs, selection);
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

void run_side(DiffSide& side, Batch batch, bool solves) {
  const StudyList& all = side.studies.all;
  Progress progress;
  std::shared_ptr<const Study> base;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const std::size_t points = all.size() / all.bases().size();
    if (index % points == 0) base = std::make_shared<const Study>(all.bases()[index / points]);
    const Study study = all[index];
    const std::string label = side.for_people(study.label());
    batch.progress = [&](double done) {
      progress.update(label, (static_cast<double>(index) + done) / static_cast<double>(all.size()));
    };
    try {
      std::optional<Snapshot> exact = solves ? exact_snapshot(study) : std::nullopt;
      Snapshot& snapshot =
          side.snapshots.emplace_back(exact ? std::move(*exact) : take_snapshot(study, batch));
      snapshot.study = base;
      if (side.past != nullptr) side.past->name_origin(snapshot);
    } catch (const TooMuchWork& failure) {
      throw Failure(fmt::format("{}: {}", label, failure.what()));
    }
  }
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

void print_diff(const Diff& diff, const Arguments& arguments, Output& output) {
  const std::string format = arguments.text("--format").value();
  const bool in_full = arguments.has("--verbose");
  if (format == "text") {
    output.write(diff_text(diff, output.style(), in_full));
  } else if (format == "markdown") {
    output.write(diff_markdown(diff, in_full));
  } else {
    JsonList list(format == "jsonl", output.sink());
    for (std::size_t i = 0; i < diff.results.size(); ++i) list.add(to_json(diff, i));
    list.finish();
  }
  output.finish();
}

bool is_asked_to_fail(const Diff& diff, const Arguments& arguments) {
  const auto fails_on = [&](const char* what) {
    return contains(arguments.all("--fail-on"), what);
  };
  const auto any_result = [&](auto test) { return std::ranges::any_of(diff.results, test); };
  const bool has_details = any_result([](const ResultDiff& one) { return one.real_details() > 0; });
  const bool has_unpaired = !std::ranges::all_of(diff.results, &ResultDiff::paired);
  if ((arguments.has("--fail-on-change") && diff.changed()) ||
      (fails_on("figure") && (diff.changed() || has_details)) ||
      (fails_on("check") && diff.count(CheckChange::Kind::now_fails) > 0) ||
      (fails_on("edit") && diff.edits && (has_unpaired || !diff.edits->edits.empty())))
    return true;
  if (arguments.has("--fail-on-change") && has_details)
    print_note(
        "only details moved, which --fail-on-change leaves out; `--fail-on figure` counts them");
  return false;
}

/// Runs what has been read of the two sides, and reports.
ExitStatus compare_sides(DiffSide& before, DiffSide& after, const Arguments& arguments,
                         double alpha, Output& output) {
  for (const DiffSide* side : {&before, &after})
    refuse_more_than(kMostHeldResults, "diff", side->studies);
  const ExitStatus status = std::max(before.studies.status, after.studies.status);
  for (DiffSide* side : {&before, &after}) {
    if (side->saved) continue;
    const DiffSide& other = side == &before ? after : before;
    const bool solves = other.saved && other.snapshots.front().exact() &&
                        !arguments.has("--runs") && !arguments.has("--seed");
    run_side(*side, batch_against(other, arguments), solves);
  }
  const bool has_base = before.past != nullptr;
  if (has_base ? before.snapshots.empty() && after.snapshots.empty()
               : before.snapshots.empty() || after.snapshots.empty())
    return status;
  Diff diff = compare(before.snapshots, after.snapshots, alpha);
  if (!has_base && std::ranges::none_of(diff.results, &ResultDiff::paired)) {
    throw Failure(
        "the two have no scene and scenario in common, so there is nothing to compare; give both "
        "the same scenarios, as with --scenarios FILE");
  }
  if (!before.saved && !after.saved) {
    diff.edits = list_edits(std::vector<SnapshotPair>(diff.results.begin(), diff.results.end()),
                            [&](const std::string& file) { return before.for_people(file); });
  }
  for (const DiffSide* side : {&before, &after}) {
    for (const std::string& why : side->studies.gaps.not_run)
      diff.not_run.push_back(side->for_people(why));
  }
  print_diff(diff, arguments, output);
  return std::max(status,
                  is_asked_to_fail(diff, arguments) ? ExitStatus::findings : ExitStatus::ok);
}

ExitStatus diff_two(const Arguments& arguments, double alpha) {
  const std::vector<std::string>& paths = arguments.operands;
  if (paths.size() != 2) {
    throw Failure(fmt::format("{}; usage: animbus diff OLD NEW, or animbus diff --base REV PATH...",
                              paths.size() < 2 ? "an argument is missing"
                                               : ticked(paths[2]) + " is one argument too many"));
  }
  const Project project = project_of(arguments);
  Output output(arguments);
  DiffSide before = open_side(paths[0], arguments);
  DiffSide after = open_side(paths[1], arguments);
  if (before.saved && after.saved) refuse_simulation_flags(arguments);
  if ((before.saved || after.saved) && contains(arguments.all("--fail-on"), "edit"))
    throw Failure("`--fail-on edit` needs scenes on both sides, and saved results hold none");
  const Selection selection = selection_of(arguments);
  SaidOnce once(project.messages, std::array{paths[0], paths[1], project.options.stdin_name}, "");
  read_side(after, project.options, once.first(), selection);
  read_side(before, project.options, once.second(), selection);
  return compare_sides(before, after, arguments, alpha, output);
}

ExitStatus diff_with_base(const Arguments& arguments, double alpha) {
  const std::string revision = arguments.text("--base").value();
  const Project project = project_of(arguments);
  Output output(arguments);
  SaidOnce once(project.messages, {}, revision + ":");
  PastProject past(revision, arguments.operands, once.second());
  Project today(project.options, once.first());
  DiffSide before{.past = &past};
  DiffSide after;
  std::tie(before.studies, after.studies) = past.select_with(today, selection_of(arguments));
  return compare_sides(before, after, arguments, alpha, output);
}

ExitStatus run_diff(const Arguments& arguments) {
  const double alpha = alpha_of(arguments);
  return arguments.has("--base") ? diff_with_base(arguments, alpha) : diff_two(arguments, alpha);
}

}  // namespace

Command describe_diff() {
  const std::vector<Flag> own = {
      {"--base", "REV", "Compare each PATH with what it was at this Git commit, includes and all"},
      {"--format", "FORMAT", "How to print the differences", {"text", "markdown", "json", "jsonl"}},
      {"--fail-on-change", "",
       "Exit with 1 if a difference in the main figures is real, or a result is added or removed"},
      {"--fail-on",
       "WHAT",
       "Exit with 1 for a check that now fails, any edit, or any figure that moved",
       {"nothing", "check", "edit", "figure"},
       true},
      {"--alpha", "P", "The chance allowed of calling any noise real. Default: 1%"},
      jobs_flag(),
  };
  return {
      .name = "diff",
      .summary = "Show what was edited in scenes, and what that did to their checks and figures",
      .operands = "PATH...",
      .operands_help =
          "OLD and NEW, each a scene file, a folder, saved JSON results of sim or solve, or - for "
          "standard input. With --base, any files and folders",
      .flags = joined_flags({own, simulation_flags(), input_flags()}),
      .examples = {{"animbus diff --base HEAD scenes", "See what your edits did"},
                   {"animbus diff old.yaml new.yaml", "Compare two files"},
                   {"animbus diff --base origin/main . --format markdown",
                    "Review a pull request"}},
      .run = run_diff,
  };
}

}  // namespace animbus::cli
