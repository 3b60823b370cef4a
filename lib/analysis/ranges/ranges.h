#pragma once

#include <optional>
#include <queue>
#include <vector>

#include "analysis/ranges/evaluator.h"
#include "analysis/reach.h"
#include "engine/program.h"

namespace animbus {

inline bool is_looked_at_between_loop_ends(const Road& road) {
  return road.immediate || road.exit_time.has_value();
}

/// The range analysis: follows all runs of a scene at once, for every input, cast and override,
/// with one box for each place. What it does not reach, no bus does. It follows the ops that the
/// stepper does, and has to cover all that the stepper can do with them.
class Ranges {
 public:
  /// The program's scenario plays no part.
  Ranges(const Program& program, const Usage& usage, const SceneGraph& graph, Budget& budget);
  Ranges(const Ranges&) = delete;
  Ranges& operator=(const Ranges&) = delete;

  // Use an object for one of these three. The first two return false if the budget ran out, and
  // then nothing is known.

  bool follow_from_start(const Box& start);
  /// From the beginning of a loop or a stop in it. It gives up, with false, on meeting a depot.
  bool follow_to_no_depot(PhaseId phase, const Box& looping);
  /// As far as the budget goes: the roads that are closed, or beaten in their own list, whatever
  /// the state.
  std::vector<bool> roads_closed_anywhere();

  const Reach& reach() const { return reach_; }
  /// Whether a run may end stranded.
  bool may_strand() const { return may_strand_; }
  /// The states in which a look begins that would come to the road, were all before it closed.
  Box at_looks(RoadId road);
  /// From the beginning of a loop, or a stop in it, to where roads are chosen at its end.
  Box at_loop_end(PhaseId id, Box box);
  /// How long it may last, for any cast of the box and any override.
  Interval length(const Box& box, const Playback& playback) const;

  BoxSpace& space() { return space_; }
  BoxEvaluator& evaluator() { return evaluator_; }

 private:
  /// The entry of a cell or phase, or the beginning of a phase's loop.
  struct Place {
    Box box;
    std::uint8_t growths = 0;
    bool queued = false;
  };

  std::int32_t entry_of(PhaseId phase) const { return graph_.phase_vertex(0) + 2 * phase; }
  bool settle(bool stop_at_depot);
  void flow(std::int32_t place, Box box);
  void visit(std::int32_t place);
  void play_loop(PhaseId id, Box box);
  Interval loop_length(const Box& box, const Phase& phase) const;
  /// Leaves in `box` the states that rest without having taken a road.
  void take_turn(FlowId first, Whereabouts here, Box& box);
  void follow(const FlowOp& op, Whereabouts here, Box& box);
  void ignite(const Cell& stage, const Box& box);
  void empty_queues(Box& box) const;
  /// With no cell in `here`, the roads are judged for a bus that may be anywhere.
  void choose(const FlowOp& op, Whereabouts here, Box& box);
  /// Takes the road where it may be open. Returns whether it is open wherever its `when` holds.
  bool try_road(RoadId id, const FlowOp& choice, Whereabouts here, Box box);
  bool waits_for_inputs_only(RoadId id);
  bool is_beaten(const Road& road, const Box& open);
  void take(RoadId id, const FlowOp& choice, Box box);
  void travel(const Road& road, Box box);

  const Program& program_;
  const Scene& scene_;
  const Usage& usage_;
  const SceneGraph& graph_;
  Budget& budget_;
  BoxSpace space_;
  BoxEvaluator evaluator_;
  std::vector<Interval> clip_lengths_;
  std::vector<std::optional<bool>> inputs_only_;
  /// Whether an effect reads a trigger.
  bool effects_read_triggers_ = false;
  /// Of each vertex of the graph: upstream places are settled first.
  std::vector<std::int32_t> components_;

  std::vector<Place> places_;
  std::priority_queue<std::pair<std::int32_t, std::int32_t>> pending_;
  Reach reach_;
  bool may_strand_ = false;
  bool met_depot_ = false;
  bool judging_only_ = false;

  /// The roads of this look that are taken for certain if their conditions hold; the first
  /// `outranking_` of them come before the road at hand.
  std::vector<RoadId> sure_roads_;
  std::size_t outranking_ = 0;
  /// While it is set, a turn stops where it would choose a road, and adds its box to `watched_box_`
  /// if it is at this moment or a later one.
  std::optional<Moment> watched_;
  const Road* last_watched_ = nullptr;
  Box watched_box_;
};

}  // namespace animbus
