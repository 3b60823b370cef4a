#include "project/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "model/overrides.h"

namespace animbus {
namespace {

/// The flags that a command to repeat a run must repeat too.
constexpr std::array<const char*, 7> kChangingFlags = {
    "--scenarios", "--actors", "--max-loops", "--max-time", "--set", "--each-loop", "--max-work"};

ScenarioFlags scenario_flags_in(const Selection& selection) {
  const FlagValues& flags = selection.flags;
  return {.scenarios = selection.scenarios,
          .actors = flags.text("--actors"),
          .max_loops = flags.text("--max-loops"),
          .max_time = flags.text("--max-time"),
          .set = flags.all("--set"),
          .each_loop = flags.all("--each-loop"),
          .measures = flags.all("--measure"),
          .expect = flags.all("--expect"),
          .random_player = flags.has("--random-player")};
}

std::optional<std::string> name_flag(const FlagValues& flags, const std::string& flag) {
  const auto name = flags.text(flag);
  return name ? std::optional(composed(*name)) : std::nullopt;
}

std::string flag_text(std::string_view flag, const std::string& value) {
  return fmt::format(" {}{}{}", flag, value.starts_with('-') ? '=' : ' ', shell_quoted(value));
}

std::vector<std::string> remarks_for_runs(const Document& document) {
  std::vector<std::string> remarks = document.remarks;
  const auto errors =
      std::ranges::count(document.diagnostics, Severity::error, &Diagnostic::severity);
  if (errors > 0) {
    remarks.push_back(
        fmt::format("run in spite of {}, which `animbus lint` shows", counted(errors, "error")));
  }
  return remarks;
}

struct OpenedFile {
  std::vector<Document> documents;
  std::string failure;
  IncludeLog includes;
};

class StudySelector {
 public:
  StudySelector(Project& project, const Selection& selection)
      : project_(project),
        messages_(project.messages),
        selection_(selection),
        flags_(selection.flags),
        scene_name_(name_flag(flags_, "--scene")),
        scenario_name_(name_flag(flags_, "--scenario")),
        max_work_(static_cast<std::int64_t>(std::min<std::uint64_t>(
            flags_.count("--max-work", Limits::kDefaultWork, 1), kMaxFixed))),
        studies_{messages_.error, StudyList(parse_sweeps(flags_.all("--sweep")))} {}

  Studies select(const Inputs& inputs) {
    const LoadOptions reading{scenario_flags_in(selection_), selection_.purpose, scene_name_};
    studies_.status = inputs.status;
    studies_.gaps.is_incomplete = inputs.status != ExitStatus::ok;
    std::vector<OpenedFile> opened(inputs.files.size());
    parallel_for(opened.size(), project_.options.jobs, [&](std::uint64_t i, unsigned) {
      try {
        opened[i].documents = project_.open(inputs.files[i], reading, &opened[i].includes);
      } catch (const Failure& failure) {
        opened[i].failure = failure.what();
      }
    });
    for (std::size_t i = 0; i < opened.size(); ++i) {
      if (opened[i].failure.empty()) set_aside_passed_over(inputs.files[i], opened[i].documents);
      if (!opened[i].documents.empty()) {
        studies_.scene_files.push_back(i);
        studies_.includes.push_back(std::move(opened[i].includes));
      }
      add_file(inputs.files[i], opened[i]);
    }
    if (studies_.all.empty() && studies_.status == ExitStatus::ok) refuse_empty_selection();
    refuse_more_than(kMostResults, "one command", studies_);
    return std::move(studies_);
  }

 private:
  void set_aside_passed_over(const InputFile& file, std::vector<Document>& documents) {
    if (project_.options.verbose)
      std::ranges::for_each(passed_over_in_silence(file, documents), messages_.note);
    std::erase_if(documents, [&](const Document& document) {
      if (document.is_library) {
        libraries_.push_back(file.name);
        if (project_.options.verbose)
          messages_.note(passed_over_text(file.name, "it is a library"));
        return true;
      }
      if (!document.passed_over) return false;
      messages_.findings(document.diagnostics);
      for (const Diagnostic& warning : document.diagnostics)
        studies_.gaps.passed_over.push_back(warning.span.place() + ": " + warning.message);
      return true;
    });
  }

  void leave_out(const Scene& scene, std::span<const Diagnostic> errors, ExitStatus status) {
    messages_.findings(errors);
    std::string why = scene.file;
    if (!errors.empty()) why = errors[0].span.place() + ": " + errors[0].message;
    if (errors.size() > 1) why += fmt::format(" (and {} more)", errors.size() - 1);
    studies_.leave_out(why.starts_with(scene.file) ? why : scene.file + ": " + why, status);
  }

  void add_file(const InputFile& file, OpenedFile& opened) {
    if (!opened.failure.empty()) studies_.give_up(opened.failure);
    const bool has_wanted = std::ranges::any_of(
        opened.documents, [&](const Document& one) { return one.scene.name == scene_name_; });
    for (Document& document : opened.documents) {
      if (selection_.first_only && scene_seen_ &&
          (!studies_.all.empty() || studies_.status != ExitStatus::ok))
        return;
      const std::string& name = document.scene.name;
      scene_names_.insert(name);
      // A scene that does not load may have lost the name that was asked for.
      const bool may_be_wanted = !has_wanted && !document.loads &&
                                 (opened.documents.size() == 1 || document.is_nameless());
      if (scene_name_ && name != *scene_name_ && !may_be_wanted) continue;
      scene_seen_ = true;
      if (is_wanted(document) && can_run(document))
        add_scene(file, document, opened.documents.size() > 1);
    }
  }

  /// False for a scene that is known to lack the scenario that was asked for.
  bool is_wanted(const Document& document) {
    if (!document.loads || !scenario_name_ || !document.flag_errors.empty()) return true;
    bool has_it = false;
    for (const Scenario& scenario : document.scene.scenarios) {
      scenario_names_.insert(scenario.name);
      has_it |= scenario.name == *scenario_name_;
    }
    return has_it;
  }

  bool can_run(Document& document) {
    const Scene& scene = document.scene;
    const bool has_ticket = !scene.cells.empty() && scene.cells.front().kind == CellKind::ticket;
    if (document.loads && has_ticket) return true;
    for (const std::string& remark : document.remarks) messages_.note(scene.file + ": " + remark);
    if (!document.loads) {
      std::erase_if(document.diagnostics,
                    [](const Diagnostic& one) { return one.severity != Severity::error; });
      leave_out(scene, document.diagnostics, ExitStatus::findings);
      return false;
    }
    const Diagnostic error{.rule = "no-ticket",
                           .span = scene.span,
                           .message = "the scene has no ticket, so no run can start",
                           .help = "add `tickets: {start: {roads: STAGE}}`"};
    leave_out(scene, {&error, 1}, ExitStatus::findings);
    return false;
  }

  void add_scene(const InputFile& file, Document& document, bool shares_its_file) {
    const auto scene = std::make_shared<const Scene>(std::move(document.scene));
    std::vector<const Scenario*> chosen;
    for (const Scenario& scenario : scene->scenarios) {
      scenario_names_.insert(scenario.name);
      if (!scenario_name_ || scenario.name == *scenario_name_) chosen.push_back(&scenario);
    }
    if (!document.flag_errors.empty() && (!chosen.empty() || flags_.has("--scenarios"))) {
      messages_.error(
          fmt::format("{}: the flags do not suit the scene {}", scene->file, scene->name));
      return leave_out(*scene, document.flag_errors, ExitStatus::failure);
    }
    if (chosen.empty()) return;
    if (selection_.first_only) chosen.resize(1);
    const auto remarks =
        std::make_shared<const std::vector<std::string>>(remarks_for_runs(document));
    const std::string place = shares_its_file ? scene->file + ": " + scene->name : scene->file;
    for (const std::string& remark : *remarks) messages_.note(fmt::format("{}: {}", place, remark));
    try {
      for (const Scenario* scenario : chosen) {
        Study study{.scene = scene,
                    .scenario = {scene, scenario},
                    .max_work = max_work_,
                    .remarks = remarks};
        study.arguments = arguments_for(file, study, shares_its_file);
        study.check_arguments = repeated("--measure") + repeated("--expect");
        add_study(study);
      }
    } catch (const Failure& failure) {
      studies_.give_up(failure.what());
    }
  }

  void add_study(const Study& as_declared) {
    try {
      const Study study = as_declared.with({});
      studies_.all.add(study);
      messages_.findings(idle_overrides(*study.scene, *study.scenario));
      for (const std::string& note : studies_.all.clamp_notes(study))
        messages_.note(studies_.gaps.clamped.emplace_back(study.label() + ": " + note));
    } catch (const UnfitParams& unfit) {
      if (flags_.has("--set") || flags_.has("--sweep")) throw;
      messages_.error(unfit.what());
      studies_.leave_out(unfit.what(), ExitStatus::findings);
    }
  }

  std::string arguments_for(const InputFile& file, const Study& study, bool shares_its_file) const {
    std::string text =
        shell_quoted(file.path.size() > 1 && file.path[0] == '-' ? "./" + file.path : file.path);
    if (shares_its_file) text += flag_text("--scene", study.scene->name);
    if (study.scene->scenarios.size() > 1) text += flag_text("--scenario", study.scenario->name);
    for (const char* flag : kChangingFlags) text += repeated(flag);
    if (flags_.has("--random-player")) text += " --random-player";
    return text;
  }

  std::string repeated(const char* flag) const {
    std::string text;
    for (const std::string& value : flags_.all(flag)) text += flag_text(flag, value);
    return text;
  }

  [[noreturn]] void refuse_empty_selection() const {
    if (scene_names_.empty() && !libraries_.empty())
      throw NothingSelected(only_a_library(libraries_.front()));
    if (scene_names_.empty())
      throw NothingSelected("no scene found; name a scene file, or a folder that holds one");
    if (!scene_seen_) refuse_name("scene", *scene_name_, scene_names_);
    refuse_name("scenario", scenario_name_.value_or(""), scenario_names_);
  }

  [[noreturn]] static void refuse_name(std::string_view kind, const std::string& name,
                                       const std::set<std::string>& known) {
    constexpr std::size_t kMostListed = 10;
    std::vector<std::string> names(known.begin(), known.end());
    if (names.size() > kMostListed) {
      names.resize(kMostListed);
      names.emplace_back("...");
    }
    throw NothingSelected(fmt::format("no {} is named `{}`; {}", kind, name,
                                      guess_or(name, known, "choose from " + join(names, ", "))));
  }

  Project& project_;
  const Messages& messages_;
  const Selection& selection_;
  const FlagValues& flags_;
  std::optional<std::string> scene_name_;
  std::optional<std::string> scenario_name_;
  std::int64_t max_work_;

  Studies studies_;
  bool scene_seen_ = false;
  std::vector<std::string> libraries_;
  std::set<std::string> scene_names_;
  std::set<std::string> scenario_names_;
};

}  // namespace

Studies select_studies(Project& project, const Inputs& inputs, const Selection& selection) {
  return StudySelector(project, selection).select(inputs);
}

void Studies::give_up(std::string why) {
  report(why);
  leave_out(std::move(why), ExitStatus::failure);
}

void Studies::leave_out(std::string why, ExitStatus severity) {
  status = std::max(status, severity);
  gaps.is_incomplete = true;
  gaps.not_run.push_back(std::move(why));
}

void refuse_more_than(std::size_t most, std::string_view what, const Studies& studies) {
  if (studies.all.size() <= most) return;
  const std::size_t scenarios = studies.all.bases().size();
  throw Failure(fmt::format(
      "{} at {} each make {}, and {} takes at most {}; sweep in larger steps, or take fewer scenes",
      counted(scenarios, "scenario"), counted(studies.all.size() / scenarios, "point"),
      counted(studies.all.size(), "result"), what, with_commas(most)));
}

}  // namespace animbus
