#pragma once

#include <string>
#include <vector>

#include "read/unity/root.h"

namespace animbus::unity {

struct Packages {
  /// Those that the project lists, that may hold clips or controllers, and that are not here.
  std::vector<std::string> absent;
  /// Git submodules and folders that Git ignores, which are empty here. They may hold anything.
  std::vector<std::string> absent_folders;
  bool has_vrchat = false;
};

Packages packages_of(const Root& root);

/// For one of Unity's own packages, which name nothing of a game's and seldom hold animations.
bool is_part_of_unity(std::string_view package);

}  // namespace animbus::unity
