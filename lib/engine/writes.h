#pragma once

#include <vector>

#include "engine/program.h"

namespace animbus {

/// By `VarId`: whether an effect, the timeline or the scenario's `set` writes it.
inline std::vector<bool> written_variables(const Program& program) {
  std::vector<bool> written(program.ranges.size());
  for (const Instruction& instruction : program.instructions) {
    if (instruction.variable != kNone) written[instruction.variable] = true;
  }
  for (const Move& move : program.timeline.moves) written[move.target] = true;
  for (const Setting& setting : program.scenario->set) written[setting.variable] = true;
  return written;
}

}  // namespace animbus
