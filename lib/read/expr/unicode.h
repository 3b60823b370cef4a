#pragma once

#include <cstdint>
#include <string>

namespace animbus::reading {

/// Appends it as UTF-8, unless it is no character: then returns false.
bool append_character(std::string& text, std::int32_t code);

/// The character that two UTF-16 units stand for, or 0 if they are no surrogate pair.
constexpr std::int32_t surrogate_pair(std::int32_t high, std::int32_t low) {
  const bool is_pair = high >= 0xd800 && high < 0xdc00 && low >= 0xdc00 && low < 0xe000;
  return is_pair ? 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00) : 0;
}

}  // namespace animbus::reading
