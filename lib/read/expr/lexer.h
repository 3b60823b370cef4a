#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace animbus::reading {

/// The text of an expression, and where it stands in a source that may quote or fold it.
struct ExprText {
  std::string_view text;
  const Source* source = nullptr;
  /// The offset of each byte and of the end. Empty if `text` is a view of the source's own text.
  std::vector<std::uint32_t> offsets;
  /// The quotation mark that needs no escape where the text stands.
  char quote = '\'';

  Span span(std::size_t begin, std::size_t end) const;
};

/// Abandons one expression. It never leaves the parser.
struct SyntaxError : std::exception {
  explicit SyntaxError(Diagnostic cause) : diagnostic(std::move(cause)) {}
  Diagnostic diagnostic;
};

struct Token {
  enum class Kind : std::uint8_t { end, number, word, ticked_name, text, symbol };

  Kind kind = Kind::end;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string_view written;
  /// Of a word, a name in backticks or a text: unquoted and composed.
  std::string value;

  bool is(std::string_view symbol) const { return kind == Kind::symbol && written == symbol; }
  bool is_name() const { return kind == Kind::word || kind == Kind::ticked_name; }
};

/// A character that word processors put in place of the plain one.
struct Lookalike {
  std::string_view written;
  std::string_view plain;
  std::string_view name;
};

/// The lookalike that `text` begins with, or null.
const Lookalike* lookalike_at(std::string_view text);
std::string without_lookalikes(std::string_view text);
/// The same for spaces alone.
std::string with_plain_spaces(std::string_view text);

/// Splits an expression into Lua's tokens, one at a time. Throws `SyntaxError`.
class Lexer {
 public:
  explicit Lexer(const ExprText& text);

  const Token& peek() const { return next_; }
  Token take();
  /// Takes the next token if it is this symbol.
  bool accept(std::string_view symbol);
  /// The end of the last token taken.
  std::size_t taken_end() const { return taken_end_; }
  /// The first character after the next token, or 0.
  char after_next() const;
  /// Takes all up to the next space as one word.
  Token take_unbroken();

  [[noreturn]] void fail(std::size_t begin, std::size_t end, std::string message,
                         std::string help) const;
  /// Also shows the line with `mended` in place of the range.
  [[noreturn]] void fail(std::size_t begin, std::size_t end, std::string message, std::string help,
                         std::string_view mended, Fix fix = Fix::none) const;

 private:
  void scan();
  void skip_space();
  void skip_comment();
  void scan_number();
  void scan_word();
  void scan_ticked_name();
  void scan_text();
  void scan_escape();
  void scan_symbol();
  [[noreturn]] void fail_lookalike(const Lookalike& lookalike) const;
  char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }

  const ExprText& source_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t taken_end_ = 0;
  Token next_;
};

}  // namespace animbus::reading
