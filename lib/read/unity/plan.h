#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "read/unity/controller.h"

// A layer as a flat graph: Entry, Exit and nested state machines are resolved into roads.

namespace animbus::unity {

struct PlannedRoad {
  /// Its transition's, which few have and many may share.
  std::string name;
  /// An index into `Plan::phases`.
  std::size_t to = 0;
  std::vector<std::string> when;
  /// Without one, the road is immediate.
  std::optional<Fixed> exit_time;
  Fixed seconds = 0;
  Fixed share = 0;
  bool self = false;
  /// Of the transition that it begins with.
  Span span;
};

struct PlannedPhase {
  std::string name;
  /// Null for a junction: an Entry or Exit with too many branches to repeat in every road that
  /// leads there. The bus leaves a junction at once.
  const State* state = nullptr;
  /// The first that is open is taken.
  std::vector<PlannedRoad> roads;
  Span span;
};

struct Plan {
  /// The layer's states in their order, then the junctions.
  std::vector<PlannedPhase> phases;
  std::vector<PlannedRoad> from_any;
  std::size_t start = 0;
  /// The parameters that its roads name.
  std::set<std::size_t> tested;

  // Made-up variables; empty where they are not needed.

  /// True in a junction, to keep Any State from firing there.
  std::string routing;
  /// For each broken transition, a trigger that nothing fires. Lint holds that any trigger may
  /// fire, so it does not go on to report the transition or the states behind it.
  std::vector<std::string> never;
};

/// The result points into `layer`.
Plan plan_layer(const Layer& layer, const std::vector<Parameter>& parameters, SizeLimit& budget);

}  // namespace animbus::unity
