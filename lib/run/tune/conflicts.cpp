#include "run/tune/conflicts.h"

#include <algorithm>
#include <set>

#include "base/lists.h"

namespace animbus::tuning {
namespace {

using Places = std::vector<CheckPlace>;

Places missed_in(const Trial& trial, const Laboratory& laboratory) {
  Places missed;
  for (std::size_t scenario = 0; scenario < trial.readings.size(); ++scenario) {
    const std::span<const Aim> aims = laboratory.aims(scenario);
    for (std::size_t i = 0; i < aims.size(); ++i) {
      if (trial.readings[scenario].margins[i] < 0) missed.push_back({scenario, aims[i].check});
    }
  }
  return missed;
}

bool are_never_met_together(const Places& checks, const std::set<Places>& misses) {
  return std::ranges::all_of(misses, [&](const Places& missed) {
    return std::ranges::find_first_of(missed, checks) != missed.end();
  });
}

}  // namespace

std::vector<Places> conflicts_in(const Race& race, const Laboratory& laboratory,
                                 const Point& nearest) {
  std::set<Places> misses;
  Places open;
  for (const auto& entry : race.trials()) {
    if (!entry.second.failure.empty()) continue;
    const Places missed = missed_in(entry.second, laboratory);
    // A point that seemed to meet them all, for a few runs, says nothing of which conflict.
    if (!missed.empty() && misses.insert(missed).second) append(open, missed);
  }
  sort_unique(open);
  const Places failing = missed_in(race.trials().at(nearest), laboratory);
  std::stable_partition(open.begin(), open.end(),
                        [&](CheckPlace place) { return !contains(failing, place); });

  std::vector<Places> conflicts;
  while (!open.empty() && are_never_met_together(open, misses)) {
    Places conflict = open;
    for (const CheckPlace place : open) {
      Places without = conflict;
      std::erase(without, place);
      if (are_never_met_together(without, misses)) conflict = std::move(without);
    }
    std::erase_if(open, [&](CheckPlace place) { return contains(conflict, place); });
    sort_unique(conflict);
    conflicts.push_back(std::move(conflict));
  }
  sort_unique(conflicts);
  return conflicts;
}

}  // namespace animbus::tuning
