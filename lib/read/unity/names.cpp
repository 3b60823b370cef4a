#include "read/unity/names.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace animbus::unity {

std::string UniqueNames::claim(std::string_view wanted) {
  const std::string stem = trim(wanted).empty() ? "unnamed" : fit_name(wanted);
  std::string name = stem;
  while (!taken_.emplace(name, 1).second) name = fmt::format("{}_{}", stem, ++taken_[stem]);
  return name;
}

std::string fit_name(std::string_view text) {
  // A key may have 1,024 bytes, and quoting can double a name.
  constexpr std::size_t kMaxBytes = 400;
  std::string name = replace_all(printable(composed(text)), "\t", " ");
  std::size_t end = std::min(name.size(), kMaxBytes);
  while (end < name.size() && is_continuation(name[end])) --end;
  name.resize(end);
  return name;
}

std::string some_of(std::span<const std::string> names) {
  constexpr std::size_t kShown = 3;
  std::string shown = "`" + join(names.first(std::min(kShown, names.size())), "`, `") + "`";
  if (names.size() <= kShown) return shown;
  return fmt::format("{} and {} more", shown, with_commas(names.size() - kShown));
}

}  // namespace animbus::unity
