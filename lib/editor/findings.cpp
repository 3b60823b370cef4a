#include <fmt/core.h>

#include <algorithm>

#include "editor/features.h"
#include "editor/mends.h"
#include "editor/protocol.h"
#include "project/lint_files.h"
#include "project/paths.h"
#include "project/repeats.h"

namespace animbus::editor {
namespace {

enum class Level { error = 1, warning = 2, information = 3, hint = 4 };

Json::Object diagnostic_json(const Span& span, Level level, const std::string& message) {
  return {{"range", range_of(span)},
          {"severity", static_cast<int>(level)},
          {"source", "animbus"},
          {"message", message}};
}

/// What lint says of one open text.
class Diagnosis {
 public:
  /// `meanwhile` is told what is known before each step that may take long.
  Diagnosis(Workspace& workspace, std::string path, const std::function<void(Json)>& meanwhile)
      : workspace_(workspace), path_(std::move(path)) {
    if (workspace.is_excluded(path_)) return;
    lint(kQuickBudget);
    if (!linted_.files.empty() && linted_.files.front().is_library) {
      if (!findings_.empty()) meanwhile(so_far());
      find_scenes();
      lint(kQuickBudget);
    }
    const auto is_partial = [](const FileFindings& file) { return !file.partial.empty(); };
    // A longer search may tell another story of it.
    const auto may_change = [](const Diagnostic* found) {
      return is_doubt(found) || !found->notes.empty();
    };
    if (std::ranges::none_of(linted_.files, is_partial) &&
        std::ranges::none_of(findings_, may_change))
      return;
    meanwhile(so_far());
    lint(kDefaultLintBudget);
  }

  Json as_json() const {
    constexpr std::size_t kMostShown = 1000;
    Json::Array all;
    for (const Diagnostic* found :
         std::span(findings_).first(std::min(findings_.size(), kMostShown)))
      all.push_back(as_json(*found));
    std::vector<std::string> remarks = remarks_;
    if (findings_.size() > kMostShown) {
      remarks.push_back(fmt::format("`animbus lint` shows {}",
                                    counted(findings_.size() - kMostShown, "more finding")));
    }
    for (const std::string& failure : failures_)
      all.emplace_back(diagnostic_json({}, Level::error, without_path(failure)));
    for (const std::string& remark : remarks)
      all.emplace_back(diagnostic_json({}, Level::information, without_path(remark)));
    return all;
  }

 private:
  /// One in another file is shown at the `include`.
  Json as_json(const Diagnostic& found) const {
    std::string message = printable(found.message);
    Json::Array related;
    const auto relate = [&](const Span& span, const std::string& text) {
      if (span.source == nullptr) return;
      related.emplace_back(
          Json::Object{{"location", workspace_.location_of(span)}, {"message", printable(text)}});
    };
    if (!is_here(found.span)) {
      message = fmt::format("in {}: {}", short_place(found.span), message);
      relate(found.span, "it is here");
    }
    for (const Note& note : found.notes) {
      message += "\nnote: " + printable(note.message);
      relate(note.span, note.message);
    }
    if (!found.help.empty()) message += "\nhelp: " + printable(found.help);
    Json::Object json =
        diagnostic_json(is_here(found.span) ? found.span : include_key(),
                        found.severity == Severity::error ? Level::error : Level::warning, message);
    json.emplace_back("code", found.rule);
    if (!related.empty()) json.emplace_back("relatedInformation", related);
    if (is_here(found.span)) {
      const Json mend = mend_data(found, workspace_.desk.open.at(path_).version);
      if (!mend.is_null()) json.emplace_back("data", mend);
    }
    return json;
  }

  static bool is_doubt(const Diagnostic* found) { return found->rule == "undecided"; }

  /// Only what a further look will not take back.
  Json so_far() {
    std::erase_if(findings_, is_doubt);
    remarks_.clear();
    Json::Array all = as_json().as_array();
    all.emplace_back(diagnostic_json({}, Level::hint, "still checking"));
    return all;
  }

  /// A library's names mean something only in a scene.
  void find_scenes() {
    for (const Part& part : workspace_.file(path_).parts()) {
      for (const Part* scene : workspace_.scenes_of(part)) {
        if (scene != &part) scenes_.push_back(scene->path());
      }
    }
  }

  void lint(std::uint64_t budget) {
    Inputs inputs = {{Workspace::input(path_)}};
    append(inputs.files, transformed(scenes_, Workspace::input));
    linted_ = lint_files(workspace_.project, inputs, {.budget = budget}, [](double) {});
    join_included_findings(linted_.files);
    findings_.clear();
    failures_.clear();
    remarks_ = scenes_.empty() ? linted_.remarks : std::vector<std::string>();
    for (const FileFindings& file : linted_.files) {
      for (const Finding& finding : file.findings) {
        if (scenes_.empty() || is_here(finding.diagnostic.span))
          findings_.push_back(&finding.diagnostic);
      }
      append(failures_, file.failures);
      append(remarks_, file.gaps());
      if (file.is_library && scenes_.empty())
        remarks_.emplace_back(
            "no scene includes this library, so only its syntax and keys are checked");
    }
  }

  bool is_here(const Span& span) const {
    return span.source == nullptr || span.file() == path_ ||
           real_path(span.source->name()) == path_;
  }

  Span include_key() const {
    if (is_controller(Workspace::input(path_), "")) return {};
    for (const Part& part : workspace_.file(path_).parts()) {
      for (const YamlEntry& entry : part.root->entries()) {
        if (same_letters(entry.key.text(), "include")) return entry.key.span;
      }
    }
    return {};
  }

  std::string short_place(const Span& span) const {
    return fmt::format("{}:{}", printable(path_from(parent_folder(path_), span.source->name())),
                       span.start().line);
  }

  std::string without_path(const std::string& text) const {
    return printable(
        replace_all(replace_all(text, path_ + ": ", ""), parent_folder(path_) + "/", ""));
  }

  Workspace& workspace_;
  std::string path_;
  /// Those around it, if it is a library.
  std::vector<std::string> scenes_;
  LintedFiles linted_;
  std::vector<const Diagnostic*> findings_;
  std::vector<std::string> failures_;
  /// All that was assumed, skipped or left undecided.
  std::vector<std::string> remarks_;
};

}  // namespace

void diagnose(Workspace& workspace, const std::string& path,
              const std::function<void(Json)>& tell) {
  tell(Diagnosis(workspace, path, tell).as_json());
}

Json failed_diagnosis(const std::string& why) {
  return Json::Array{diagnostic_json({}, Level::error, "not checked: " + printable(why))};
}

}  // namespace animbus::editor
