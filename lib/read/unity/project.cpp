#include "read/unity/project.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <fstream>
#include <limits>

#include "base/failure.h"
#include "base/file.h"
#include "base/text.h"
#include "read/unity/asset.h"
#include "read/unity/model_clips.h"

namespace animbus::unity {
namespace {

namespace fs = std::filesystem;

/// How many files and folders are looked at, nearest first, where no project is marked.
constexpr std::size_t kUnmarkedEntries = 20'000;
/// Recorded clips are far larger than any controller.
constexpr std::size_t kMaxClipBytes = std::size_t{512} << 20;

struct Root {
  fs::path folder;
  std::vector<std::string> searched;
  bool marked = true;
};

bool is_there(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

bool has_meta(fs::path path) { return is_there(path += ".meta"); }

Root whole_project(const fs::path& folder) {
  return {folder, {folder / "Assets", folder / "Packages", folder / "Library" / "PackageCache"}};
}

/// The surest sign wins: a whole project, its `Assets` alone, the top of a tree whose folders have
/// `.meta` files (a package), a Git work tree, and last the folder itself.
Root find_root(const fs::path& start) {
  std::vector<fs::path> above;
  for (fs::path folder = start; folder.has_relative_path(); folder = folder.parent_path()) {
    above.push_back(folder);
  }
  for (const fs::path& folder : above) {
    const fs::path name = folder.filename();
    const fs::path parent = folder.parent_path();
    const bool holds_assets = name == "Assets" || name == "Packages" || name == "Library";
    if (holds_assets && is_there(parent / "ProjectSettings")) return whole_project(parent);
  }
  for (const fs::path& folder : above) {
    const bool is_top = folder.filename() == "Assets" && !has_meta(folder);
    if (is_top) return whole_project(folder.parent_path());
  }
  if (has_meta(start)) {
    const auto top = std::find_if_not(above.begin(), above.end(), has_meta);
    if (top != above.end()) return {*top, {*top}};
  }
  const auto tree =
      std::ranges::find_if(above, [](const fs::path& folder) { return is_there(folder / ".git"); });
  if (tree != above.end() && *tree != start) return {start, {start, *tree}, false};
  return {start, {start}, false};
}

/// Breadth first and in order of name, so that the result is the same on every file system.
/// Links to folders are not followed.
std::vector<std::string> find_metas(const std::string& top, std::size_t most_entries) {
  std::vector<std::string> metas;
  std::size_t entries = 0;
  for (std::deque<std::string> pending{top}; !pending.empty(); pending.pop_front()) {
    std::vector<std::string> folders;
    const auto first_meta = std::ssize(metas);
    std::error_code error;
    std::error_code unknown_type;
    for (fs::directory_iterator at(pending.front(), error), end; at != end; at.increment(error)) {
      if (++entries > most_entries) return metas;
      const std::string name = at->path().filename();
      if (name.starts_with('.')) continue;
      if (is_useful_meta(name)) {
        if (at->is_regular_file(unknown_type)) metas.push_back(at->path());
      } else if (!at->is_symlink(unknown_type) && at->is_directory(unknown_type)) {
        folders.push_back(at->path());
      }
    }
    std::sort(metas.begin() + first_meta, metas.end());
    std::sort(folders.begin(), folders.end());
    append(pending, folders);
  }
  return metas;
}

/// Empty for a file that cannot be read: whoever needed it says what was assumed instead.
std::string bytes_or_nothing(const std::string& path, std::size_t limit) {
  std::error_code error;
  try {
    return fs::is_regular_file(path, error) ? read_file(path, limit) : "";
  } catch (const Failure&) {
    return "";
  }
}

std::string guid_in_meta(const std::string& path) {
  count_as_input(path);
  // It is on the second line, and a model's settings can come to megabytes.
  std::string head(4096, '\0');
  std::ifstream file(path, std::ios::binary);
  head.resize(static_cast<std::size_t>(file.read(head.data(), std::ssize(head)).gcount()));
  for (const std::string_view line : split(head, '\n')) {
    if (line.starts_with("guid:")) return ascii_lower(scalar_value(trim(line.substr(5))));
  }
  return "";
}

}  // namespace

bool is_useful_meta(const std::string& name) {
  if (!name.ends_with(".meta")) return false;
  const std::string lower = ascii_lower(name);
  return lower.ends_with(".anim.meta") || lower.ends_with("controller.meta") ||
         lower.ends_with(".asset.meta") || is_model_name(lower.substr(0, lower.rfind('.')));
}

Project::Project(std::vector<std::string> folders, bool marked)
    : folders_(std::move(folders)), marked_(marked) {}

Project::Entry* Project::find(const std::string& guid) {
  std::call_once(indexed_, [&] {
    const std::size_t most = marked_ ? std::numeric_limits<std::size_t>::max() : kUnmarkedEntries;
    for (const std::string& folder : folders_) {
      for (const std::string& meta : find_metas(folder, most)) {
        const std::string path = fs::path(meta).replace_extension();
        // A `.meta` file can outlive its asset. A model's is of use even then.
        if (!is_model_name(path) && !is_there(path)) continue;
        const auto [entry, is_new] = entries_.try_emplace(guid_in_meta(meta));
        if (is_new || !is_there(entry->second.path)) entry->second.path = path;
      }
    }
    entries_.erase("");
  });
  const auto found = entries_.find(guid);
  return found == entries_.end() ? nullptr : &found->second;
}

std::optional<std::string> Project::any_path_of(const std::string& guid) {
  const Entry* entry = find(guid);
  return entry != nullptr ? std::optional(entry->path) : std::nullopt;
}

std::optional<std::string> Project::path_of(const std::string& guid) {
  const Entry* entry = find(guid);
  std::error_code error;
  if (entry == nullptr || is_model_name(entry->path) || !fs::is_regular_file(entry->path, error))
    return std::nullopt;
  return entry->path;
}

const Project::Contents& Project::contents_of(const std::string& guid) {
  static const Contents kNothing;
  Entry* entry = find(guid);
  if (entry == nullptr) return kNothing;
  std::call_once(entry->read, [&] {
    if (is_model_name(entry->path)) {
      entry->contents.clips =
          read_model_clips(entry->path, bytes_or_nothing(entry->path + ".meta", kMaxFileBytes));
      return;
    }
    const std::string text = bytes_or_nothing(entry->path, kMaxClipBytes);
    for (const ObjectText& object : split_objects(text)) {
      if (object.type == ClassId::blend_tree && text.size() <= kMaxFileBytes) {
        entry->contents.has_blend_trees = true;
      }
      if (object.type != ClassId::clip) continue;
      if (auto clip = read_clip(object.text)) entry->contents.clips[object.id] = std::move(*clip);
    }
  });
  return entry->contents;
}

Project& Projects::around(const std::string& path) {
  std::error_code error;
  Root root = find_root(fs::absolute(path, error).lexically_normal().parent_path());
  const std::string key = (root.marked ? "+" : "-") + root.folder.string();
  const std::lock_guard lock(mutex_);
  return by_root_.try_emplace(key, std::move(root.searched), root.marked).first->second;
}

std::string path_like(const std::string& path, const std::string& model) {
  std::error_code error;
  const fs::path start = fs::path(model).parent_path();
  const fs::path base = fs::absolute(model, error).lexically_normal().parent_path();
  return (start / fs::path(path).lexically_relative(base)).lexically_normal();
}

}  // namespace animbus::unity
