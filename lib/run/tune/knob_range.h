#pragma once

#include <string>
#include <vector>

#include "model/expr.h"

namespace animbus {

/// One `--vary`, before it meets a scene.
struct KnobRange {
  /// As it was typed.
  std::string text;
  std::string name;
  Type type = Type::number;
  /// `low` is below `high`.
  Fixed low = 0;
  Fixed high = 0;
  /// 0 if none was given. A negative one counts from `high`.
  Fixed step = 0;

  [[noreturn]] void refuse(std::string_view why) const;
};

/// Reads `NAME=FROM:TO[:STEP]` or `NAME=false:true` each. Throws `Failure`.
std::vector<KnobRange> parse_knob_ranges(const std::vector<std::string>& texts);

}  // namespace animbus
