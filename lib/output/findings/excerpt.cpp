#include "output/findings/excerpt.h"

#include <algorithm>

#include "base/text.h"

namespace animbus {
namespace {

constexpr std::size_t kExcerptCharacters = 120;
constexpr std::size_t kCharactersBeforeMark = 40;
constexpr std::string_view kCutSign = "...";

std::size_t characters_back(std::string_view line, std::size_t at, std::size_t count) {
  while (at > 0 && count > 0) count -= is_continuation(line[--at]) ? 0 : 1;
  return at;
}

std::size_t characters_on(std::string_view line, std::size_t at, std::size_t count) {
  while (at < line.size() && count > 0) {
    if (++at == line.size() || !is_continuation(line[at])) --count;
  }
  return at;
}

/// Tabs become spaces, since tab stops would move with the margin.
std::string as_shown(std::string_view text) { return printable(replace_all(text, "\t", "    ")); }

}  // namespace

Excerpt make_excerpt(std::string_view line, std::size_t begin, std::size_t end) {
  begin = std::min(begin, line.size());
  while (begin > 0 && begin < line.size() && is_continuation(line[begin])) --begin;
  std::size_t from = 0;
  if (characters_on(line, 0, kExcerptCharacters) < line.size()) {
    from = std::min(characters_back(line, begin, kCharactersBeforeMark),
                    characters_back(line, line.size(), kExcerptCharacters));
    if (from <= kCutSign.size()) from = 0;
  }
  const std::size_t to = characters_on(line, from, kExcerptCharacters);
  end = std::clamp(end, begin, std::max(begin, to));

  std::string text = std::string(from > 0 ? kCutSign : "");
  text += as_shown(line.substr(from, begin - from));
  const std::size_t indent = display_width(text);
  const std::string marked = as_shown(line.substr(begin, end - begin));
  text += marked + as_shown(line.substr(end, to - end));
  if (to < line.size()) text += kCutSign;
  return {std::move(text), indent, std::max<std::size_t>(display_width(marked), 1)};
}

}  // namespace animbus
