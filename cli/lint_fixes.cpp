#include "lint_fixes.h"

#include <fmt/core.h>

#include <set>

#include "base/file.h"
#include "project/fixes.h"
#include "project/paths.h"

namespace animbus::cli {

FileMends fix_files(Project& project, const Inputs& inputs, const LintOptions& options,
                    const LintedFiles& linted, Output* diff) {
  std::set<std::string> paths;
  // What only a scene shows of a file that it includes.
  std::map<std::string, std::vector<Edit>> included;
  for (const FileFindings& file : linted.files) {
    for (const Finding& finding : file.findings) {
      const Diagnostic& found = finding.diagnostic;
      if (!found.can_be_fixed()) continue;
      const std::string& path = *paths.insert(absolute_path(file.file_of(found.span))).first;
      if (file.file_of(found.span) == file.name) continue;
      std::vector<Edit>& edits = included[path];
      if (found.fix == Fix::edit) edits.push_back(*found.edit);
    }
  }
  FileMends mends;
  for (InputFile file : inputs.files) {
    const std::string path = absolute_path(file.name);
    if (paths.erase(path) == 0) continue;
    // Another tool's file is passed over even if it is named, as by a pattern of the shell.
    file.found_in_folder = !included.contains(path);
    const std::string& bytes = file.bytes.emplace(peek_file(file.path));
    const FixedFile fixed =
        fix_file(project, file, with_settings(options, project, file), included[path]);
    if (fixed.bytes == bytes) continue;
    if (diff != nullptr) {
      diff->write(unified_diff(file.name, bytes, fixed));
    } else if (peek_file(file.path) != bytes) {
      throw Failure(
          fmt::format("{} changed while it was being mended; run --fix again", file.name));
    } else {
      write_whole_file(file.path, fixed.bytes);
    }
    mends[file.name] = fixed.mends;
  }
  return mends;
}

}  // namespace animbus::cli
