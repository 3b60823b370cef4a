#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace animbus {

/// Counted from 1; columns are characters.
struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

/// A text that spans point into: a file, or the value of a flag. UTF-8 with `\n` line ends.
class Source {
 public:
  Source(std::string name, std::string text);

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  Position position(std::uint32_t offset) const;
  /// Without its line end; empty past the last line.
  std::string_view line(std::uint32_t number) const;
  std::uint32_t line_start(std::uint32_t number) const;

 private:
  std::uint32_t characters_before(std::uint32_t offset) const;

  std::string name_;
  std::string text_;
  std::vector<std::uint32_t> line_starts_;
  /// The characters before each block of bytes, since a whole file can be one line.
  std::vector<std::uint32_t> characters_before_block_;
};

/// The bytes `begin` up to `end` of a source, which must outlive the span.
struct Span {
  const Source* source = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::string_view text() const;
  Position start() const;
  Position finish() const;
  /// `file:line:column`.
  std::string place() const;

  bool operator==(const Span&) const = default;
};

/// The range, kept within the source and widened to whole characters.
Span span_in(const Source& source, std::size_t begin, std::size_t end);
/// The line of `span` with `replacement` in its place. Empty if that is not one short line.
std::string line_with(Span span, std::string_view replacement);

}  // namespace animbus
