#include "read/unity/root.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <fstream>

#include "base/failure.h"
#include "base/file.h"
#include "base/text.h"
#include "read/unity/asset.h"

namespace animbus::unity {
namespace {

namespace fs = std::filesystem;

bool has_meta(fs::path path) { return is_there(path += ".meta"); }

Root whole_project(const fs::path& folder) {
  return {folder,
          {folder / "Assets", folder / "Packages", folder / "Library" / "PackageCache"},
          Root::Kind::project};
}

}  // namespace

bool is_there(const std::string& path) {
  std::error_code error;
  return fs::exists(path, error);
}

/// The surest sign wins: a whole project, its `Assets` alone, the top of a tree whose folders have
/// `.meta` files (a package), a Git work tree, and last the folder itself.
Root root_around(const std::string& path) {
  std::error_code error;
  const fs::path start = fs::absolute(path, error).lexically_normal().parent_path();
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
    if (top != above.end()) return {*top, {*top}, Root::Kind::package};
  }
  const auto tree =
      std::ranges::find_if(above, [](const fs::path& folder) { return is_there(folder / ".git"); });
  if (tree != above.end() && *tree != start) return {start, {start, *tree}};
  return {start, {start}};
}

Listing files_under(const std::string& top, const std::function<bool(const std::string&)>& wanted,
                    std::size_t most_entries) {
  Listing found;
  std::size_t entries = 0;
  for (std::deque<std::string> pending{top}; !pending.empty(); pending.pop_front()) {
    std::vector<std::string> folders;
    const auto first = std::ssize(found.files);
    std::error_code error;
    std::error_code unknown_type;
    for (fs::directory_iterator at(pending.front(), error), end; at != end; at.increment(error)) {
      if (++entries > most_entries) return found;
      const std::string name = at->path().filename();
      if (name.starts_with('.')) continue;
      if (at->is_directory(unknown_type)) {
        (at->is_symlink(unknown_type) ? found.links : folders).push_back(at->path());
      } else if (wanted(name) && at->is_regular_file(unknown_type)) {
        found.files.push_back(at->path());
      }
    }
    std::sort(found.files.begin() + first, found.files.end());
    std::sort(folders.begin(), folders.end());
    append(pending, folders);
  }
  return found;
}

std::string bytes_or_nothing(const std::string& path, std::size_t limit) {
  std::error_code error;
  try {
    return fs::is_regular_file(path, error) ? read_file(path, limit) : "";
  } catch (const Failure&) {
    return "";
  }
}

Meta read_meta(const std::string& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return {};
  count_as_input(path);
  // The GUID is on the second line, and a model's settings can come to megabytes.
  std::string head(4096, '\0');
  std::ifstream file(path, std::ios::binary);
  head.resize(static_cast<std::size_t>(file.read(head.data(), std::ssize(head)).gcount()));
  Meta meta;
  for (const std::string_view line : split(head, '\n')) {
    if (line.starts_with("guid:")) meta.guid = ascii_lower(scalar_value(trim(line.substr(5))));
    meta.is_in_a_bundle |= line.starts_with("  assetBundleName:") && !trim(line).ends_with(':');
  }
  return meta;
}

std::string path_like(const std::string& path, const std::string& model) {
  std::error_code error;
  const fs::path start = fs::path(model).parent_path();
  const fs::path base = fs::absolute(model, error).lexically_normal().parent_path();
  return (start / fs::path(path).lexically_relative(base)).lexically_normal();
}

}  // namespace animbus::unity
