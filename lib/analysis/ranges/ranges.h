#pragma once

#include <optional>
#include <queue>
#include <vector>

#include "analysis/ranges/evaluator.h"
#include "analysis/reach.h"

namespace animbus {

inline bool is_looked_at_between_loop_ends(const Road& road) {
  return road.immediate || road.exit_time.has_value();
}

/// The range analysis: follows all runs of a scene at once, for every input, cast and override,
/// with one box for each place. What it does not reach, no bus does. It is the only reading of the
/// rules of a run besides the stepper's, and has to cover all that the stepper can do.
class Ranges {
 public:
  Ranges(const Scene& scene, const Usage& usage, const SceneGraph& graph, Budget& budget);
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
  /// From the beginning of a loop, or a stop in it, to the look at its end.
  void finish_loop(PhaseId id, Box& box);
  /// How long it may last, for any cast of the box and any override.
  Interval length(const Box& box, const Playback& playback) const;

  BoxSpace& space() { return space_; }
  BoxEvaluator& evaluator() { return evaluator_; }

 private:
  enum class Moment : std::uint8_t { entry, stop, loop_end, anywhere };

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
  void enter_cell(CellId id, Box box);
  void enter_phase(PhaseId id, Box box);
  void play_loop(PhaseId id, Box box);
  Interval loop_length(const Box& box, const Phase& phase) const;
  void empty_queues(Box& box) const;
  /// Leaves in `box` the states that stay.
  void look(PhaseId id, Moment moment, Box& box);
  void choose(const std::vector<RoadId>& list, Whereabouts here, Moment moment, Box& box);
  /// Takes the road where it may be open. Returns whether it is open wherever its `when` holds.
  bool try_road(RoadId id, Whereabouts here, Box box);
  bool waits_for_inputs_only(RoadId id);
  bool is_beaten(const Road& road, const Box& open);
  void take(RoadId id, Whereabouts here, Box box);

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
  /// Set during `at_looks`.
  const Road* watched_ = nullptr;
  const Road* last_watched_ = nullptr;
  Box watched_box_;
};

}  // namespace animbus
