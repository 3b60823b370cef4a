#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/failure.h"
#include "base/file.h"
#include "console.h"
#include "lint/lint.h"
#include "lint_files.h"
#include "output/findings/baseline.h"
#include "output/findings/formats.h"
#include "output/findings/text.h"
#include "paths.h"
#include "registry.h"
#include "rule_text.h"
#include "studies.h"
#include "terminal.h"

namespace animbus::cli {
namespace {

struct LintCounts {
  std::size_t files = 0;
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t partial = 0;
  std::size_t failed = 0;
  std::size_t passed_over = 0;
  std::vector<std::string> stopped_unseen;
  bool fails = false;
};

LintCounts count_findings(const LintedFiles& linted) {
  LintCounts counts{.passed_over = linted.passed_over};
  for (std::size_t i = 0; i < linted.files.size(); ++i) {
    const FileFindings& file = linted.files[i];
    ++(file.failures.empty() ? counts.files : counts.failed);
    counts.partial += file.partial.size();
    if (file.stopped_unseen) counts.stopped_unseen.push_back(printable(file.name));
    counts.fails = counts.fails || (file.stopped_unseen && linted.strict[i]);
    for (const Finding& finding : file.findings) {
      const bool is_error = finding.diagnostic.severity == Severity::error;
      ++(is_error ? counts.errors : counts.warnings);
      counts.fails = counts.fails || is_error || linted.strict[i];
    }
  }
  counts.files -= counts.passed_over;
  return counts;
}

std::string lint_summary(const LintCounts& counts, std::size_t known, Style style) {
  const std::string errors = counted(counts.errors, "error");
  const std::string warnings = counted(counts.warnings, "warning");
  std::string line = fmt::format("{} checked: {}, {}", counted(counts.files, "file"),
                                 counts.errors > 0 ? style.red(errors) : errors,
                                 counts.warnings > 0 ? style.yellow(warnings) : warnings);
  if (known > 0) line += fmt::format("; {} in the baseline", counted(known, "finding"));
  if (counts.partial > 0) {
    line += fmt::format("; {} only partly analysed", counted(counts.partial, "scene"));
  }
  if (counts.passed_over > 0)
    line += fmt::format("; {} passed over", counted(counts.passed_over, "file"));
  if (!counts.stopped_unseen.empty()) {
    line += "; " + style.yellow("not analysed") + ": " + join(counts.stopped_unseen, ", ");
  }
  if (counts.failed > 0) {
    line += "; " + style.red(counted(counts.failed, "file") + " could not be checked");
  }
  return line + "\n";
}

/// With `stay_inside`, a file outside the folder keeps its name.
PathInRepository paths_from(const std::string& folder, bool stay_inside) {
  return [folder, stay_inside,
          known = std::map<std::string, std::string>()](const std::string& name) mutable {
    std::string& path = known[name];
    if (path.empty()) path = path_from(folder, absolute_path(name));
    return stay_inside && path.starts_with("../") ? name : path;
  };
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

std::vector<RuleDescription> rule_descriptions() {
  std::vector<RuleDescription> rules;
  for (const Rule* rule : all_rules()) {
    rules.push_back({std::string(rule->name), rule->severity, !rule->off_by_default,
                     std::string(rule->summary), std::string(rule->reason), rule_as_text(*rule, {}),
                     rule_as_markdown(*rule)});
  }
  return rules;
}

/// What came through a pipe is known only as text.
std::string saved_bytes(const Source& source) {
  return name_as_input(source.name()) ? peek_file(source.name()) : source.text();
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
    output.write(findings_as_sarif(report, rule_descriptions(), program_version(), saved_bytes));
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
  const Inputs inputs = find_inputs(arguments);
  const LintedFiles linted = lint_files(inputs.files, arguments);
  const LintCounts counts = count_findings(linted);
  print_lint_messages(linted, arguments.has("--verbose"));
  if (counts.failed > 0 || inputs.status != ExitStatus::ok) {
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

ExitStatus run_lint(const Arguments& arguments) {
  if (arguments.has("--write-baseline")) return record_baseline(arguments);
  const std::optional<std::string> baseline_path = arguments.text("--baseline");
  const Baseline baseline = baseline_path ? read_baseline(*baseline_path) : Baseline();
  Output output(arguments);
  const Inputs inputs = find_inputs(arguments);
  LintedFiles linted = lint_files(inputs.files, arguments);
  const bool lacks_scenes =
      linted.files.size() == linted.passed_over && !arguments.has("--force-exclude");
  if (lacks_scenes && linted.files.empty()) throw Failure(nothing_to_lint(arguments));
  const std::size_t known = baseline_path ? apply_baseline(baseline, *baseline_path, linted) : 0;
  const LintCounts counts = count_findings(linted);

  const std::string format = *arguments.text("--format");
  write_findings(linted.files, format, output);
  print_lint_messages(linted, arguments.has("--verbose"));
  if (format == "text" || format == "concise" || format == "github") {
    output.write(lint_summary(counts, known, output.style()));
  }
  output.finish();
  if (arguments.text("--output").value_or("-") != "-") {
    write_to_stderr(lint_summary(counts, known, stderr_style()));
  }
  if (lacks_scenes) throw Failure(nothing_to_lint(arguments));
  if (counts.failed > 0) return ExitStatus::failure;
  return std::max(inputs.status, counts.fails ? ExitStatus::findings : ExitStatus::ok);
}

Command describe_lint() {
  std::vector<Flag> flags = {
      {"--format",
       "FORMAT",
       "How to print the findings",
       {"text", "concise", "json", "sarif", "github", "gitlab", "junit"}},
      {"--strict", "", "Exit with 1 on warnings too"},
      {"--ignore", "RULE", "Silence a rule, or several with commas between", {}, true},
      {"--enable", "RULE", "Turn on a rule that is off", {}, true},
      {"--baseline", "FILE", "Report only the findings that FILE does not list"},
      {"--write-baseline", "FILE", "List today's findings in FILE instead of reporting them"},
      {"--budget", "N",
       fmt::format("The work that the search may do in a small scene. Default: {}",
                   with_commas(kDefaultLintBudget))},
      jobs_flag(),
      {"--force-exclude", "",
       "Treat named files like those in folders, passing over the excluded and what is no scene"}};
  for (Flag& flag : input_flags()) flags.push_back(std::move(flag));
  return {
      .name = "lint",
      .summary = "Find faults without running anything",
      .operands = "PATH...",
      .operands_help = "Scene files, Unity controllers, folders to search, or - for standard input",
      .flags = std::move(flags),
      .examples = {{"animbus lint scenes/", "Check every scene in a folder"},
                   {"animbus lint . --strict --format github",
                    "Annotate a pull request, and fail on warnings too"},
                   {"animbus lint . --write-baseline baseline.json",
                    "Accept today's findings; with --baseline, only new ones then fail"}},
      .run = run_lint};
}

const Registration lint_registration(describe_lint);

}  // namespace
}  // namespace animbus::cli
