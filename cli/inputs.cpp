#include "inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/failure.h"
#include "base/file.h"
#include "base/text.h"
#include "config.h"
#include "console.h"
#include "path_pattern.h"
#include "paths.h"
#include "unity/unity.h"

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

bool is_worth_visiting(const fs::directory_entry& entry, const fs::path& real_folder) {
  std::error_code ignored;
  if (entry.path().filename().string().starts_with('.')) return false;
  // A pipe would block. A link to nothing is kept, to be reported.
  if (!entry.is_directory(ignored))
    return may_hold_scenes(entry.path()) && !entry.is_other(ignored);
  if (is_package_cache(entry.path())) return false;
  if (!entry.is_symlink(ignored)) return true;
  const fs::path target = real_path(entry.path());
  const bool leads_back = (real_folder / "").string().starts_with((target / "").string());
  return !leads_back;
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
    return std::move(inputs_);
  }

 private:
  void add_named(const std::string& path, const std::string& name) {
    if (name.empty()) throw Failure("the name of an input file is empty");
    count_as_input(path);
    root_ = working_folder_;
    const std::string whole = absolute_path(name);
    if (forced_ && (pattern_covers(".*", path_from(root_, whole)) || is_excluded(whole))) return;
    inputs_.files.push_back({path, name, forced_});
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
    std::string name = path.string();
    if (name.starts_with("./")) name.erase(0, name.find_first_not_of('/', 1));
    inputs_.files.push_back({name, name, true});
  }

  void list(const fs::path& folder) {
    const fs::path real_folder = real_path(folder);
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      if (!is_worth_visiting(*entry, real_folder)) continue;
      if (is_excluded((real_folder / entry->path().filename()).string())) continue;
      std::error_code ignored;
      (entry->is_symlink(ignored) ? links_ : pending_).insert(entry->path());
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
          {"--stdin-filename", "NAME", "What to call the file read from standard input"}};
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
