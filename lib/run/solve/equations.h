#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "run/solve/allowance.h"
#include "run/solve/network.h"

namespace animbus::exact {

/// Solves the equations of a network (see `Direction`) one strongly connected region at a time.
/// Any call may throw `OverBudget`.
class Equations {
 public:
  Equations(Network network, Allowance& budget);
  ~Equations();

  const Regions& regions() const { return regions_; }
  /// Frees all else.
  Regions release() &&;

  /// By node: the mean visits of a run that starts at node 0. For a node of a closed region, the
  /// probability of entering the region there.
  std::vector<Wide> visits();
  /// By node: the mean sum of `gains` over the visits from there on, outside closed regions.
  std::vector<Wide> gains_ahead(std::vector<Wide> gains);
  /// For each member of a closed region: how often it is visited in the long run, up to a factor.
  std::vector<Wide> long_run(std::uint32_t region) const;

 private:
  class RegionSolver;

  void solve_region(std::uint32_t region, Direction direction, std::vector<Wide>& values);

  Network network_;
  Regions regions_;
  Allowance& budget_;
  /// Of the large regions; a small one is quicker to eliminate again than to keep.
  std::unordered_map<std::uint32_t, std::unique_ptr<RegionSolver>> solvers_;
};

}  // namespace animbus::exact
