#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// Where the files of a Unity project lie.

namespace animbus::unity {

struct Root {
  enum class Kind : std::uint8_t {
    /// Nothing says that it belongs to Unity.
    folder,
    package,
    project,
  };

  /// Absolute.
  std::string folder;
  std::vector<std::string> searched;
  Kind kind = Kind::folder;
};

/// Around the file at `path`, which need not exist.
Root root_around(const std::string& path);

struct Listing {
  std::vector<std::string> files;
  /// Links to folders, which are not followed.
  std::vector<std::string> links;
};

/// The files whose names are `wanted`, breadth first and in order of name, so that the result is
/// the same on every file system. It stops after `most_entries` files and folders.
Listing files_under(const std::string& top, const std::function<bool(const std::string&)>& wanted,
                    std::size_t most_entries = SIZE_MAX);

bool is_there(const std::string& path);

/// Empty for a file that cannot be read: whoever needed it says what was assumed instead.
std::string bytes_or_nothing(const std::string& path, std::size_t limit);

struct Meta {
  /// Empty if the file is missing.
  std::string guid;
  bool is_in_a_bundle = false;
};

Meta read_meta(const std::string& path);

/// The absolute `path`, spelt from where `model` is spelt: relative if that is.
std::string path_like(const std::string& path, const std::string& model);

}  // namespace animbus::unity
