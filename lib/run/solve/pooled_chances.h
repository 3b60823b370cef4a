#pragma once

#include <vector>

#include "base/fixed.h"

namespace animbus::exact {

/// A road whose conditions hold.
struct ChancyRoad {
  Fixed chance = kOne;
  Fixed weight = kOne;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  auto operator<=>(const ChancyRoad&) const = default;
};

/// Each road is open by its own chance, and one of the open is picked by weight. Gives the
/// probability of each, and last that of none, unless some road is always open. Throws `OverBudget`
/// if the open roads' weights have more than `most_sums` sums.
std::vector<double> odds_of_taking(const std::vector<ChancyRoad>& roads, std::int64_t most_sums);

}  // namespace animbus::exact
