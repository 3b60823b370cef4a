#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace animbus {

/// Flags as they were typed, which is how shards save them and how reports repeat them. Asking for
/// a value that is malformed throws `Failure`.
struct FlagValues {
  /// By name, with its dashes.
  std::map<std::string, std::vector<std::string>> values;

  bool has(const std::string& flag) const { return values.contains(flag); }
  std::optional<std::string> text(const std::string& flag) const;
  std::vector<std::string> all(const std::string& flag) const;
  /// A whole decimal number such as `010`, `1e6` or `1_000`, at least `least`.
  std::uint64_t count(const std::string& flag, std::uint64_t otherwise,
                      std::uint64_t least = 0) const;
};

}  // namespace animbus
