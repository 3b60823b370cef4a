#include "project/lint_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <new>
#include <set>
#include <tuple>

#include "base/parallel.h"
#include "lint/rules.h"
#include "output/findings/fingerprint.h"
#include "project/game_findings.h"
#include "project/paths.h"
#include "project/repeats.h"
#include "read/unity/unity.h"

namespace animbus {
namespace {

/// The rule and the place of each.
using FindingKeys = std::set<std::pair<std::string, std::string>>;

struct LintJob {
  const InputFile* input = nullptr;
  LintOptions options;
  FileFindings result;
  std::vector<std::string> remarks;
  std::vector<std::string> passed_over_notes;
  FindingKeys minor;
  FindingKeys spared;
};

void note_futile_ignores(const std::vector<LintJob>& jobs, const Sink& note) {
  std::set<std::string> ignored;
  for (const LintJob& job : jobs) {
    ignored.insert(job.options.ignore.begin(), job.options.ignore.end());
  }
  for (const std::string& rule : ignored) {
    if (!find_rule(rule)->can_be_silenced) {
      note(fmt::format("`{}` cannot be ignored: a scene with that error does not load", rule));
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

void lint_document(const Document& document, LintJob& job) {
  FileFindings& file = job.result;
  LintResult result = lint(document, job.options);
  for (const Diagnostic& each : result.minor) job.minor.emplace(each.rule, each.span.place());
  for (const Diagnostic& each : result.spared) job.spared.emplace(each.rule, each.span.place());
  const Scene& scene = document.scene;
  if (!result.findings.empty()) {
    append(file.sources, scene.sources);
  }
  for (Diagnostic& diagnostic : result.findings) {
    const bool stops = document.passed_over || diagnostic.rule == "no-ticket" ||
                       (!document.loads && diagnostic.severity == Severity::error);
    const bool is_included = diagnostic.span.source != scene.span.source && !scene.includes.empty();
    file.findings.push_back({.diagnostic = std::move(diagnostic),
                             .scene = scene.name,
                             .stops_analysis = stops,
                             .is_included = is_included});
  }
  if (result.partly_analysed) {
    const bool more_would_help = result.partial_reason.find("budget") != std::string::npos;
    file.partial.push_back(
        fmt::format("{}: scene `{}` was only partly analysed: {}{}{}", file.name, scene.name,
                    result.partial_reason, more_would_help ? "; --budget raises it" : "",
                    result.has_unshown_doubts ? "; --enable undecided says where" : ""));
  }
}

void run_lint_job(Project& project, LintJob& job) {
  FileFindings& file = job.result;
  recording_failure(file, [&] {
    const std::vector<Document> documents = project.open(*job.input, {.purpose = Purpose::lint});
    if (!unity::is_controller_name(file.name)) {
      file.passed_over = std::ranges::all_of(documents, &Document::passed_over);
      file.is_library = std::ranges::any_of(documents, &Document::is_library);
      job.passed_over_notes = passed_over_in_silence(*job.input, documents);
    }
    std::set<std::string_view> said;
    for (const Document& document : documents) {
      recording_failure(file, [&] { lint_document(document, job); });
      for (const std::string& remark : document.remarks) {
        if (said.insert(remark).second) job.remarks.push_back(file.name + ": " + remark);
      }
    }
  });
  identify(file.findings);
}

/// Adds a job for each script or asset with findings, which is done already.
void lint_around_controllers(Project& project, const Inputs& inputs, const LintOptions& options,
                             const std::set<std::string>& paths, std::vector<LintJob>& jobs) {
  for (const GameFindings& game : findings_of_games(project, inputs)) {
    for (const Document& document : game.files) {
      LintJob& job = jobs.emplace_back();
      job.options = with_settings(options, project, {.name = document.scene.file});
      const bool is_named = paths.contains(absolute_path(document.scene.file));
      job.options.spares_unused = !is_named;
      job.result = {.name = document.scene.file, .strict = job.options.strict};
      lint_document(document, job);
      identify(job.result.findings);
      job.result.passed_over = job.result.findings.empty() && !is_named;
    }
    const auto speaker = std::ranges::find_if(jobs, [&](const LintJob& it) {
      return absolute_path(it.result.name) == absolute_path(game.input->name);
    });
    if (speaker != jobs.end()) append(speaker->result.left_out, game.gaps);
  }
}

std::string hidden_text(const FindingKeys& hidden, std::string_view reason) {
  std::vector<std::string> rules;
  for (const auto& each : hidden) add_once(rules, each.first);
  return fmt::format("{} not shown, {}; --enable {} shows {}", counted(hidden.size(), "finding"),
                     reason, join(rules, ","), hidden.size() == 1 ? "it" : "them");
}

}  // namespace

LintOptions with_settings(LintOptions options, Project& project, const InputFile& file) {
  const Config& config = project.configs.in_folder(parent_folder(absolute_path(file.name)));
  for (const ConfigText& rule : config.ignore) {
    if (!contains(options.enable, rule_named(rule.text, rule.place).name))
      options.ignore.push_back(rule.text);
  }
  for (const ConfigText& rule : config.enable)
    options.enable.emplace_back(rule_named(rule.text, rule.place).name);
  options.strict |= config.strict;
  return options;
}

LintedFiles lint_files(Project& project, const Inputs& inputs, const LintOptions& options,
                       const std::function<void(double)>& progress) {
  std::vector<LintJob> jobs;
  std::set<std::string> paths;
  for (const InputFile& input : inputs.files) {
    if (!paths.insert(input.path == "-" ? input.path : absolute_path(input.name)).second) continue;
    if (is_script_of_a_game(project, input)) continue;
    LintJob& job = jobs.emplace_back(LintJob{&input, with_settings(options, project, input)});
    job.options.spares_unused = input.found_in_folder;
    job.result = {.name = input.name, .strict = job.options.strict};
  }
  note_futile_ignores(jobs, project.messages.note);

  std::atomic<std::size_t> done = 0;
  parallel_for(jobs.size(), project.options.jobs, [&](std::uint64_t item, unsigned) {
    run_lint_job(project, jobs[item]);
    progress(static_cast<double>(++done) / static_cast<double>(jobs.size()));
  });

  lint_around_controllers(project, inputs, options, paths, jobs);

  LintedFiles linted;
  FindingKeys minor;
  FindingKeys spared;
  FindingKeys shown;
  for (LintJob& job : jobs) {
    minor.merge(job.minor);
    spared.merge(job.spared);
    for (const Finding& each : job.result.findings)
      shown.emplace(each.diagnostic.rule, each.diagnostic.span.place());
    if (project.options.verbose)
      std::ranges::for_each(job.passed_over_notes, project.messages.note);
    if (job.result.passed_over && job.result.findings.empty()) continue;
    linted.files.push_back(std::move(job.result));
    append(linted.remarks, job.remarks);
  }
  drop_repeats(linted.files);
  // An unused override shares the findings of its base.
  std::erase_if(spared, [&](const auto& it) { return shown.contains(it); });
  if (!minor.empty() && project.options.verbose)
    project.messages.note(hidden_text(minor, "being minor"));
  if (!spared.empty() && !linted.files.empty()) {
    linted.files.front().left_out.push_back(
        hidden_text(spared, "being in files that no scene of the game leads to"));
  }
  return linted;
}

}  // namespace animbus
