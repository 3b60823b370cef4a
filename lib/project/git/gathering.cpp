#include "project/git/gathering.h"

#include <algorithm>
#include <filesystem>

#include "base/file.h"
#include "project/paths.h"
#include "project/project.h"
#include "read/unity/model_clips.h"
#include "read/unity/unity.h"
#include "read/yaml/errors.h"

namespace animbus {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> guids_in(std::string_view text) {
  constexpr std::string_view kKey = "guid:";
  std::vector<std::string> guids;
  for (auto at = text.find(kKey); at != std::string_view::npos; at = text.find(kKey)) {
    text.remove_prefix(std::min(text.find_first_not_of(" \r\n'\"", at + kKey.size()), text.size()));
    guids.push_back(ascii_lower(text.substr(0, text.find_first_of(" \r\n'\",}"))));
  }
  return guids;
}

/// The paths that the reader asks for, which are those that the file itself includes.
std::vector<std::string> included_by(const std::string& path, std::string_view bytes) {
  std::vector<std::string> paths;
  const auto note_down = [&](const std::string& included) -> std::shared_ptr<const IncludedFile> {
    paths.push_back(included);
    throw Failure("it is not copied yet");
  };
  try {
    if (may_include(path, bytes)) load_scenes(path, bytes, {.find_included = note_down});
  } catch (const Failure&) {
    // It is reported when the copy is read.
  }
  return paths;
}

/// Whether a folder search would do more with the file than pass it over in silence.
bool is_of_interest(const std::string& path, std::string_view bytes) {
  try {
    return bytes.size() > kMaxFileBytes || reading::is_lfs_pointer(bytes) ||
           !load_scenes(path, bytes, {.skip_other_yaml = true}).empty();
  } catch (const Failure&) {
    return true;
  }
}

class SceneGatherer {
 public:
  explicit SceneGatherer(CommitCopy& copy) : copy_(copy), commit_(copy.commit()) {}

  void gather(std::span<const std::string> paths) {
    for (const std::string& path : paths) want_operand(path);
    while (!wanted_.empty()) {
      const std::vector<Wanted> round = std::exchange(wanted_, {});
      copy_.add_files(transformed(round, [](const Wanted& one) { return one.file; }));
      for (const Wanted& one : round) follow(one);
    }
  }

 private:
  /// What a file is read as, and so what it can lead to.
  enum class Role : std::uint8_t { scene, asset, leaf };

  struct Wanted {
    /// As it is named, which is where its includes start; and with the links resolved.
    std::string path;
    std::string file;
    Role role;
    /// For an asset, the controller in whose project it was found.
    std::string controller;
  };

  void want(const std::string& path, Role role, const std::string& controller = "") {
    const std::optional<std::string> file = copy_.resolve(path);
    const std::optional<std::string> folder = copy_.resolve(parent_folder(path));
    if (file && folder && seen_.emplace(*folder, *file).second)
      wanted_.push_back({path, *file, role, controller});
  }

  bool is_folder(const std::string& resolved) const {
    std::error_code ignored;
    return commit_.covers(resolved) ? commit_.has_folder(resolved)
                                    : fs::is_directory(resolved, ignored);
  }

  void want_operand(const std::string& path) {
    const std::optional<std::string> resolved = copy_.resolve(path);
    if (resolved && is_folder(*resolved)) return want_folder(path, *resolved);
    want(path, Role::scene);
  }

  void want_folder(const std::string& path, const std::string& folder) {
    if (!folders_.insert(folder).second) return;
    copy_.add_folder(folder);
    want_settings(folder);
    const auto named = [&](const std::string& file) { return path + file.substr(folder.size()); };
    std::vector<std::string> unsure;
    for (const std::string& file : files_in(folder)) {
      const auto entry = commit_.files().find(file);
      const bool is_committed = entry != commit_.files().end();
      const std::optional<std::string> end =
          is_committed && entry->second.is_link ? copy_.resolve(file) : std::nullopt;
      if (end && is_folder(*end)) {
        if (!file.starts_with((fs::path(*end) / "").string())) want_folder(named(file), *end);
      } else if (may_hold_scenes(file)) {
        if (is_committed && !entry->second.is_link && !unity::is_controller_name(file)) {
          unsure.push_back(file);
        } else {
          want(named(file), Role::scene);
        }
      }
    }
    // A game has far more data than scenes, and reading it is quicker than copying it.
    std::vector<std::string> scenes;
    commit_.read(unsure, [&](const std::string& file, std::string_view bytes) {
      if (is_of_interest(file, bytes)) scenes.push_back(file);
    });
    for (const std::string& file : scenes) want(named(file), Role::scene);
  }

  std::vector<std::string> files_in(const std::string& folder) const {
    if (commit_.covers(folder)) return commit_.files_under(folder);
    Project today({.no_config = true}, silent_messages());
    return transformed(today.find({&folder, 1}).files,
                       [](const InputFile& file) { return file.path; });
  }

  /// Calls `visit` for the folder and each above it, but once for each `purpose`.
  template <class Visit>
  void climb(std::string folder, std::string_view purpose, Visit visit) {
    for (; climbed_.emplace(purpose, folder).second; folder = parent_folder(folder)) visit(folder);
  }

  void want_settings(const std::string& start) {
    climb(start, "settings", [&](const fs::path& folder) {
      for (const char* name : kSettingsNames) want(folder / name, Role::leaf);
    });
  }

  /// By which Unity's reader tells where a project begins.
  void want_marks(const std::string& controller) {
    climb(fs::path(controller).lexically_normal().parent_path(), "marks",
          [&](const std::string& folder) {
            want(folder + ".meta", Role::leaf);
            const std::optional<std::string> settings =
                copy_.resolve(fs::path(folder) / "ProjectSettings");
            if (!settings || !is_folder(*settings)) return;
            copy_.add_folder(*settings);
            want(*settings + "/ProjectVersion.txt", Role::leaf);
          });
  }

  void follow(const Wanted& one) {
    if (one.role == Role::leaf) return;
    const std::string copied = copy_.root() + one.file;
    std::error_code error;
    // The reader says what is wrong with one that is missing, or too large.
    if (fs::file_size(copied, error) > kMaxFileBytes) return;
    const std::string bytes = peek_file(copied);
    if (one.role == Role::scene) want_settings(parent_folder(one.file));
    if (one.role == Role::asset || unity::is_controller_name(one.path) ||
        unity::is_unity_file(bytes)) {
      const std::string& controller = one.role == Role::asset ? one.controller : one.path;
      want_marks(controller);
      for (const std::string& guid : guids_in(bytes)) want_asset(guid, controller);
    } else {
      for (const std::string& path : included_by(one.path, bytes)) want(path, Role::scene);
    }
  }

  void want_asset(const std::string& guid, const std::string& controller) {
    if (guids_.empty()) index_assets();
    if (!guids_.insert(guid).second) return;
    std::vector<std::string> paths = assets_[guid];
    // It may be in a package that Git ignores.
    if (paths.empty()) {
      if (const auto today = todays_.around(controller).any_path_of(guid)) paths = {*today};
    }
    for (const std::string& path : paths) {
      want(path, unity::is_model_name(path) ? Role::leaf : Role::asset, controller);
      want(path + ".meta", Role::leaf);
    }
  }

  void index_assets() {
    std::vector<std::string> metas;
    for (const auto& entry : commit_.files()) {
      if (unity::is_useful_meta(entry.first)) metas.push_back(entry.first);
    }
    commit_.read(metas, [&](const std::string& meta, std::string_view text) {
      const std::vector<std::string> guids = guids_in(text);
      if (!guids.empty()) assets_[guids.front()].push_back(fs::path(meta).replace_extension());
    });
  }

  CommitCopy& copy_;
  const GitCommit& commit_;
  std::vector<Wanted> wanted_;
  std::set<std::pair<std::string, std::string>> seen_;
  std::set<std::string> folders_;
  std::set<std::pair<std::string_view, std::string>> climbed_;
  std::set<std::string> guids_;
  /// By GUID: those of the commit.
  std::map<std::string, std::vector<std::string>> assets_;
  unity::Projects todays_;
};

}  // namespace

Messages silent_messages() {
  const Sink silence = [](std::string_view) {};
  return {silence, silence, silence, [](std::span<const Diagnostic>) {}};
}

void gather_scenes(CommitCopy& copy, std::span<const std::string> paths) {
  SceneGatherer(copy).gather(paths);
}

}  // namespace animbus
