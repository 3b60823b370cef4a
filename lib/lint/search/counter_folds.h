#pragma once

#include <vector>

#include "analysis/relevance.h"
#include "engine/state.h"

namespace animbus {

/// Keeps finite the unbounded counters that have no plain cutoff: those that fall, are read through
/// `%`, are compared with a bounded expression, or belong to an actor. Once such a counter has
/// passed all that it is compared with, only its remainder can decide anything.
class CounterFolds {
 public:
  struct Fold {
    /// The actors' variables are numbered after the bus's.
    VarId variable = kNone;
    /// 1 if it only rises, -1 if it only falls, but for resets.
    Fixed sign = 1;
    /// In the direction of `sign`: values from here on that are a `period` apart decide alike.
    Fixed edge = 0;
    Fixed period = 1;
  };

  CounterFolds() = default;
  /// The world may give the `inputs` any value.
  CounterFolds(const Program& program, const Relevance& relevance,
               const std::vector<VarId>& inputs);

  /// Moves each counter back to the first value that decides alike.
  void apply(State& state) const;
  /// Covers all that a value stands for after `apply`.
  Interval unfolded(VarId variable, Fixed value) const;

 private:
  std::vector<Fold> folds_;
};

}  // namespace animbus
