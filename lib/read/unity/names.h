#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace animbus::unity {

/// Hands out names that a scene file can hold and that differ from each other.
class UniqueNames {
 public:
  /// `wanted`, composed and printable, with `_2`, `_3` and so on if that is taken.
  std::string claim(std::string_view wanted);

 private:
  /// Each with the last number that was tried after it.
  std::unordered_map<std::string, int> taken_;
};

/// `text`, composed, printable and cut to a length that a YAML key can have.
std::string fit_name(std::string_view text);

/// `Idle` of `Base Layer.Armed.Idle`.
inline std::string_view last_of_path(std::string_view path) {
  return path.substr(path.rfind('.') + 1);
}

/// The first few of `names` in backticks, and how many more there are.
std::string some_of(std::span<const std::string> names);

}  // namespace animbus::unity
