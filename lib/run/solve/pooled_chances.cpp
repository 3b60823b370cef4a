#include "run/solve/pooled_chances.h"

#include <map>

#include "run/solve/allowance.h"

namespace animbus::exact {
namespace {

/// A road needs to know only what the other open roads weigh together.
double odds_beside_others(const std::vector<ChancyRoad>& roads, const ChancyRoad& own,
                          std::int64_t most_sums) {
  std::map<Fixed, double> sums = {{0, 1}};
  for (const ChancyRoad& other : roads) {
    if (&other == &own) continue;
    std::map<Fixed, double> next;
    for (const auto& [sum, odds] : sums) {
      next[sum + other.weight] += odds * to_double(other.chance);
      if (other.chance < kOne) next[sum] += odds * to_double(kOne - other.chance);
    }
    sums = std::move(next);
    if (std::ssize(sums) > most_sums) throw OverBudget(OverBudget::Kind::work);
  }
  double picked = 0;
  for (const auto& [sum, odds] : sums)
    picked += odds * static_cast<double>(own.weight) / static_cast<double>(own.weight + sum);
  return to_double(own.chance) * picked;
}

}  // namespace

std::vector<double> odds_of_taking(const std::vector<ChancyRoad>& roads, std::int64_t most_sums) {
  std::map<ChancyRoad, double> known;
  std::vector<double> odds;
  double none = 1;
  bool one_is_certain = false;
  for (const ChancyRoad& road : roads) {
    const auto [entry, is_new] = known.try_emplace(road);
    if (is_new) entry->second = odds_beside_others(roads, road, most_sums / std::ssize(roads));
    odds.push_back(entry->second);
    none *= to_double(kOne - road.chance);
    one_is_certain |= road.chance == kOne;
  }
  if (!one_is_certain) odds.push_back(none);
  return odds;
}

}  // namespace animbus::exact
