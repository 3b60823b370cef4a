#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/file.h"
#include "project/path_pattern.h"
#include "project/paths.h"
#include "project/project.h"
#include "read/unity/unity.h"

namespace animbus {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

/// Other people's packages, which the project can neither mend nor commit.
bool is_package_cache(const fs::path& folder) {
  std::error_code ignored;
  return folder.filename() == "node_modules" ||
         (folder.filename() == "Library" &&
          fs::exists(folder.parent_path() / "ProjectSettings/ProjectVersion.txt", ignored));
}

/// Why a search does not go there; empty if it does.
std::string_view why_not_visit(const fs::directory_entry& entry, const fs::path& real_folder) {
  std::error_code ignored;
  if (entry.path().filename().string().starts_with('.')) return "it is hidden";
  // A pipe would block. A link to nothing is kept, to be reported.
  if (!entry.is_directory(ignored))
    return entry.is_other(ignored) ? "it is a pipe or a device" : "";
  if (is_package_cache(entry.path())) return "it holds other people's packages";
  if (!entry.is_symlink(ignored)) return "";
  const fs::path target = real_path(entry.path());
  const bool leads_back = (real_folder / "").string().starts_with((target / "").string());
  return leads_back ? "it links back to a folder that holds it" : "";
}

std::string name_in_results(const fs::path& path) {
  std::string name = path.string();
  if (name.starts_with("./")) name.erase(0, name.find_first_not_of('/', 1));
  return name;
}

class InputSearch {
 public:
  explicit InputSearch(Project& project) : project_(project), options_(project.options) {}

  Inputs run(std::span<const std::string> operands) {
    // A file that is also named outright is read as such, and once.
    for (const std::string& operand : operands) {
      if (!is_folder(operand)) seen_.insert(real_path(operand));
    }
    for (const std::string& operand : operands) {
      if (operand == "-") {
        add_named("-", options_.stdin_name);
      } else if (is_folder(operand)) {
        inputs_.folders.push_back(operand);
        search_operand(operand);
      } else {
        add_named(operand, operand);
      }
    }
    if (options_.verbose) list_passed_over();
    return std::move(inputs_);
  }

  bool excludes(const std::string& path, const std::string& folder) {
    root_ = real_path(folder);
    return is_excluded(absolute_path(path));
  }

 private:
  void list_passed_over() const {
    for (const auto& [name, why] : passed_over_)
      project_.messages.note(passed_over_text(name, why));
    std::vector<std::string> kinds;
    for (const auto& [extension, count] : other_kinds_) {
      kinds.push_back(fmt::format("{} {}", with_commas(count),
                                  extension.empty() ? "with no extension" : extension));
    }
    if (!kinds.empty())
      project_.messages.note("passed over files of other kinds: " + join(kinds, ", "));
  }

  void add_named(const std::string& path, const std::string& name) {
    if (name.empty()) throw Failure("the name of an input file is empty");
    count_as_input(path);
    root_ = working_folder_;
    const std::string whole = absolute_path(name);
    if (options_.force_exclude && pattern_covers(".*", path_from(root_, whole))) {
      passed_over_[name] = "it is hidden";
    } else if (options_.force_exclude && is_excluded(whole)) {
      passed_over_[name] = "it is excluded";
    } else {
      inputs_.files.push_back({path, name, options_.force_exclude});
    }
  }

  void search_operand(const fs::path& folder) {
    const auto first = std::ssize(inputs_.files);
    root_ = real_path(folder);
    pending_ = {folder};
    // Links come last, so that a file which has a path of its own is known by it.
    while (!pending_.empty() || !links_.empty()) {
      std::set<fs::path>& queue = pending_.empty() ? links_ : pending_;
      visit(queue.extract(queue.begin()).value());
    }
    std::sort(inputs_.files.begin() + first, inputs_.files.end(),
              [](const InputFile& a, const InputFile& b) { return a.name < b.name; });
  }

  void visit(const fs::path& path) {
    if (!seen_.insert(real_path(path)).second) return;
    if (is_folder(path)) return list(path);
    const std::string name = name_in_results(path);
    inputs_.files.push_back({name, name, true});
  }

  void list(const fs::path& folder) {
    const fs::path real_folder = real_path(folder);
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      const fs::path& path = entry->path();
      std::error_code ignored;
      if (!entry->is_directory(ignored) && !may_hold_scenes(path)) {
        ++other_kinds_[path.extension()];
        continue;
      }
      std::string_view why = why_not_visit(*entry, real_folder);
      if (why.empty() && is_excluded(real_folder / path.filename())) why = "it is excluded";
      if (why.empty()) {
        (entry->is_symlink(ignored) ? links_ : pending_).insert(path);
      } else {
        passed_over_[name_in_results(path)] = why;
      }
    }
    if (error) {
      project_.messages.error(
          fmt::format("cannot search {}: {}", folder.string(), error.message()));
      inputs_.status = ExitStatus::failure;
    }
  }

  bool is_excluded(const std::string& path) {
    const Config& config = project_.configs.in_folder(parent_folder(path));
    const auto by_setting = [&](const ConfigText& pattern) {
      return excluded_by(pattern.text, config.folder, path);
    };
    const auto by_flag = [&](const std::string& pattern) {
      return excluded_by(pattern, working_folder_, path) || excluded_by(pattern, root_, path) ||
             (pattern.starts_with('/') && excluded_by(pattern, "/", path));
    };
    return std::ranges::any_of(config.exclude, by_setting) ||
           std::ranges::any_of(options_.exclude, by_flag);
  }

  /// `base` is where the pattern starts. A folder that is named outright is always searched.
  bool excluded_by(const std::string& pattern, const std::string& base,
                   const std::string& path) const {
    return pattern_covers(pattern, path_from(base, path)) &&
           (options_.force_exclude || !pattern_covers(pattern, path_from(base, root_)));
  }

  Project& project_;
  const ProjectOptions& options_;
  std::string working_folder_ = absolute_path(options_.pattern_folder);
  Inputs inputs_;
  /// The operand being searched, as an absolute path.
  std::string root_;
  std::set<fs::path> pending_;
  std::set<fs::path> links_;
  std::set<std::string> seen_;
  std::map<std::string, std::string_view> passed_over_;
  /// How many files have each extension that no scene has.
  std::map<std::string, std::size_t> other_kinds_;
};

}  // namespace

bool may_hold_scenes(const std::string& path) {
  const std::string extension = ascii_lower(fs::path(path).extension().string());
  return extension == ".yaml" || extension == ".yml" || extension == ".json" ||
         unity::is_controller_name(path);
}

bool Project::excludes(const std::string& path, const std::string& folder) {
  return InputSearch(*this).excludes(path, folder);
}

Inputs Project::find(std::span<const std::string> paths) { return InputSearch(*this).run(paths); }

}  // namespace animbus
