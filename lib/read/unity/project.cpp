#include "read/unity/project.h"

#include <filesystem>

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

}  // namespace

bool is_useful_meta(const std::string& name) {
  if (!name.ends_with(".meta")) return false;
  const std::string lower = ascii_lower(name);
  return lower.ends_with(".anim.meta") || lower.ends_with("controller.meta") ||
         lower.ends_with(".asset.meta") || is_model_name(lower.substr(0, lower.rfind('.')));
}

Project::Entry* Project::find(const std::string& guid) {
  std::call_once(indexed_, [&] {
    const std::size_t most = root_.kind == Root::Kind::folder ? kUnmarkedEntries : SIZE_MAX;
    for (const std::string& folder : root_.searched) {
      for (const std::string& meta : files_under(folder, is_useful_meta, most).files) {
        const std::string path = fs::path(meta).replace_extension();
        // A `.meta` file can outlive its asset. A model's is of use even then.
        if (!is_model_name(path) && !is_there(path)) continue;
        const auto [entry, is_new] = entries_.try_emplace(read_meta(meta).guid);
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
  const Root root = root_around(path);
  const std::lock_guard lock(mutex_);
  return by_root_.try_emplace({root.folder, root.kind}, root).first->second;
}

}  // namespace animbus::unity
