#include <fmt/core.h>

#include <filesystem>

#include "base/text.h"
#include "command.h"
#include "console.h"
#include "project/config.h"
#include "project/paths.h"
#include "starter.h"

namespace animbus::cli {
namespace {

bool is_taken(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

ExitStatus run_init(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.operands.empty() ? "" : arguments.operands.front();
  Output output(arguments);
  // New settings would take the place of those.
  const std::optional<std::string> settings =
      find_upward(absolute_path((folder / ".").string()), kSettingsNames);
  for (const StarterFile& file : starter_files()) {
    const std::filesystem::path path = folder / file.path;
    if (is_taken(path) || (settings && contains(kSettingsNames, file.path))) {
      const std::string kept =
          is_taken(path) ? path.string() : path_from(absolute_path("."), *settings);
      output.write(fmt::format("kept  {}\n", printable(kept)));
      continue;
    }
    std::error_code error;
    if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
    if (error) {
      throw Failure(fmt::format("cannot make the folder {}: {}", path.parent_path().string(),
                                error.message()));
    }
    write_whole_file(path.string(), file.text);
    output.write(fmt::format("wrote {}\n", printable(path.string())));
  }
  const std::string place = printable(shell_quoted(folder.empty() ? "." : folder.string()));
  output.write(fmt::format("\nTry `animbus lint {0}` and `animbus sim {0}`.\n", place));
  output.finish();
  return ExitStatus::ok;
}

}  // namespace

Command describe_init() {
  return {
      .name = "init",
      .summary = "Start a folder with a scene, settings and schemas for an editor",
      .operands = "[FOLDER]",
      .operands_help = "It is made if need be, and no file in it is replaced. Default: this one",
      .examples = {{"animbus init scenes", "Start a folder of scenes"}},
      .run = run_init};
}

}  // namespace animbus::cli
