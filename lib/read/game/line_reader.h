#pragma once

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animbus::unity {

/// Goes through a file of any size, in little memory. One at a time for each thread.
class LineReader {
 public:
  explicit LineReader(const std::string& path);

  /// Without its line end; it lasts until the next call. A very long line comes in pieces.
  std::optional<std::string_view> next() {
    std::size_t end = rest_.find('\n');
    if (end == std::string_view::npos) {
      if (!refill() && rest_.empty()) return std::nullopt;
      end = std::min(rest_.find('\n'), rest_.size());
    }
    const std::string_view line = rest_.substr(0, end);
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    return line.substr(0, end - (line.ends_with('\r') ? 1 : 0));
  }
  /// Passes over the lines that do not hold the character.
  void skip_to_line_with(char wanted);

  /// In the file, of a part of the last line.
  std::uint64_t offset_of(std::string_view part) const {
    return block_offset_ + static_cast<std::uint64_t>(part.data() - block_.data());
  }
  /// The file could not be opened, or not be read to its end.
  bool has_failed() const { return !file_ && !file_.eof(); }

 private:
  /// False if there was no more to read, or no room for it.
  bool refill();

  std::ifstream file_;
  std::string& block_;
  std::uint64_t block_offset_ = 0;
  std::string_view rest_;
};

/// Where a byte of a file lies.
struct LineOfFile {
  std::string text;
  std::uint32_t number = 1;
  /// Of that byte, in the text.
  std::uint32_t offset = 0;
};

/// For offsets that rise.
std::vector<LineOfFile> lines_at(const std::string& path, std::span<const std::uint64_t> offsets);

}  // namespace animbus::unity
