#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace animbus::editor {

/// A word that no one writes. Put at the cursor, it shows where in the scene that is.
inline constexpr std::string_view kCursorMark = "_cursor_7q";

/// A text that is being typed is seldom YAML. These are its likely completions, each with the mark
/// at `offset`, from the least changed on.
std::vector<std::string> marked_drafts(const Source& source, std::uint32_t offset);

}  // namespace animbus::editor
