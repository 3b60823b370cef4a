#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace animbus::csharp {

/// Of a token in its script.
using Index = std::int32_t;

/// What stands for an operator of two characters.
inline constexpr char kArrow = 'a';
inline constexpr char kComparison = 'c';
inline constexpr char kCoalesce = 'q';
inline constexpr char kAppend = 'p';

/// What a script in an older encoding, such as Shift JIS, has for its other characters.
inline constexpr std::string_view kUndecodable = "\xef\xbf\xbd";

struct Token {
  enum class Kind : std::uint8_t { word, symbol, string, verbatim_string, other };

  /// Of a string: without its quotes.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// The bracket that matches this one; else the token itself.
  Index partner = 0;
  Kind kind = Kind::other;
  /// 0 unless it is a symbol. `?.` is `.`.
  char symbol = 0;

  bool is_word() const { return kind == Kind::word; }
  bool is_string() const { return kind == Kind::string || kind == Kind::verbatim_string; }
};

/// Without comments and directives, and with all branches of an `#if` but `#if false`. `$"a{b}"`
/// comes as
/// `("a" + (b) + "")`. It takes any text.
std::vector<Token> tokens_of(std::string_view code);

/// What a string token stands for.
std::string string_value(std::string_view code, const Token& token);

}  // namespace animbus::csharp
