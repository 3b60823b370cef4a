#include "output/pictures/caption.h"

#include <algorithm>

#include "base/text.h"

namespace animbus {
namespace {

/// The bytes of the longest start of `text` that fits.
std::size_t fitting_bytes(std::string_view text, std::size_t width) {
  // Combining characters have no width, so columns alone would not bound a line.
  const std::size_t most_bytes = 8 * width;
  std::size_t end = 0;
  for (std::size_t used = 0; end < std::min(text.size(), most_bytes);) {
    std::size_t next = end + 1;
    while (next < text.size() && is_continuation(text[next])) ++next;
    used += display_width(text.substr(end, next - end));
    if (used > width) break;
    end = next;
  }
  return end;
}

std::size_t line_end(std::string_view text, std::size_t width) {
  const std::size_t most = fitting_bytes(text, width);
  if (most == text.size()) return most;
  std::size_t last_space = 0;
  for (std::size_t at = most; at > 0; --at) {
    if (text[at] != ' ') continue;
    if (text.substr(at).starts_with(" and ") || text.substr(at).starts_with(" or ")) return at;
    last_space = std::max(last_space, at);
  }
  return last_space > 0 ? last_space : most;
}

}  // namespace

std::string clipped(std::string_view text, std::size_t width) {
  std::string shown = printable(text);
  if (fitting_bytes(shown, width) == shown.size()) return shown;
  // A character fills no more columns than it has bytes.
  std::size_t tail = shown.size() - width / 3;
  while (tail < shown.size() && is_continuation(shown[tail])) ++tail;
  return shown.substr(0, fitting_bytes(shown, width - width / 3 - 1)) + "…" + shown.substr(tail);
}

std::vector<std::string> wrapped(const std::vector<std::string>& paragraphs, const Room& room) {
  std::vector<std::string> lines;
  for (const std::string& paragraph : paragraphs) {
    const std::string shown = printable(paragraph);
    for (std::string_view rest = trim(shown); !rest.empty();) {
      if (lines.size() == room.label_lines) {
        std::string& last = lines.back();
        last = last.substr(0, fitting_bytes(last, room.label_width - 1)) + "…";
        return lines;
      }
      const std::size_t end = line_end(rest, room.label_width);
      lines.emplace_back(rest.substr(0, end));
      rest = trim(rest.substr(end));
    }
  }
  return lines;
}

}  // namespace animbus
