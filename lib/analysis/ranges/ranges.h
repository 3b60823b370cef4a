#pragma once

#include <optional>
#include <queue>
#include <tuple>
#include <vector>

#include "analysis/ranges/box_stepper.h"
#include "analysis/state_store.h"

namespace animbus {

/// The range analysis: follows all runs of a scene at once, for every input and override, with one
/// box for each place and each set of bands. What it does not reach, no bus does.
class Ranges {
 public:
  struct Zone {
    Place place;
    /// Without the inputs.
    Box box;
    /// What may happen in a step from it, and where that may lead.
    Events events = 0;
    /// Only if the precision is fine.
    std::vector<RoadId> roads;
    std::vector<Vertex> next;
    /// Those of them that it may get to in no time.
    std::vector<Vertex> at_once;
    std::int32_t growths = 0;
    bool queued = false;
  };

  Ranges(const Program& program, const Usage& usage, const SceneGraph& graph, Budget& budget,
         Precision precision = {});
  Ranges(const Ranges&) = delete;
  Ranges& operator=(const Ranges&) = delete;

  void add(Place place, Box box);
  /// Every cell at which the machine may start, with that box.
  void add_starts(const Box& start);
  /// Follows all that was added. Returns false, and then nothing is known, if the budget runs out,
  /// one of `unwanted` may happen, or boxes cannot follow such a scene.
  bool follow(Events unwanted = 0);

  const std::vector<Zone>& zones() const { return zones_; }
  /// The one that holds all of a lead's box, or `kNone`.
  Vertex zone_of(const BoxStepper::Lead& lead);
  /// A good guess for the box of one state, or `kNone`. It proves nothing.
  Vertex zone_near(Place place, Box box);
  Digraph digraph() const;
  /// Those on a cycle of steps that may all take no time.
  std::vector<Vertex> circling_zones() const;
  const Reach& reach() const { return stepper_.reach(); }
  Events events() const { return events_; }
  /// The states in which a look begins that would come to the road, were all before it closed.
  Box at_looks(RoadId road);

  BoxStepper& stepper() { return stepper_; }
  BoxSpace& space() { return stepper_.space(); }
  BoxEvaluator& evaluator() { return stepper_.evaluator(); }

 private:
  void pack(const BoxStepper::Lead& lead);
  void blur(const Partition& partition, Box& box);
  Vertex flow(BoxStepper::Lead lead);
  Vertex vertex_of(Place place) const;

  const Scene& scene_;
  const Usage& usage_;
  const SceneGraph& graph_;
  Budget& budget_;
  Precision precision_;
  BoxStepper stepper_;
  /// Of each vertex of the graph: upstream places are settled first.
  std::vector<std::int32_t> components_;

  std::vector<Zone> zones_;
  StateStore keys_;
  std::string key_;
  std::priority_queue<std::tuple<std::int32_t, Fixed, Vertex>> pending_;
  Events events_ = 0;

  /// By vertex of the graph, once `at_looks` has needed them.
  std::vector<std::vector<Vertex>> zones_at_;
  const Road* last_looked_at_ = nullptr;
  Box last_looks_;
};

}  // namespace animbus
