#pragma once

#include <string_view>
#include <vector>

namespace animbus::cli {

struct StarterFile {
  std::string_view path;
  std::string_view text;
};

/// What `init` writes. CMake makes this from `starter/` and the schemas.
std::vector<StarterFile> starter_files();

}  // namespace animbus::cli
