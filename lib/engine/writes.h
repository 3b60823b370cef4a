#pragma once

#include <vector>

#include "engine/program.h"

namespace animbus {

/// By `VarId`: whether an effect or the timeline writes it.
inline std::vector<bool> written_in_runs(const Program& program) {
  std::vector<bool> written(program.ranges.size());
  for (const Instruction& instruction : program.instructions) {
    if (instruction.variable != kNone) written[instruction.variable] = true;
  }
  for (const Move& move : program.timeline.moves) written[move.target] = true;
  return written;
}

/// The same, with the scenario's `set`.
inline std::vector<bool> written_variables(const Program& program) {
  std::vector<bool> written = written_in_runs(program);
  for (const Setting& setting : program.scenario->set) written[setting.variable] = true;
  return written;
}

inline bool changes_cast(const Program& program) {
  return std::ranges::any_of(program.instructions, [](const Instruction& one) {
    return one.code == Instruction::Code::join || one.code == Instruction::Code::leave;
  });
}

}  // namespace animbus
