#pragma once

#include <vector>

#include "analysis/intervals.h"
#include "engine/program.h"

namespace animbus {

/// Coarse bounds that hold everywhere in every run, whatever the order of the effects. They serve
/// to tell which expressions can never fault.
class Bounds {
 public:
  /// The variables in `free` may take any value in their range. With `ignores_overflow`, passing
  /// 10^12 does not count among the faults.
  Bounds(const Program& program, const std::vector<VarId>& free, bool ignores_overflow = false);

  Interval of(const Operand& operand) const;
  bool may_fault(ExprId expr) const { return expr != kNone && may_fault_[expr]; }
  /// Whether a `write` or `write_actor` may fault. A sum of small steps counts as safe: it would
  /// take a million of them to reach the bound.
  bool may_fault(const Instruction& write) const;
  bool may_fault(const Move& move) const;

 private:
  bool overflows(Interval values) const { return !ignores_overflow_ && !in_bounds(values); }
  void bound_nodes();
  Interval bound_node(ExprId expr);
  Interval result_of(const Instruction& write) const;
  /// Returns whether any variable's bounds grew.
  bool apply_writes(bool widen);

  const Program& program_;
  bool ignores_overflow_;
  std::vector<Interval> declared_;
  std::vector<Interval> variables_;
  std::vector<Interval> nodes_;
  std::vector<bool> may_fault_;
  /// The actors that are aboard for certain.
  Fixed fewest_actors_ = kOne;
};

}  // namespace animbus
