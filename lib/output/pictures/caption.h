#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace animbus {

/// How much text a picture has room for. Widths are in columns.
struct Room {
  std::size_t name_width = 0;
  std::size_t label_width = 0;
  std::size_t label_lines = 0;
};

inline constexpr Room kRoomInExport = {200, 44, 24};
/// A page shows the rest when the reader points at it.
inline constexpr Room kRoomOnPage = {30, 24, 4};

/// `text`, made printable. If it is wider than `width` it loses its middle, since long names often
/// differ only at their ends.
std::string clipped(std::string_view text, std::size_t width);

/// The paragraphs, made printable, as lines that fit `room`. A line breaks before an `and` or `or`
/// if it can.
std::vector<std::string> wrapped(const std::vector<std::string>& paragraphs, const Room& room);

}  // namespace animbus
