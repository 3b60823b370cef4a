#include "project/paths.h"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <map>

namespace animbus {

std::string absolute_path(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path whole = fs::absolute(path, error);
  fs::path folder = fs::weakly_canonical(whole.parent_path(), error);
  if (error) folder = whole.parent_path();
  std::string text = (folder / whole.filename()).lexically_normal().string();
  if (text.size() > 1 && text.ends_with('/')) text.pop_back();
  return text;
}

std::string parent_folder(const std::string& path) {
  return std::filesystem::path(path).parent_path().string();
}

std::string path_from(const std::string& folder, const std::string& path) {
  return std::filesystem::path(path).lexically_relative(folder).string();
}

std::optional<std::string> find_upward(std::string folder, std::span<const char* const> names) {
  while (true) {
    for (const char* name : names) {
      const std::filesystem::path path = std::filesystem::path(folder) / name;
      std::error_code ignored;
      if (std::filesystem::exists(path, ignored)) return path.string();
    }
    if (parent_folder(folder) == folder) return std::nullopt;
    folder = parent_folder(folder);
  }
}

std::function<std::string(const std::string&)> paths_from(const std::string& folder,
                                                          bool stay_inside) {
  return [folder, stay_inside,
          known = std::map<std::string, std::string>()](const std::string& name) mutable {
    std::string& path = known[name];
    if (path.empty()) path = path_from(folder, absolute_path(name));
    return stay_inside && path.starts_with("../") ? name : path;
  };
}

std::string repository_root() {
  if (const auto git = find_upward(absolute_path("."), std::array{".git"}))
    return parent_folder(*git);
  for (const char* variable : {"GITHUB_WORKSPACE", "CI_PROJECT_DIR"}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder == '/') return absolute_path(std::string(folder) + "/.");
  }
  return absolute_path(".");
}

}  // namespace animbus
