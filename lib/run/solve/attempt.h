#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "run/figures/result.h"
#include "run/solve/allowance.h"
#include "run/solve/extra_looks.h"
#include "run/solve/reduction.h"

namespace animbus::exact {

/// One try at making a chain of a program, and reading figures off it.
struct Attempt {
  /// Without the guards of `sim`.
  const Program& program;
  /// If any variables are `wanted`, only final means are of interest. Otherwise every figure is.
  Keeping keeping;
  Allowance budget;
  std::int64_t max_work = 0;

  /// Finding the states may take only one in this many of the budget. Solving may take it all.
  std::int64_t parts = 1;
  /// To be told where one more look would matter, if that is of interest.
  ExtraLooks* extra_looks = nullptr;

  Attempt with_part_of_budget(std::int64_t more_parts) const {
    Attempt part = *this;
    part.parts *= more_parts;
    return part;
  }
};

struct AttemptReport {
  bool succeeded = false;
  /// What making the chain took.
  std::uint64_t memory = 0;
  std::int64_t work = 0;
  /// The machines in whose turn a run can fault or spin.
  std::vector<MachineId> faulting;
  /// A run can end because every clock stands.
  bool stands_still = false;

  // After a failure.
  OverBudget::Kind lacking = OverBudget::Kind::memory;
  /// The states were all found, but their equations do not fit.
  bool explored = false;
  std::uint64_t states = 0;
  std::string cause;
};

/// Where `max_loops` and `max_time` are kept.
enum class Clocks { in_states, beside_states };

/// `result` changes only with success.
AttemptReport try_with(const Attempt& attempt, Clocks clocks, Result& result);

/// The same, with the clocks wherever they fit.
AttemptReport try_to_solve(const Attempt& attempt, Result& result);

}  // namespace animbus::exact
