#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/lists.h"

namespace animbus {

/// Receives output piece by piece, so that a long report need not be held in memory.
using Sink = std::function<void(std::string_view)>;

/// Whether it is a byte of UTF-8 that begins no character.
constexpr bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }
std::size_t count_characters(std::string_view text);
/// The terminal columns that `text` fills.
std::size_t display_width(std::string_view text);
/// Unicode's composed form, in which names are compared. Invalid UTF-8 stays as it is.
std::string composed(std::string_view text);
/// With control characters, direction overrides and invalid bytes spelt out, as `\u001b`.
std::string printable(std::string_view text);

std::string_view trim(std::string_view text);
std::string ascii_lower(std::string_view text);
bool same_letters(std::string_view text, std::string_view lower_case);
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// `names` with commas between; past the first `most`, "and 3 more".
std::string join_some(std::span<const std::string> names, std::size_t most);

/// A name as an expression or a key spells an odd one, and back; other text stays as it is.
std::string in_backticks(std::string_view name);
std::string without_backticks(std::string_view text);

/// A user's text within a message: in backticks, and cut short if it is long.
std::string ticked(std::string_view text);
/// `` `a`, `b` or `c` ``.
std::string listed(std::span<const std::string_view> words, std::string_view conjunction);
/// `12,345`.
std::string with_commas(std::uint64_t number);
/// `1 run`, `2,000 runs`.
std::string counted(std::uint64_t number, std::string_view noun);
/// `text` as one word of a POSIX shell.
std::string shell_quoted(std::string_view text);

/// The candidate that `name` is most likely a misspelling of, or empty.
std::string_view closest_name(std::string_view name, std::span<const std::string_view> candidates);

/// "did you mean `x`?" for the closest of `names`, or else `otherwise`.
template <class Names>
std::string guess_or(std::string_view name, const Names& names, std::string_view otherwise) {
  const std::string_view meant =
      closest_name(name, std::vector<std::string_view>(names.begin(), names.end()));
  return meant.empty() ? std::string(otherwise) : "did you mean `" + std::string(meant) + "`?";
}

/// For a terminal of 80 columns, with each line but the first indented.
std::string wrapped_at(std::size_t indent, std::string_view text);

}  // namespace animbus
