#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "read/unity/clip.h"
#include "read/unity/root.h"

namespace animbus::unity {

/// Whether it is the `.meta` file of an asset of a kind that is read.
bool is_useful_meta(const std::string& name);

/// The assets around a controller, by GUID. Nothing is read before it is asked for, nor twice.
/// Safe from any thread.
class Project {
 public:
  /// What an asset file holds, as far as motions go.
  struct Contents {
    std::map<std::int64_t, ClipFacts> clips;
    /// And it is small enough to parse.
    bool has_blend_trees = false;
  };

  explicit Project(Root root) : root_(std::move(root)) {}

  /// The path of a clip, controller or `.asset` file.
  std::optional<std::string> path_of(const std::string& guid);
  /// The same, or that of a model, which may be missing.
  std::optional<std::string> any_path_of(const std::string& guid);
  /// Empty if the file is missing or cannot be read.
  const Contents& contents_of(const std::string& guid);

 private:
  struct Entry {
    std::string path;
    std::once_flag read;
    Contents contents;
  };

  Entry* find(const std::string& guid);

  Root root_;
  std::once_flag indexed_;
  std::unordered_map<std::string, Entry> entries_;
};

/// Lets the controllers of one project share its index. Safe from any thread.
class Projects {
 public:
  /// The project that the file at `path` lies in; the file need not exist.
  Project& around(const std::string& path);

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, Root::Kind>, Project> by_root_;
};

}  // namespace animbus::unity
