#include "project/path_pattern.h"

#include <fnmatch.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"

namespace animbus {
namespace {

std::vector<std::string> names_in_path(std::string_view path) {
  std::vector<std::string> names;
  for (const std::string_view name : split(path, '/')) {
    if (!name.empty() && name != ".") names.push_back(composed(name));
  }
  return names;
}

}  // namespace

bool pattern_covers(std::string_view pattern, std::string_view path) {
  while (pattern.ends_with('/')) pattern.remove_suffix(1);
  std::vector<std::string> parts = names_in_path(pattern);
  if (parts.empty()) return false;
  if (pattern.find('/') == std::string_view::npos) parts.insert(parts.begin(), "**");

  // matched[n]: the parts so far match the first n names.
  const std::vector<std::string> names = names_in_path(path);
  std::vector<bool> matched(names.size() + 1);
  matched[0] = true;
  for (const std::string& part : parts) {
    std::vector<bool> next(matched.size());
    next[0] = part == "**" && matched[0];
    for (std::size_t n = 1; n < next.size(); ++n) {
      const std::string& name = names[n - 1];
      if (part == "**") {
        next[n] = matched[n] || (next[n - 1] && name != "..");
      } else {
        next[n] = matched[n - 1] &&
                  (name == ".." ? part == name : fnmatch(part.c_str(), name.c_str(), 0) == 0);
      }
    }
    matched = std::move(next);
  }
  return std::find(matched.begin() + 1, matched.end(), true) != matched.end();
}

}  // namespace animbus
