#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace animbus {

inline constexpr std::size_t kMaxFileBytes = std::size_t{32} << 20;

/// The bytes of a file, or of standard input for `-`, which from now on counts as an input. Throws
/// `Failure` if it cannot be read or is larger than `limit`.
std::string read_file(const std::string& path, std::size_t limit = kMaxFileBytes);

/// The same for a file that may prove to be no input, such as earlier results in a folder.
std::string peek_file(const std::string& path, std::size_t limit = kMaxFileBytes);

/// Safe from any thread, as are all of these.
void count_as_input(const std::string& path);

/// If `path` leads to a file that counts as an input, by whatever way: what it was called then.
std::optional<std::string> name_as_input(const std::string& path);

}  // namespace animbus
