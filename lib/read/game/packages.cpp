#include "read/game/packages.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "base/failure.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "read/yaml/decode.h"

namespace animbus::unity {
namespace {

/// Null if there is no such file. Throws `Failure` if it is not JSON.
Json json_in(const std::string& path) {
  if (!is_there(path)) return {};
  return Json::parse(decode(path, bytes_or_nothing(path, kMaxFileBytes)).source->text());
}

std::set<std::string> packages_present(const Root& root) {
  std::set<std::string> names;
  for (const char* folder : {"/Packages", "/Library/PackageCache"}) {
    std::error_code error;
    for (std::filesystem::directory_iterator at(root.folder + folder, error), end; at != end;
         at.increment(error)) {
      const std::string name = at->path().filename();
      if (is_there(at->path() / "package.json")) names.insert(name.substr(0, name.find('@')));
    }
  }
  return names;
}

void add_listed(const Root& root, const std::string& manifest, Packages& packages) {
  const std::set<std::string> present = packages_present(root);
  const Json json = json_in(root.folder + "/" + manifest);
  const Json* listed = json.find("dependencies");
  if (listed == nullptr) return;
  for (const auto& [name, version] : listed->as_object()) {
    packages.has_vrchat |= name.starts_with("com.vrchat.");
    const std::string source = version.is_string() ? version.as_string() : "";
    const bool is_embedded = source.starts_with("file:") && !contains(source, '/') &&
                             is_there(root.folder + "/Packages/" + source.substr(5));
    if (!present.contains(name) && !is_embedded && !is_part_of_unity(name))
      add_once(packages.absent, name);
  }
}

/// `name` is from `top`.
void add_if_empty(const std::filesystem::path& top, const std::string& name, const Root& root,
                  Packages& packages) {
  const std::string folder = top / name;
  const auto is_no_meta = [](const std::string& file) { return !file.ends_with(".meta"); };
  std::error_code error;
  if (folder.starts_with(root.folder + "/") && !std::filesystem::is_regular_file(folder, error) &&
      files_under(folder, is_no_meta).files.empty())
    add_once(packages.absent_folders, folder.substr(root.folder.size() + 1));
}

void add_empty_submodules(const std::filesystem::path& top, const Root& root, Packages& packages) {
  const std::string text = bytes_or_nothing(top / ".gitmodules", kMaxFileBytes);
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).starts_with("path"))
      add_if_empty(top, std::string(trim(line.substr(line.find('=') + 1))), root, packages);
  }
}

/// The folder under `Assets` that a line of a `.gitignore` names, or nothing. Bought assets are
/// kept out of Git in this way.
std::string ignored_folder(std::string_view line) {
  constexpr std::array<std::string_view, 5> kMadeByUnity = {
      "streamingassets", "generated", "addressable", "assetstoretools", "jetbrains"};
  std::string name;
  for (line = trim(line); !line.empty(); line.remove_prefix(1)) {
    // As in `[Aa]ssets`.
    const bool is_either_case = line.size() > 3 && line[0] == '[' && line[3] == ']';
    name += is_either_case ? std::min(line[1], line[2]) : line[0];
    line.remove_prefix(is_either_case ? 3 : 0);
  }
  name.erase(0, name.find_first_not_of('/')).erase(name.find_last_not_of("/*") + 1);
  const std::string lower = ascii_lower(name);
  const bool is_plain = name.find_first_of("#!*?[") == std::string::npos &&
                        !std::filesystem::path(name).has_extension();
  const auto is_in_name = [&](std::string_view word) { return lower.find(word) != lower.npos; };
  return is_plain && is_in_name("assets/") && std::ranges::none_of(kMadeByUnity, is_in_name) ? name
                                                                                             : "";
}

void add_ignored_folders(const std::filesystem::path& top, const Root& root, Packages& packages) {
  const std::string text = bytes_or_nothing(top / ".gitignore", kMaxFileBytes);
  for (const std::string_view line : split(text, '\n')) {
    if (const std::string name = ignored_folder(line); !name.empty())
      add_if_empty(top, name, root, packages);
  }
}

}  // namespace

bool is_part_of_unity(std::string_view package) {
  constexpr std::array<std::string_view, 4> kWithAnimations = {"sample", "starter", "template",
                                                               ".xr.interaction"};
  return package.starts_with("com.unity.") &&
         std::ranges::none_of(kWithAnimations, [&](std::string_view word) {
           return package.find(word) != std::string_view::npos;
         });
}

Packages packages_of(const Root& root) {
  Packages packages;
  for (const std::string manifest : {"Packages/manifest.json", "Packages/vpm-manifest.json"}) {
    try {
      add_listed(root, manifest, packages);
    } catch (const Failure&) {
      packages.absent.push_back("whatever the damaged " + manifest + " lists");
    }
  }
  const std::filesystem::path folder = root.folder;
  for (const auto& top : {folder, folder.parent_path()}) {
    add_empty_submodules(top, root, packages);
    add_ignored_folders(top, root, packages);
  }
  return packages;
}

}  // namespace animbus::unity
