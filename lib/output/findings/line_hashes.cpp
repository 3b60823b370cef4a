#include "output/findings/line_hashes.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <cstdint>
#include <unordered_map>

// As defined by src/fingerprints.ts of github/codeql-action: a polynomial of the 100 UTF-16 units
// from the start of the line, without spaces and tabs, and numbered among its equals.

namespace animbus {
namespace {

/// With every line end as `\n`, and a mark for the end of the file. Empty if it is not UTF-8.
std::u16string hashed_units(std::string_view bytes) {
  std::u16string units;
  for (std::int32_t code = 0, previous = 0; !bytes.empty(); previous = code) {
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()),
                                         std::ssize(bytes), &code);
    if (length <= 0) return {};
    bytes.remove_prefix(length);
    if (code > 0xffff) {
      units += static_cast<char16_t>(0xd7c0 + (code >> 10));
      units += static_cast<char16_t>(0xdc00 + (code & 0x3ff));
    } else if (code != ' ' && code != '\t' && !(code == '\n' && previous == '\r')) {
      units += static_cast<char16_t>(code == '\r' ? '\n' : code);
    }
  }
  return units + u'\xffff';
}

}  // namespace

std::vector<std::string> github_line_hashes(std::string_view bytes) {
  constexpr std::size_t kWindow = 100;
  constexpr std::uint64_t kBase = 37;
  const std::u16string units = hashed_units(bytes);
  std::vector<std::string> hashes;
  std::unordered_map<std::uint64_t, unsigned> equals;
  for (std::size_t start = 0; start < units.size(); ++start) {
    if (start > 0 && units[start - 1] != '\n') continue;
    std::uint64_t hash = 0;
    for (std::size_t at = start; at < start + kWindow; ++at) {
      hash = hash * kBase + (at < units.size() ? units[at] : 0);
    }
    hashes.push_back(fmt::format("{:x}:{}", hash, ++equals[hash]));
  }
  return hashes;
}

}  // namespace animbus
