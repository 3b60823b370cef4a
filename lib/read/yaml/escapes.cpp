#include "read/yaml/escapes.h"

#include <charconv>
#include <cstdint>

#include "read/expr/unicode.h"

namespace animbus {
namespace {

/// Stands for the backslash of a hidden escape. No decoded file holds it.
constexpr char kHiddenBackslash = '\x01';
constexpr std::size_t kPairLength = 12;

/// What the escape at the start of `text` stands for if it is one to hide, else 0.
std::int32_t hidden_character(std::string_view text) {
  if (text.substr(1, 1) == "_") return 0xa0;
  if (text.substr(1, 1) == "N") return 0x85;
  if (text.size() < kPairLength || text[1] != 'u' || text[6] != text[0] || text[7] != 'u') return 0;
  std::int32_t high = 0;
  std::int32_t low = 0;
  std::from_chars(&text[2], &text[2] + 4, high, 16);
  std::from_chars(&text[8], &text[8] + 4, low, 16);
  return reading::surrogate_pair(high, low);
}

}  // namespace

std::size_t escape_length(std::string_view text) {
  if (text.starts_with("\\x")) return 4;
  if (text.starts_with("\\u")) return hidden_character(text) != 0 ? kPairLength : 6;
  return text.starts_with("\\U") ? 10 : 2;
}

void hide_escapes(std::string& text) {
  for (auto at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    const std::int32_t code = hidden_character(std::string_view(text).substr(at));
    if (code != 0) text[at] = kHiddenBackslash;
    if (code > 0xffff) text[at + kPairLength / 2] = kHiddenBackslash;
  }
}

std::string with_hidden_escapes(std::string_view value, bool double_quoted) {
  if (value.find(kHiddenBackslash) == std::string_view::npos) return std::string(value);
  std::string text;
  for (std::size_t at = 0; at < value.size(); ++at) {
    const bool is_hidden = value[at] == kHiddenBackslash;
    const std::int32_t code = is_hidden && double_quoted ? hidden_character(value.substr(at)) : 0;
    if (code == 0) {
      text += is_hidden && !double_quoted ? '\\' : value[at];
    } else {
      reading::append_character(text, code);
      at += (code > 0xffff ? kPairLength : 2) - 1;
    }
  }
  return text;
}

}  // namespace animbus
