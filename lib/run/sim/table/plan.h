#pragma once

#include <vector>

#include "analysis/relevance.h"
#include "engine/state.h"

namespace animbus {

/// How much is kept out of a table's states.
enum class Looseness {
  /// Not even the meters, so that an `end` stands for one whole result. Only some scenes allow it.
  nothing,
  /// What takes too many values by its nature: wide draws, products, gradual moves.
  continuous,
  /// All that can be, for a scene whose states proved too many.
  everything,
};

/// Divides a program's variables into *tabled* ones, whose values are part of a table's states, and
/// *loose* ones, which each run carries along. No expression mixes the two.
struct TablePlan {
  TablePlan(const Program& original, Looseness looseness);

  /// The most that the next step can last. A table counts it in advance, so that no step in it
  /// meets `max_time`.
  Fixed time_ahead(const State& state) const;

  /// What the table is recorded from: the loose expressions are replaced by stand-ins, and it has
  /// only those limits that are part of the states.
  Program program;
  Relevance relevance;
  /// By `VarId`.
  std::vector<bool> loose;
  /// The reported variables that can change, of each kind.
  std::vector<VarId> loose_results;
  std::vector<VarId> tabled_results;
  /// By `ExprId`: the chances and the weights of roads that are loose.
  std::vector<bool> loose_numbers;
  /// By `ExprId`: the parts of promises, in which a fault ends no run.
  std::vector<bool> of_promises;
  /// Beside `Program::measures`.
  std::vector<bool> loose_measures;
  /// The time is loose, and so are the promises' clocks and what is left of the timeline's wait.
  bool loose_clock = false;
  /// All of the timeline is loose, since it is more than one chain of waits and effects.
  bool loose_timeline = false;
  /// The scene allows `Looseness::nothing`; and it has been asked for.
  bool could_fix_meters = false;
  bool fixed_meters = false;
};

}  // namespace animbus
