#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace animbus {

/// A source line as a terminal can show it, and the columns of a marked part.
struct Excerpt {
  std::string text;
  std::size_t indent = 0;
  /// At least 1.
  std::size_t width = 1;
};

/// Shows `line` with the bytes `begin` up to `end` marked. A long line is cut around the mark.
Excerpt make_excerpt(std::string_view line, std::size_t begin, std::size_t end);

}  // namespace animbus
