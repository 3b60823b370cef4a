#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lint/lint.h"
#include "project/project.h"

namespace animbus {

/// A file with the mends made that are certain. Each stays within its line, or deletes the line.
struct FixedFile {
  std::string bytes;
  /// For each of its lines, the number that the line had.
  std::vector<std::uint32_t> origins;
  std::size_t mends = 0;
};

/// Widens a deletion that would leave its line blank to the whole line, and returns whether it did.
bool take_emptied_line(Edit& edit);

/// Mends `file`, which has its `bytes`, until lint finds nothing more that is certain. It writes
/// nothing, and leaves alone what is no scene file. It begins with the edits that are `known`.
FixedFile fix_file(Project& project, const InputFile& file, const LintOptions& options,
                   const std::vector<Edit>& known = {});

/// What `patch` would take to make the one of the other; for UTF-16 and UTF-32, of their text.
std::string unified_diff(const std::string& name, const std::string& bytes, const FixedFile& fixed);

}  // namespace animbus
