#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace animbus {

/// Counted from 1; columns are characters.
struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

/// How a decoded text lies in the bytes of its file.
struct FileLayout {
  /// The bytes of a code unit: 1, 2 or 4.
  std::uint32_t unit = 1;
  /// Offsets in the text, rising, with those in the file. From each to the next, every character
  /// of the text is one of the file.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> anchors = {{0, 0}};

  /// The bytes of the file that such a stretch stands for.
  std::uint32_t size_of(std::string_view text) const;
};

/// A text that spans point into: a file, or the value of a flag. UTF-8 with `\n` line ends.
class Source {
 public:
  Source(std::string name, std::string text, FileLayout layout = {});

  const std::string& name() const { return name_; }
  Source renamed(std::string name) const { return {std::move(name), text_, layout_}; }
  const std::string& text() const { return text_; }
  Position position(std::uint32_t offset) const;
  /// Without its line end; empty past the last line.
  std::string_view line(std::uint32_t number) const;
  std::uint32_t line_start(std::uint32_t number) const;
  /// Among the bytes that were decoded, whatever their encoding and line ends.
  std::uint32_t offset_in_file(std::uint32_t offset) const;

 private:
  std::uint32_t characters_before(std::uint32_t offset) const;

  std::string name_;
  std::string text_;
  FileLayout layout_;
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
  /// The name of its source; empty if it has none.
  std::string_view file() const { return source != nullptr ? source->name() : std::string_view(); }
  Position start() const;
  Position finish() const;
  /// `file:line:column`.
  std::string place() const;

  bool operator==(const Span&) const = default;
};

/// The range, kept within the source and widened to whole characters.
Span span_in(const Source& source, std::size_t begin, std::size_t end);

/// Puts `text` in the place of `span`.
struct Edit {
  Span span;
  std::string text;
  /// It cannot bring another error, so it need not be tried.
  bool is_safe = false;

  /// The line that it is on, once it is made. Empty if that is not one short line.
  std::string line() const;
};

/// Empty unless the edit has a `line`, which is how a report shows it.
std::optional<Edit> replacing(Span span, std::string_view text);

}  // namespace animbus
