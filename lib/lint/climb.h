#pragma once

#include <functional>
#include <memory>

#include "lint/analysis.h"

namespace animbus {

/// Follows a scene on one rung of its ladder after another, within one budget for them all.
class Climb {
 public:
  /// `budget` is filled for each rung, and outlives their ranges.
  Climb(Analysis& analysis, Budget& budget, std::function<void(Ranges&)> add_starts);

  /// Moves on to the next rung that the budget allows. If there is none, it stays where it is.
  bool next();
  const std::shared_ptr<Ranges>& ranges() const { return ranges_; }
  const Ladder::Rung& rung() const { return rung_; }

  /// The zone of a state, as `Ranges::zone_near`.
  Vertex zone_of(StateGraph& search, Vertex state) const;
  /// Has runs make for these zones, until there is `enough` or one gets to any of `ends`.
  void wander_towards(const std::vector<Vertex>& zones, const std::vector<StateGraph*>& searches,
                      const std::function<bool()>& enough, const std::vector<Vertex>& ends = {});

 private:
  void fill_budget();

  Analysis& analysis_;
  Budget& budget_;
  std::function<void(Ranges&)> add_starts_;
  /// For all rungs to come, and what the budget held for the one at hand.
  std::int64_t left_;
  std::int64_t given_ = 0;
  std::int32_t wanderings_ = 0;
  bool has_begun_ = false;
  Ladder::Rung rung_;
  std::shared_ptr<Ranges> ranges_;
};

}  // namespace animbus
