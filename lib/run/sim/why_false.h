#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "engine/state.h"

namespace animbus {

/// A part of a condition that keeps it from holding.
struct FalsePart {
  std::string condition;
  /// What it compared or read, by text, unless constant.
  Json::Object values;
  /// What to say instead, if a reader has made it up.
  std::string excuse;
};

/// Empty if all of `when` holds in `state`.
std::vector<FalsePart> false_parts(const Program& program, const State& state,
                                   const Conditions& when);

/// "`cell_loops >= 4` was false: 3".
std::string describe(const std::vector<FalsePart>& parts);

}  // namespace animbus
