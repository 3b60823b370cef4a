#pragma once

#include <vector>

#include "engine/policies.h"

namespace animbus {

/// Who rides, and from where.
struct Start {
  Cast cast;
  CellId ticket = kNone;
  /// It stands for all larger casts too, and so has room for any integrity.
  bool or_larger = false;

  bool operator==(const Start&) const = default;
};

/// All that the world and chance do in one run that a search has found.
struct Script {
  /// The world gives an input any of these values.
  struct Setting {
    VarId variable = kNone;
    Interval values;
    /// For an actor variable: whose, counted from 0.
    std::int32_t actor = kNone;
  };

  struct Draw {
    Site site;
    std::int64_t answer = 0;
  };

  /// One step of the stepper.
  struct Step {
    /// The seconds until its stop: `kNever` for as late as may be, 0 for any moment before that.
    Fixed stop = kNever;
    /// A draw that is not listed gives false, or 0.
    std::vector<Draw> draws;
    /// The road that it takes, of those that are open.
    RoadId road = kNone;
    /// The part of the run that it belongs to.
    std::size_t leg = 0;
  };

  Start start;
  /// For each time that the world may write: the start, each stop and each `each_loop`.
  std::vector<std::vector<Setting>> turns;
  std::vector<Step> steps;
  /// Where the search says that the run comes to.
  State end;
};

}  // namespace animbus
