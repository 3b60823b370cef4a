#pragma once

#include <string>
#include <vector>

#include "lint/analysis.h"

namespace animbus {

struct DeadRoadReason {
  /// Follows "is never taken: ".
  std::string clause;
  std::string help;
  std::vector<Note> notes;
  /// If that is the reason: the roads, one of which always comes first.
  std::vector<RoadId> winners;
};

/// `looks` holds every state in which the bus may look at the road, which is known to be dead.
DeadRoadReason why_dead(Analysis& analysis, RoadId road, const Box& looks);

}  // namespace animbus
