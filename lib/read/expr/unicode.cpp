#include "read/expr/unicode.h"

#include <utf8proc.h>

#include <array>

namespace animbus::reading {

bool append_character(std::string& text, std::int32_t code) {
  if (!utf8proc_codepoint_valid(code)) return false;
  std::array<utf8proc_uint8_t, 4> units{};
  const auto length = utf8proc_encode_char(code, units.data());
  text.append(units.begin(), units.begin() + length);
  return true;
}

}  // namespace animbus::reading
