#include "project/git/past_project.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "project/git/gathering.h"
#include "project/paths.h"

namespace animbus {
namespace {

namespace fs = std::filesystem;

std::string whole_path(const std::string& path) {
  if (path == "-" || path.empty())
    throw Failure("with --base, each PATH is a file or a folder in a Git work tree");
  std::error_code ignored;
  return absolute_path(fs::is_directory(path, ignored) ? path + "/." : path);
}

std::string top_around(std::span<const std::string> paths) {
  std::string top;
  for (const std::string& path : paths) {
    const std::optional<std::string> git = find_upward(whole_path(path), std::array{".git"});
    if (!git) {
      throw Failure(fmt::format(
          "{} is in no Git repository; without --base, `animbus diff OLD NEW` compares two files",
          path));
    }
    // A submodule's files are the outer repository's too.
    const std::string own = parent_folder(*git);
    if (top.empty() || top.starts_with(own + "/")) top = own;
    if (own != top && !own.starts_with(top + "/")) {
      throw Failure(fmt::format("{} and {} are in different repositories; compare one at a time",
                                paths.front(), path));
    }
  }
  return top;
}

/// Empty if there is a scene at the path too.
std::vector<std::string> libraries_at(const std::string& path, Project& project) {
  std::vector<std::string> libraries;
  for (const InputFile& file : project.find({&path, 1}).files) {
    try {
      for (const Document& document : project.open(file)) {
        if (document.passed_over) continue;
        if (!document.is_library) return {};
        libraries.push_back(file.name);
      }
    } catch (const Failure&) {
      // It is reported when the scenes are read.
    }
  }
  return libraries;
}

void note_gaps(const CommitCopy& copy, const Sink& note) {
  constexpr std::size_t kMostNamed = 3;
  const GitCommit& commit = copy.commit();
  std::vector<std::string> todays;
  for (const std::string& path : copy.todays()) {
    const fs::path name = fs::path(path).filename();
    if (name.extension() != ".meta" && name.extension() != ".txt" &&
        !contains(kSettingsNames, name))
      todays.push_back(path_from(absolute_path("."), path));
  }
  if (!todays.empty())
    note("not kept in Git, so taken as today on both sides: " + join_some(todays, kMostNamed));
  if (copy.pointers().empty()) return;
  const auto named = [&](const std::string& path) { return commit.name_of(path); };
  note(fmt::format("Git LFS has not fetched {}; `git lfs fetch origin {}` does that",
                   join_some(transformed(copy.pointers(), named), kMostNamed),
                   shell_quoted(commit.revision())));
}

}  // namespace

PastProject::PastProject(const std::string& revision, std::span<const std::string> paths,
                         Messages messages)
    : messages_(std::move(messages)),
      paths_(transformed(paths, whole_path)),
      commit_(top_around(paths), revision, messages_.note) {
  for (std::size_t i = 0; i < paths.size(); ++i) {
    std::error_code ignored;
    if (fs::exists(fs::symlink_status(paths[i], ignored))) {
      present_.push_back(paths[i]);
    } else if (!commit_.has(paths_[i])) {
      throw Failure(fmt::format("there is no {}, neither today nor at {}", paths[i], revision));
    }
  }
}

std::pair<Studies, Studies> PastProject::select_with(Project& today, const Selection& selection) {
  add_includers(today.options);
  const Inputs inputs = today.find(present_);
  for (const InputFile& file : inputs.files) names_[absolute_path(file.path)] = file.name;
  Studies now;
  std::optional<NothingSelected> nothing_today;
  try {
    now = select_studies(today, inputs, selection);
  } catch (const NothingSelected& nothing) {
    nothing_today = nothing;
  }
  try {
    return {select(today.options, selection, inputs), std::move(now)};
  } catch (const NothingSelected&) {
    if (nothing_today) throw Failure(nothing_today->what());
    return {Studies(), std::move(now)};
  }
}

void PastProject::add_includers(const ProjectOptions& options) {
  Project project(options, silent_messages());
  std::vector<std::string> libraries;
  for (const std::string& path : present_) append(libraries, libraries_at(path, project));
  if (libraries.empty()) return;
  const std::string top = path_from(absolute_path("."), commit_.top());
  for (const InputFile& file : project.find_includers(libraries, top).files) {
    const std::string path = absolute_path(file.path);
    if (contains(paths_, path)) continue;
    paths_.push_back(path);
    present_.push_back(path_from(absolute_path("."), path));
  }
}

std::vector<std::string> PastProject::old_paths(const Inputs& todays) const {
  std::vector<std::string> paths = paths_;
  std::erase_if(paths, [&](const std::string& path) { return !commit_.has(path); });
  std::vector<std::string> files =
      transformed(todays.files, [](const InputFile& file) { return absolute_path(file.path); });
  std::erase_if(files, [&](const std::string& file) { return commit_.has(file); });
  if (files.empty()) return paths;
  const std::map<std::string, std::string> renames = commit_.renames();
  for (const std::string& file : files) {
    const auto renamed = renames.find(file);
    if (renamed == renames.end()) continue;
    const auto holds_it = [&](const std::string& path) {
      return (renamed->second + "/").starts_with(path + "/");
    };
    if (std::ranges::none_of(paths, holds_it)) paths.push_back(renamed->second);
  }
  return paths;
}

Studies PastProject::select(const ProjectOptions& options, const Selection& selection,
                            const Inputs& todays) {
  const std::vector<std::string> paths = old_paths(todays);
  CommitCopy copy(commit_);
  root_ = copy.root();
  ProjectOptions then = options;
  then.pattern_folder = root_ + absolute_path(".");
  for (const std::string& pattern : options.exclude) {
    if (pattern.starts_with('/')) then.exclude.push_back(root_ + pattern);
  }
  if (options.config_file) {
    copy.add_todays(absolute_path(*options.config_file));
    then.config_file = root_ + absolute_path(*options.config_file);
  }
  gather_scenes(copy, paths);
  note_gaps(copy, messages_.note);
  // The search for settings must end within the copy.
  std::ofstream(fs::path(root_) / kSettingsNames.back(), std::ios::app).close();
  try {
    Project project(then, renaming_messages());
    const Inputs inputs =
        project.find(transformed(paths, [&](const std::string& path) { return root_ + path; }));
    return select_studies(project, inputs, selection);
  } catch (const NothingSelected&) {
    throw;
  } catch (const Failure& failure) {
    throw Failure(for_people(failure.what()));
  }
}

std::string PastProject::for_people(std::string_view text) const {
  // A settings file is named by the way from the working folder. Either way may end with the other.
  std::string longer = (fs::path(root_ + commit_.top()) / "").string();
  std::string shorter = path_from(absolute_path("."), root_ + commit_.top()) + "/";
  if (longer.size() < shorter.size()) std::swap(longer, shorter);
  const std::string name = commit_.revision() + ":";
  const std::string renamed = replace_all(replace_all(text, longer, name), shorter, name);
  return replace_all(renamed, root_, "");
}

void PastProject::name_origin(Snapshot& result) const {
  const std::string path = result.file.substr(root_.size());
  result.commit = commit_.id();
  result.file_in_commit = for_people(result.file);
  // As today's is named, by which the two are paired.
  const auto named = names_.find(absolute_path(path));
  result.file = named != names_.end() ? named->second : path_from(absolute_path("."), path);
}

Messages PastProject::renaming_messages() const {
  const auto renaming = [this](const Sink& sink) -> Sink {
    return [this, sink](std::string_view text) { sink(for_people(text)); };
  };
  const auto findings = [this](std::span<const Diagnostic> found) {
    std::map<const Source*, Source> sources;
    const auto rename = [&](Span& span) {
      if (span.source == nullptr) return;
      span.source =
          &sources.try_emplace(span.source, for_people(span.source->name()), span.source->text())
               .first->second;
    };
    std::vector<Diagnostic> renamed(found.begin(), found.end());
    for (Diagnostic& one : renamed) {
      rename(one.span);
      if (one.edit) rename(one.edit->span);
      one.message = for_people(one.message);
      one.help = for_people(one.help);
      for (Note& note : one.notes) {
        rename(note.span);
        note.message = for_people(note.message);
      }
    }
    messages_.findings(renamed);
  };
  return {renaming(messages_.error), renaming(messages_.warning), renaming(messages_.note),
          findings};
}

}  // namespace animbus
