#include "lint_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <new>
#include <set>
#include <tuple>

#include "base/failure.h"
#include "base/parallel.h"
#include "config.h"
#include "console.h"
#include "lint/lint.h"
#include "output/findings/fingerprint.h"
#include "paths.h"
#include "read/unity/unity.h"
#include "rule_text.h"
#include "studies.h"

namespace animbus::cli {
namespace {

struct LintJob {
  const InputFile* input = nullptr;
  LintOptions options;
  bool strict = false;
  FileFindings result;
  std::vector<std::string> remarks;
  std::vector<std::string> passed_over_notes;
  bool passed_over = false;
};

std::vector<std::string> rules_in_flag(const Arguments& arguments, const std::string& flag) {
  std::vector<std::string> names;
  for (const std::string& value : arguments.all(flag)) {
    for (const std::string_view name : split(value, ',')) {
      if (find_rule(trim(name)) == nullptr) {
        throw Failure(fmt::format("{}: {}", flag, no_such_rule(trim(name))));
      }
      names.emplace_back(trim(name));
    }
  }
  return names;
}

const std::string& rule_in_setting(const Setting& rule) {
  if (find_rule(rule.text) == nullptr) {
    throw Failure(fmt::format("{}: {}", rule.place, no_such_rule(rule.text)));
  }
  return rule.text;
}

void note_futile_ignores(const std::vector<LintJob>& jobs) {
  std::set<std::string> ignored;
  for (const LintJob& job : jobs) {
    ignored.insert(job.options.ignore.begin(), job.options.ignore.end());
  }
  for (const std::string& rule : ignored) {
    if (!find_rule(rule)->can_be_silenced) {
      print_note(
          fmt::format("`{}` cannot be ignored: a scene with that error does not load", rule));
    }
  }
}

template <class Work>
void recording_failure(FileFindings& file, Work work) {
  try {
    work();
  } catch (const Failure& failure) {
    const std::string message = failure.what();
    const bool names_file = message.find(file.name) != std::string::npos;
    file.failures.push_back(names_file ? message : fmt::format("{}: {}", file.name, message));
  } catch (const std::bad_alloc&) {
    file.failures.push_back(fmt::format("{}: out of memory; try fewer --jobs", file.name));
  } catch (const std::exception& error) {
    file.failures.push_back(
        fmt::format("{}: internal error, which is a bug in animbus: {}", file.name, error.what()));
  }
}

void lint_document(const Document& document, const LintOptions& options, FileFindings& file) {
  LintResult result = lint(document, options);
  const Scene& scene = document.scene;
  if (!result.findings.empty()) {
    file.sources.insert(file.sources.end(), scene.sources.begin(), scene.sources.end());
  }
  for (Diagnostic& diagnostic : result.findings) {
    const bool stops = document.passed_over || diagnostic.rule == "no-ticket" ||
                       (!document.loads && diagnostic.severity == Severity::error);
    file.findings.push_back(
        {.diagnostic = std::move(diagnostic), .scene = scene.name, .stops_analysis = stops});
  }
  if (result.partly_analysed) {
    const bool more_would_help = result.partial_reason.find("budget") != std::string::npos;
    file.partial.push_back(fmt::format("{}: scene `{}` was only partly analysed: {}{}", file.name,
                                       scene.name, result.partial_reason,
                                       more_would_help ? "; --budget raises it" : ""));
  }
}

void run_lint_job(LintJob& job) {
  FileFindings& file = job.result;
  recording_failure(file, [&] {
    const std::vector<Document> documents = open_input(*job.input);
    if (documents.empty()) check_may_be_empty(*job.input);
    if (!unity::is_controller_name(file.name)) {
      job.passed_over = std::ranges::all_of(documents, &Document::passed_over);
      job.passed_over_notes = passed_over_in_silence(*job.input, documents);
    }
    std::set<std::string_view> said;
    for (const Document& document : documents) {
      recording_failure(file, [&] { lint_document(document, job.options, file); });
      for (const std::string& remark : document.remarks) {
        if (said.insert(remark).second) job.remarks.push_back(file.name + ": " + remark);
      }
    }
  });
  identify(file.findings);
}

/// A Unity controller is also read through each of its overrides.
void drop_repeated_findings(std::vector<FileFindings>& files) {
  std::set<std::tuple<std::string, std::uint32_t, std::string, std::string>> earlier;
  for (FileFindings& file : files) {
    std::map<const Source*, std::string> paths;
    const auto key = [&](const Finding& finding) {
      const Diagnostic& diagnostic = finding.diagnostic;
      std::string& path = paths[diagnostic.span.source];
      if (path.empty()) path = absolute_path(file.file_of(diagnostic.span));
      return std::tuple(path, diagnostic.span.begin, diagnostic.rule, diagnostic.message);
    };
    std::erase_if(file.findings, [&](const Finding& each) { return earlier.contains(key(each)); });
    for (const Finding& finding : file.findings) earlier.insert(key(finding));
  }
}

}  // namespace

LintOptions with_settings(LintOptions options, const Config& config) {
  for (const Setting& setting : config.ignore) {
    const std::string& rule = rule_in_setting(setting);
    if (std::find(options.enable.begin(), options.enable.end(), rule) == options.enable.end()) {
      options.ignore.push_back(rule);
    }
  }
  for (const Setting& setting : config.enable) options.enable.push_back(rule_in_setting(setting));
  return options;
}

LintedFiles lint_files(const std::vector<InputFile>& inputs, const Arguments& arguments) {
  const LintOptions flags{.ignore = rules_in_flag(arguments, "--ignore"),
                          .enable = rules_in_flag(arguments, "--enable"),
                          .budget = arguments.count("--budget", kDefaultLintBudget, 1)};

  Configs configs(arguments);
  std::vector<LintJob> jobs;
  std::set<std::string> paths;
  for (const InputFile& input : inputs) {
    const std::string path = absolute_path(input.name);
    if (!paths.insert(input.path == "-" ? input.path : path).second) continue;
    const Config& config = configs.in_folder(parent_folder(path));
    jobs.push_back({&input,
                    with_settings(flags, config),
                    config.strict || arguments.has("--strict"),
                    {input.name}});
  }
  note_futile_ignores(jobs);

  Progress progress;
  std::atomic<std::size_t> done = 0;
  parallel_for(jobs.size(), jobs_of(arguments), [&](std::uint64_t item, unsigned) {
    run_lint_job(jobs[item]);
    progress.update("linting", static_cast<double>(++done) / static_cast<double>(jobs.size()));
  });

  LintedFiles linted;
  for (LintJob& job : jobs) {
    if (arguments.has("--verbose")) std::ranges::for_each(job.passed_over_notes, print_note);
    if (job.passed_over && job.result.findings.empty()) continue;
    linted.passed_over += job.passed_over ? 1 : 0;
    linted.files.push_back(std::move(job.result));
    linted.strict.push_back(job.strict);
    linted.remarks.insert(linted.remarks.end(), job.remarks.begin(), job.remarks.end());
  }
  drop_repeated_findings(linted.files);
  return linted;
}

}  // namespace animbus::cli
