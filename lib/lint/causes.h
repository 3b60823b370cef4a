#pragma once

#include <map>
#include <set>
#include <vector>

#include "lint/analysis.h"

namespace animbus {

/// The faults of a scene that can bring on others.
struct Causes {
  /// Roads that a bus comes to and never takes.
  std::vector<RoadId> roads;
  /// Stages and phases that nothing leads to.
  std::vector<Vertex> places;
  /// The roads and phases of circles that keep a bus from finishing loops or passing time.
  std::vector<RoadId> circling_roads;
  std::vector<PhaseId> circling_phases;
  /// The scene's own joins and leaves can strand a bus in a stage.
  bool strands = false;
  /// Roads that a bus never takes, by no fault of theirs.
  std::set<RoadId> spared;

  bool empty() const {
    return roads.empty() && places.empty() && circling_roads.empty() && circling_phases.empty() &&
           !strands;
  }
};

/// Where the machines that have been judged so far never get. A road of another that waits for that
/// is dead by no fault of its own.
class PlacesNeverReached {
 public:
  void add(const Analysis& analysis);
  bool explain(const Scene& scene, RoadId road) const;

 private:
  /// By the symbols of a cell, and of its phase or `kEmptyText`: where it is written.
  std::map<std::pair<Fixed, Fixed>, Span> places_;
};

std::vector<RoadId> dead_roads(const Analysis& analysis);

/// A copy of the scene in which a bus can get past each of the causes, if it likes. Whatever is
/// still wrong there is a fault of its own. Everything keeps its id.
Scene mended(const Analysis& analysis, const Causes& causes);

/// Drops from `causes.roads` those that are dead only because a bus gets stuck before them, at a
/// road that is open at other times.
void drop_roads_behind_traps(Analysis& analysis, Causes& causes);

/// Drops from `causes.roads` those that are dead only because of the other causes. Of roads that
/// wait for each other, the first stays.
void keep_root_causes(Analysis& analysis, Causes& causes);

}  // namespace animbus
