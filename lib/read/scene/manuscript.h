#pragma once

#include <memory>
#include <vector>

#include "read/yaml/tree.h"

namespace animbus::reading {

/// All the text of one scene, as one tree. It can be read any number of times.
struct Manuscript {
  YamlNode root;
  /// The scene's own file comes first.
  std::vector<std::shared_ptr<const Source>> sources;
  /// What `root` points into.
  std::vector<std::shared_ptr<const YamlFile>> trees;
};

}  // namespace animbus::reading
