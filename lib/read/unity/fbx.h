#pragma once

#include <optional>
#include <string>
#include <vector>

namespace animbus::unity {

/// The times in an FBX file.
struct FbxTimes {
  struct Take {
    std::string name;
    double seconds = 0;
  };

  /// Frames a second.
  std::optional<double> rate;
  std::vector<Take> takes;
};

/// Reads a binary or ASCII file, and steps over its meshes and curves where the format allows.
/// What is missing or damaged, as in a Git LFS pointer, is left empty.
FbxTimes read_fbx(const std::string& path, bool with_takes);

}  // namespace animbus::unity
