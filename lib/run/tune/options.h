#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "run/figures/result.h"

namespace animbus {

struct TuneOptions {
  static constexpr std::uint64_t kDefaultRuns = 10'000;
  /// The default budget is so many full results for each scenario.
  static constexpr std::uint64_t kResultsInBudget = 50;

  /// The search's. Those after it confirm.
  std::uint64_t seed = 0;
  /// Of a full result, and the most that the search gives one scenario at one point. 0: the
  /// default.
  std::uint64_t runs = 0;
  /// In runs, for all scenarios of a scene together. 0: the default.
  std::uint64_t budget = 0;
  /// Empty for whichever is cheaper.
  std::optional<Method> method;
  /// Other scenes are tuned too, so no change is to a file that they may share.
  bool keeps_to_own_file = false;
  unsigned jobs = 1;
  /// Told the part of the budget that is spent.
  std::function<void(double)> progress;
};

struct TuneEffort {
  std::uint64_t points = 0;
  std::uint64_t runs = 0;
  std::uint64_t solves = 0;
};

}  // namespace animbus
