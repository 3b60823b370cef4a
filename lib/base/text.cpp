#include "base/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

namespace animbus {
namespace {

const utf8proc_uint8_t* as_bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Calls `visit(code point, its bytes)`; the code point is -1 for an invalid byte.
template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(as_bytes(text), std::ssize(text), &code);
    const std::size_t size = length > 0 ? length : 1;
    visit(length > 0 ? code : -1, text.substr(0, size));
    text.remove_prefix(size);
  }
}

bool steers_a_terminal(int code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

/// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !is_continuation(byte); });
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_character(
      text, [&](int code, std::string_view) { width += code < 0 ? 1 : utf8proc_charwidth(code); });
  return width;
}

std::string composed(std::string_view text) {
  if (std::ranges::none_of(text, [](char byte) { return (byte & 0x80) != 0; })) {
    return std::string(text);
  }
  utf8proc_uint8_t* bytes = nullptr;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE);
  const auto length = utf8proc_map(as_bytes(text), std::ssize(text), &bytes, options);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  return length < 0 ? std::string(text) : std::string(reinterpret_cast<char*>(bytes), length);
}

std::string printable(std::string_view text) {
  std::string out;
  for_each_character(text, [&](int code, std::string_view bytes) {
    if (code < 0) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes[0]));
    } else if (code == '\n') {
      out += "\\n";
    } else if (steers_a_terminal(code)) {
      out += fmt::format("\\u{:04x}", code);
    } else {
      out += bytes;
    }
  });
  return out;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string out;
  for (const std::string& part : parts) {
    if (&part != parts.data()) out += separator;
    out += part;
  }
  return out;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

std::string join_some(std::span<const std::string> names, std::size_t most) {
  if (names.size() <= most) return join(names, ", ");
  return fmt::format("{}, and {} more", join(names.first(most), ", "), names.size() - most);
}

std::string in_backticks(std::string_view name) { return "`" + replace_all(name, "`", "``") + "`"; }

std::string without_backticks(std::string_view text) {
  const bool has_them = text.size() > 2 && text.starts_with('`') && text.ends_with('`');
  return has_them ? replace_all(text.substr(1, text.size() - 2), "``", "`") : std::string(text);
}

std::string with_commas(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, 1, ',');
  return text;
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string shell_quoted(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(text);
  }
  if (printable(text) == text) return "'" + replace_all(text, "'", "'\\''") + "'";
  // Reports spell out control characters, so the word must hold none to survive being pasted.
  std::string word = "$'";
  for (const char byte : text) {
    const bool is_plain = kPlain.find(byte) != std::string_view::npos;
    word +=
        is_plain ? std::string(1, byte) : fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  }
  return word + "'";
}

std::string_view closest_name(std::string_view name, std::span<const std::string_view> candidates) {
  constexpr std::size_t kLongestCompared = 100;
  if (name.size() > kLongestCompared) return {};
  const std::string lower = ascii_lower(name);
  std::size_t best_distance = std::max<std::size_t>(name.size(), 3) / 3 + 1;
  std::string_view best;
  std::string_view same_start;
  for (const std::string_view candidate : candidates) {
    const auto [shorter, longer] = std::minmax({name.size(), candidate.size()});
    if (same_start.empty() && shorter >= 3 &&
        ascii_lower(candidate.substr(0, shorter)) == lower.substr(0, shorter)) {
      same_start = candidate;
    }
    if (longer - shorter >= best_distance) continue;
    const std::size_t distance = edit_distance(lower, ascii_lower(candidate));
    if (distance < best_distance && distance < longer) {
      best_distance = distance;
      best = candidate;
    }
  }
  return best.empty() ? same_start : best;
}

std::string wrapped_at(std::size_t indent, std::string_view text) {
  constexpr std::size_t kColumns = 80;
  std::string out;
  std::size_t column = indent;
  for (const std::string_view word : split(text, ' ')) {
    const std::size_t width = display_width(word);
    if (column > indent && column + 1 + width > kColumns) {
      out.append("\n").append(indent, ' ');
      column = indent;
    } else if (column > indent) {
      out += ' ';
      ++column;
    }
    out += word;
    column += width;
  }
  return out;
}

std::string ticked(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length < text.size() && length > 0 && is_continuation(text[length])) --length;
  return fmt::format("`{}{}`", text.substr(0, length), length < text.size() ? "..." : "");
}

std::string listed(std::span<const std::string_view> words, std::string_view conjunction) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 < words.size() ? ", " : fmt::format(" {} ", conjunction);
    text += ticked(words[i]);
  }
  return text;
}

bool same_letters(std::string_view text, std::string_view lower_case) {
  return std::equal(text.begin(), text.end(), lower_case.begin(), lower_case.end(),
                    [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == b; });
}

}  // namespace animbus
