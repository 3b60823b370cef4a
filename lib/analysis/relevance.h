#pragma once

#include <vector>

#include "engine/program.h"

namespace animbus {

struct VariableUse {
  /// A decision depends on it, or it was asked for.
  bool in_core = false;
  /// Wherever that matters, it is only compared with constants (or changed by `+=` and the like).
  bool only_compared = true;
  /// For a counter that only rises or is reset, and is only compared: all values from here up
  /// decide alike. Otherwise `kNever`.
  Fixed cutoff = kNever;
};

/// What in a program bears on where a run goes and how it ends.
struct Relevance {
  /// By `VarId`.
  std::vector<VariableUse> variables;
  /// Whether each is in the core.
  std::vector<bool> actor_variables;
  /// Whether each instruction can change the core, or fault.
  std::vector<bool> instructions;
  /// Whether the cast or an actor variable of the core can change, or differ from run to run.
  bool actors_change = false;
};

struct RelevanceOptions {
  /// Variables whose exact final values are wanted.
  std::vector<VarId> wanted;
  /// Every instruction is to run, as it must where draws have to stay in step with `sim`'s.
  bool every_instruction = false;
  /// The program's `max_loops` and `max_time` count as decisions.
  bool limits_decide = false;
  /// For an open world: the variables that may take any value in their range. With any, the
  /// starting cast is taken to vary too.
  std::vector<VarId> inputs;
  /// Nothing is kept merely because it might pass 10^12.
  bool ignores_overflow = false;
};

/// The one analysis that divides a state into core and meters.
Relevance find_relevance(const Program& program, const RelevanceOptions& options = {});

/// Turns the instructions that do not matter into jumps and drops such moves of the timeline, so
/// that they make no draws.
void drop_irrelevant_code(Program& program, const Relevance& relevance);

}  // namespace animbus
