#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// yaml-cpp refuses the surrogate pairs in which JSON spells an emoji, and turns `\_` and `\N` into
// bytes that are no UTF-8. So those escapes are hidden from it, and read here.

namespace animbus {

/// The bytes of the escape that `text` begins with.
std::size_t escape_length(std::string_view text);

void hide_escapes(std::string& text);

/// A scalar's value with its hidden escapes read, or outside double quotes, put back.
std::string with_hidden_escapes(std::string_view value, bool double_quoted);

}  // namespace animbus
