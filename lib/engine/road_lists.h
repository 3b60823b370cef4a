#pragma once

#include <vector>

#include "engine/code_compiler.h"

namespace animbus {

/// A list of roads, as groups of candidates.
struct RoadList {
  Range all;
  /// Those that may be taken before a loop has ended.
  Range within_loop;
  std::int32_t timetable = kNone;
  /// What looking at it adds to the work of a step. Indexed roads are paid for as they are due.
  std::int64_t work = 0;
};

RoadList compile_road_list(const std::vector<RoadId>& roads, Program& program, CodeCompiler& code);

}  // namespace animbus
