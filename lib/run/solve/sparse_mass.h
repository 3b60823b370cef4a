#pragma once

#include <utility>
#include <vector>

#include "run/solve/network.h"

namespace animbus::exact {

/// Probability that lies on a few of many states.
class SparseMass {
 public:
  explicit SparseMass(std::size_t states) : mass_(states) {}

  bool empty() const { return states_.empty(); }

  void add(NodeId state, double mass) {
    if (mass_[state] == 0) states_.push_back(state);
    mass_[state] += mass;
  }

  /// Calls `visit(state, mass)` for each, and ends empty.
  template <class Visit>
  void drain(Visit visit) {
    for (const NodeId state : states_) visit(state, std::exchange(mass_[state], 0));
    states_.clear();
  }

 private:
  std::vector<double> mass_;
  std::vector<NodeId> states_;
};

}  // namespace animbus::exact
