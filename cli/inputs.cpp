#include "inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/failure.h"
#include "base/file.h"
#include "base/text.h"
#include "config.h"
#include "console.h"
#include "path_pattern.h"
#include "paths.h"
#include "read/unity/unity.h"

namespace animbus::cli {
namespace {

namespace fs = std::filesystem;

/// With links resolved, so that two ways to one file are equal.
std::string real_path(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  return error ? path.string() : real.string();
}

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
  explicit InputSearch(const Arguments& arguments)
      : arguments_(arguments),
        excludes_(arguments.all("--exclude")),
        forced_(arguments.has("--force-exclude")),
        configs_(arguments),
        working_folder_(absolute_path(".")) {}

  Inputs run() {
    // A file that is also named outright is read as such, and once.
    for (const std::string& operand : arguments_.operands) {
      if (!is_folder(operand)) seen_.insert(real_path(operand));
    }
    for (const std::string& operand : arguments_.operands) {
      if (operand == "-") {
        add_named("-", arguments_.text("--stdin-filename").value_or("<stdin>"));
      } else if (is_folder(operand)) {
        search_operand(operand);
      } else {
        add_named(operand, operand);
      }
    }
    if (arguments_.has("--verbose")) list_passed_over();
    return std::move(inputs_);
  }

 private:
  void list_passed_over() const {
    for (const auto& [name, why] : passed_over_) print_note(passed_over_text(name, why));
    std::vector<std::string> kinds;
    for (const auto& [extension, count] : other_kinds_) {
      kinds.push_back(fmt::format("{} {}", with_commas(count),
                                  extension.empty() ? "with no extension" : extension));
    }
    if (!kinds.empty()) print_note("passed over files of other kinds: " + join(kinds, ", "));
  }

  void add_named(const std::string& path, const std::string& name) {
    if (name.empty()) throw Failure("the name of an input file is empty");
    count_as_input(path);
    root_ = working_folder_;
    const std::string whole = absolute_path(name);
    if (forced_ && pattern_covers(".*", path_from(root_, whole))) {
      passed_over_[name] = "it is hidden";
    } else if (forced_ && is_excluded(whole)) {
      passed_over_[name] = "it is excluded";
    } else {
      inputs_.files.push_back({path, name, forced_});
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
      print_error(fmt::format("cannot search {}: {}", folder.string(), error.message()));
      inputs_.status = ExitStatus::failure;
    }
  }

  bool is_excluded(const std::string& path) {
    const Config& config = configs_.in_folder(parent_folder(path));
    const auto by_setting = [&](const Setting& pattern) {
      return excluded_by(pattern.text, config.folder, path);
    };
    const auto by_flag = [&](const std::string& pattern) {
      return excluded_by(pattern, working_folder_, path) || excluded_by(pattern, root_, path) ||
             (pattern.starts_with('/') && excluded_by(pattern, "/", path));
    };
    return std::any_of(config.exclude.begin(), config.exclude.end(), by_setting) ||
           std::any_of(excludes_.begin(), excludes_.end(), by_flag);
  }

  /// `base` is where the pattern starts. A folder that is named outright is always searched.
  bool excluded_by(const std::string& pattern, const std::string& base,
                   const std::string& path) const {
    return pattern_covers(pattern, path_from(base, path)) &&
           (forced_ || !pattern_covers(pattern, path_from(base, root_)));
  }

  const Arguments& arguments_;
  std::vector<std::string> excludes_;
  bool forced_;
  Configs configs_;
  std::string working_folder_;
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

std::vector<Flag> input_flags() {
  return {{.name = "--exclude",
           .value = "PATTERN",
           .help = "In folders, pass over what matches, as in drafts/*.yaml",
           .repeatable = true},
          {"--config", "FILE", "Take the settings from FILE, not from the nearest .animbus.yaml"},
          {"--no-config", "", "Read no .animbus.yaml"},
          {"--stdin-filename", "NAME", "What to call the file read from standard input"},
          {"--verbose", "", "List all that was passed over, and show every note"}};
}

std::string passed_over_text(std::string_view place, std::string_view why) {
  return fmt::format("passed over {}: {}", place, why);
}

Inputs find_inputs(const Arguments& arguments) {
  const auto readers = std::count(arguments.operands.begin(), arguments.operands.end(), "-") +
                       (arguments.text("--scenarios") == "-" ? 1 : 0);
  if (readers > 1) {
    throw Failure("standard input can be read only once; give `-` once");
  }
  return InputSearch(arguments).run();
}

}  // namespace animbus::cli
