#include "project/overwrite.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/file.h"
#include "project/baseline.h"
#include "project/project.h"
#include "read/unity/unity.h"

namespace animbus {
namespace {

constexpr std::string_view kScene = "a scene";

/// "a scene", "a library" or nothing.
std::string_view kind_of_scene(const std::string& file, const std::string& bytes) {
  try {
    const std::vector<Document> documents = load_scenes(file, bytes, {.skip_other_yaml = true});
    return documents.empty() ? "" : documents.front().is_library ? "a library" : kScene;
  } catch (const Failure&) {
    // Only a scene can pass a limit on scenes.
    return kScene;
  }
}

/// "a scene" or the like; empty for any other file.
std::string_view kind_of_source(const std::filesystem::path& file, Product product) {
  if (unity::is_controller_name(file.string())) return "a Unity controller";
  if (contains(kSettingsNames, file.filename().string())) return "settings";
  std::error_code ignored;
  if (!may_hold_scenes(file) || std::filesystem::file_size(file, ignored) > kMaxFileBytes)
    return "";
  const std::string bytes = peek_file(file);
  if (const std::string_view kind = kind_of_scene(file, bytes); !kind.empty())
    return product == Product::scene && kind == kScene ? "" : kind;
  if (("\n" + bytes).find("\nscenarios:") != std::string::npos) return "scenarios";
  return Baseline::resembles(bytes) ? "a baseline" : "";
}

}  // namespace

void refuse_to_replace_an_input(const std::string& path) {
  const std::optional<std::string> name = name_as_input(path);
  if (!name) return;
  throw Failure(fmt::format("the output would replace {}, which is read{}; write to another file",
                            path, *name == path ? "" : " as " + *name));
}

void refuse_to_replace_a_source(const std::string& path, Product product, std::string_view flag) {
  if (product == Product::baseline) {
    const std::string old = peek_file(path, Baseline::kMaxBytes);
    if (trim(old).empty() || Baseline::resembles(old)) return;
    throw Failure(
        fmt::format("--write-baseline would replace {}, which is no baseline; give the flag a name "
                    "of its own, as in --write-baseline baseline.json",
                    path));
  }
  std::error_code ignored;
  const std::string_view kind = kind_of_source(std::filesystem::canonical(path, ignored), product);
  if (kind.empty()) return;
  throw Failure(
      fmt::format("the output would replace {}, which animbus reads as {}; give {} another name",
                  path, kind, flag));
}

}  // namespace animbus
