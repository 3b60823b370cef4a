#pragma once

#include <span>
#include <vector>

#include "run/solve/allowance.h"
#include "run/solve/front_plan.h"

namespace animbus::exact {

/// A network eliminated front by front. As Grassmann, Taksar and Heyman proposed, a pivot is the
/// sum of what leaves its node; nothing is ever subtracted, so no digit is lost to cancellation.
class Factors {
 public:
  /// Every node of `network` leads to an exit.
  Factors(const Network& network, FrontPlan plan, Allowance& budget);

  /// Turns right-hand sides into the solution.
  void solve(Direction direction, std::span<Wide> values) const;

 private:
  FrontPlan plan_;
  // For each pivot: itself, its arcs to the later nodes of its front, and its arcs from them. They
  // are wide only where doubles will not do.
  std::vector<double> plain_;
  std::vector<Wide> wide_;
};

}  // namespace animbus::exact
