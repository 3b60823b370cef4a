#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analysis/budget.h"
#include "engine/program.h"

namespace animbus {

/// Finds where a comparison such as `integrity / integrity_max < 0.3` or `current_speed > limit`
/// changes its answer, so that the input in it can stay a range.
class Comparisons {
 public:
  /// The one value that a variable can have, if there is just one.
  using Lookup = std::function<std::optional<Fixed>(VarId)>;

  Comparisons(const Program& program, Budget& budget);

  /// Bounds such that the comparison around `read` has one answer for all of `values` below them,
  /// one inside and one above. Nothing if the read does more than decide
  /// a comparison, another operand is not known, or a value could fault.
  std::optional<Interval> bounds_for(ExprId read, Interval values, const Lookup& lookup) const;

 private:
  struct Trial {
    ExprId read = kNone;
    Fixed value = 0;
    const Lookup& lookup;
  };

  void note_operand(ExprId operand, ExprId comparison);
  std::optional<Fixed> value_of(ExprId expr, const Trial& trial) const;
  /// Only rises or only falls with the value tried.
  std::optional<Fixed> answer(const Trial& trial) const;

  const Program& program_;
  Budget& budget_;
  /// By read: the comparison, if one of its sides only rises or only falls with that read.
  std::vector<ExprId> comparison_of_;
};

}  // namespace animbus
