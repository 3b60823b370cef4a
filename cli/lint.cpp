#include <fmt/core.h>

#include <algorithm>

#include "base/file.h"
#include "console.h"
#include "flags.h"
#include "lint_fixes.h"
#include "output/findings/rule_text.h"
#include "output/findings/summary.h"
#include "output/findings/text.h"
#include "project/baseline.h"
#include "project/lint_files.h"
#include "project/paths.h"
#include "project/repeats.h"
#include "registry.h"
#include "terminal.h"

namespace animbus::cli {
namespace {

std::vector<std::string> rules_in_flag(const Arguments& arguments, const std::string& flag) {
  std::vector<std::string> names;
  for (const std::string& value : arguments.all(flag)) {
    for (const std::string_view name : split(value, ','))
      names.emplace_back(rule_named(trim(name), flag).name);
  }
  return names;
}

/// The files that the operands name, and all that is found in them.
struct Linting {
  explicit Linting(const Arguments& arguments)
      : project(project_of(arguments)),
        inputs(project.find(arguments.operands)),
        options{.ignore = rules_in_flag(arguments, "--ignore"),
                .enable = rules_in_flag(arguments, "--enable"),
                .budget = arguments.count("--budget", kDefaultLintBudget, 1),
                .strict = arguments.has("--strict")} {
    if (project.options.force_exclude)
      append(inputs.files, project.find_includers(arguments.operands).files);
    Progress progress;
    linted = lint_files(project, inputs, options,
                        [&](double done) { progress.update("linting", done); });
  }

  FileMends fix(Output* diff) { return fix_files(project, inputs, options, linted, diff); }

  Project project;
  Inputs inputs;
  LintOptions options;
  LintedFiles linted;
};

/// With `--fix`, of the files as they are afterwards.
std::pair<LintedFiles, ExitStatus> lint_operands(const Arguments& arguments) {
  // A scene may show more once what it includes is mended.
  constexpr int kMostRounds = 100;
  FileMends all;
  for (int round = 0;; ++round) {
    Linting linting(arguments);
    const FileMends mends =
        arguments.has("--fix") && round < kMostRounds ? linting.fix(nullptr) : FileMends();
    for (const auto& [name, count] : mends) all[name] += count;
    if (!mends.empty()) continue;
    for (const auto& [name, count] : all)
      print_note(fmt::format("made {} in {}", counted(count, "mend"), name));
    return {std::move(linting.linted), linting.inputs.status};
  }
}

PathInRepository paths_from_baseline(const std::string& baseline) {
  return paths_from(parent_folder(absolute_path(baseline)), false);
}

Baseline read_baseline(const std::string& path) {
  try {
    return Baseline::parse(read_file(path, Baseline::kMaxBytes));
  } catch (const Failure& failure) {
    throw Failure(fmt::format("cannot use the baseline {} ({}); --write-baseline makes one", path,
                              failure.what()));
  }
}

/// What came through a pipe is known only as text.
std::string saved_bytes(const Source& source) {
  return name_as_input(source.name()) ? peek_file(source.name(), SIZE_MAX) : source.text();
}

void write_findings(const std::vector<FileFindings>& files, const std::string& format,
                    Output& output) {
  if (format == "text" || format == "concise") {
    for (const FileFindings& file : files) {
      for (const Finding& finding : file.findings) {
        output.write(format == "text" ? render_finding(finding.diagnostic, output.style()) + "\n"
                                      : render_concise_finding(finding.diagnostic, output.style()));
      }
    }
    return;
  }
  const LintReport report{files, paths_from(repository_root(), true)};
  if (format == "json") output.write(findings_as_json(report));
  if (format == "github") output.write(findings_as_github(report));
  if (format == "gitlab") output.write(findings_as_gitlab(report));
  if (format == "junit") output.write(findings_as_junit(report));
  if (format == "sarif") {
    output.write(findings_as_sarif(report, program_version(), saved_bytes));
  }
}

void print_lint_messages(const LintedFiles& linted, bool verbose) {
  constexpr std::size_t kFewRemarks = 3;
  const std::size_t all = linted.remarks.size();
  const std::size_t shown = verbose || all <= kFewRemarks + 1 ? all : kFewRemarks;
  for (std::size_t i = 0; i < shown; ++i) print_note(linted.remarks[i]);
  if (shown < all) print_note(fmt::format("--verbose shows {}", counted(all - shown, "more note")));
  for (const FileFindings& file : linted.files) {
    for (const std::string& gap : file.gaps()) print_note(gap);
    for (const std::string& failure : file.failures) print_error(failure);
  }
}

std::string nothing_to_lint(const Arguments& arguments) {
  return fmt::format(
      "no scene found in {}; lint looks for scenes in .yaml, .yml and .json files, and for Unity "
      "controllers, that are neither hidden nor excluded",
      join(arguments.operands, ", "));
}

ExitStatus record_baseline(const Arguments& arguments) {
  const std::string path = *arguments.text("--write-baseline");
  if (arguments.has("--baseline") || arguments.has("--output") ||
      arguments.text("--format") != "text") {
    throw Failure("--write-baseline reports nothing, so it takes no --baseline, --format or -o");
  }
  Output output(arguments, Product::baseline);
  const auto [linted, search] = lint_operands(arguments);
  const LintCounts counts = count_findings(linted.files);
  print_lint_messages(linted, arguments.has("--verbose"));
  if (counts.failed > 0 || search != ExitStatus::ok) {
    throw Failure(fmt::format("{} was not written, since not every file could be checked", path));
  }
  if (counts.files == 0) throw Failure(nothing_to_lint(arguments));
  output.write(Baseline::write({linted.files, paths_from_baseline(path)}));
  output.finish();
  print_note(fmt::format("wrote {} from {} to {}",
                         counted(counts.errors + counts.warnings, "finding"),
                         counted(counts.files, "file"), path));
  for (const FileFindings& file : linted.files) {
    if (std::ranges::none_of(file.findings, &Finding::stops_analysis)) continue;
    print_note(file.name + " cannot be analysed until it is mended, and will fail --strict");
  }
  return ExitStatus::ok;
}

/// Returns how many findings the baseline hid.
std::size_t apply_baseline(const Baseline& baseline, const std::string& path, LintedFiles& linted) {
  const Baseline::Effect effect = baseline.subtract_from(linted.files, paths_from_baseline(path));
  if (effect.mended > 0) {
    print_note(fmt::format("{} lists {} no longer found; renew it with --write-baseline", path,
                           counted(effect.mended, "finding")));
  }
  return effect.known;
}

ExitStatus show_fixes(const Arguments& arguments) {
  if (arguments.has("--baseline") || arguments.text("--format") != "text")
    throw Failure("--diff reports no findings, so it takes no --baseline or --format");
  Output output(arguments);
  Linting linting(arguments);
  if (linting.linted.files.empty() && !arguments.has("--force-exclude"))
    throw Failure(nothing_to_lint(arguments));
  const FileMends mends = linting.fix(&output);
  output.finish();
  print_lint_messages(linting.linted, arguments.has("--verbose"));
  print_note(mends.empty() ? "--fix would change nothing"
                           : fmt::format("--fix would change {}", counted(mends.size(), "file")));
  if (count_findings(linting.linted.files).failed > 0) return ExitStatus::failure;
  return std::max(linting.inputs.status, mends.empty() ? ExitStatus::ok : ExitStatus::findings);
}

ExitStatus run_lint(const Arguments& arguments) {
  const bool mends = arguments.has("--fix") || arguments.has("--diff");
  if (mends && contains(arguments.operands, "-"))
    throw Failure("--fix and --diff work on files, not on standard input; give the file's name");
  if (mends && arguments.has("--write-baseline"))
    throw Failure(
        "--write-baseline changes no scene; run --fix first, and then write the baseline");
  if (arguments.has("--diff")) return show_fixes(arguments);
  if (arguments.has("--write-baseline")) return record_baseline(arguments);
  const std::optional<std::string> baseline_path = arguments.text("--baseline");
  const Baseline baseline = baseline_path ? read_baseline(*baseline_path) : Baseline();
  Output output(arguments);
  auto [linted, search] = lint_operands(arguments);
  const bool lacks_scenes = std::ranges::all_of(linted.files, &FileFindings::passed_over) &&
                            !arguments.has("--force-exclude");
  if (lacks_scenes && linted.files.empty()) throw Failure(nothing_to_lint(arguments));
  const std::size_t known = baseline_path ? apply_baseline(baseline, *baseline_path, linted) : 0;
  const std::string format = *arguments.text("--format");
  // JUnit has a suite for each file, and none may pass for another's sake.
  (format == "junit" ? name_including_scenes : join_included_findings)(linted.files);
  const LintCounts counts = count_findings(linted.files);

  write_findings(linted.files, format, output);
  print_lint_messages(linted, arguments.has("--verbose"));
  if (format == "text" || format == "concise" || format == "github") {
    output.write(lint_summary(counts, known, output.style()));
    if (counts.fixable > 0 && !mends && !contains(arguments.operands, "-"))
      print_note(fmt::format("--fix may mend {}; --diff shows what it would do",
                             counted(counts.fixable, "finding")));
  }
  output.finish();
  if (arguments.text("--output").value_or("-") != "-") {
    write_to_stderr(lint_summary(counts, known, stderr_style()));
  }
  if (lacks_scenes) throw Failure(nothing_to_lint(arguments));
  if (counts.failed > 0) return ExitStatus::failure;
  return std::max(search, counts.fails ? ExitStatus::findings : ExitStatus::ok);
}

}  // namespace

Command describe_lint() {
  const std::vector<Flag> flags = {
      {"--format",
       "FORMAT",
       "How to print the findings",
       {"text", "concise", "json", "sarif", "github", "gitlab", "junit"}},
      {"--strict", "", "Exit with 1 on warnings too"},
      {"--fix", "", "Make the mends that are certain, and report what is left"},
      {"--diff", "", "Only show what --fix would change; exit with 1 if that is anything"},
      {"--ignore", "RULE", "Silence a rule, or several with commas between", {}, true},
      {"--enable", "RULE", "Turn on a rule that is off, or show its minor findings too", {}, true},
      {"--no-project", "",
       "Judge each Unity controller alone, without its project's scripts and data"},
      {"--baseline", "FILE", "Report only the findings that FILE does not list"},
      {"--write-baseline", "FILE", "List today's findings in FILE instead of reporting them"},
      {"--budget", "N",
       fmt::format("The work that the search may do in a small scene. Default: {}",
                   with_commas(kDefaultLintBudget))},
      jobs_flag(),
      {"--force-exclude", "",
       "For a list of changed files: pass over the excluded and what is no scene, and also check "
       "the scenes that include them"}};
  return {
      .name = "lint",
      .summary = "Find faults without running anything",
      .operands = "PATH...",
      .operands_help = "Scene files, Unity controllers, folders to search, or - for standard input",
      .flags = joined_flags({flags, input_flags()}),
      .examples = {{"animbus lint scenes/", "Check every scene in a folder"},
                   {"animbus lint scenes/ --fix", "Mend tabs, quotes and the like on the way"},
                   {"animbus lint . --strict --format github",
                    "Annotate a pull request, and fail on warnings too"},
                   {"animbus lint . --write-baseline baseline.json",
                    "Accept today's findings; with --baseline, only new ones then fail"}},
      .run = run_lint};
}

}  // namespace animbus::cli
