#pragma once

#include <cstdint>
#include <vector>

#include "analysis/answer_sequences.h"
#include "engine/scenario_world.h"
#include "engine/stepper.h"
#include "run/solve/chain.h"
#include "run/solve/extra_looks.h"
#include "run/solve/pooled_chances.h"
#include "run/solve/reduction.h"

namespace animbus::exact {

/// A timeline that repeats with no time passing, on the strength of its draws, has endless
/// sequences of answers within one step. Such a step is cut into *laps*, one for each turn, which
/// are states of their own. A step cannot be resumed, so a lap is reached by replaying it.
struct Lap {
  /// The state at rest that the step starts from.
  StateId origin = 0;
  /// How many laps, with this one, the answers lead through.
  std::uint32_t count = 0;
  std::vector<std::int64_t> answers;
};

/// The draw with the most answers, or the last of a long sequence.
struct WidestDraw {
  Site site;
  std::int64_t options = 0;
};

/// Goes along each edge from a state, by being the stepper's Chance, World and Observer.
class EdgeWalker : public ScenarioWorld, public Unobserved {
 public:
  using Bus = Interpreter<EdgeWalker&, EdgeWalker&, EdgeWalker&>;

  /// A draw with more than `most_options` answers throws `OverBudget`. `extra_looks`, if any, is
  /// shown each rest, and each stop at `max_time`.
  EdgeWalker(const Reduction& reduction, std::int64_t most_options, ExtraLooks* extra_looks);

  /// Goes along the next edge from `origin`, or from a lap of its step. Call `next` after each.
  void walk(const State& origin, const Lap* lap);
  /// Returns false after the last edge.
  bool next() { return answers_.next(); }

  // The edge that was walked.
  State& state() { return stepper_.state; }
  const Label& label() const { return label_; }
  double probability() const { return probability_; }
  Fixed added_to_tally(std::size_t index) const {
    return stepper_.state.slots[reduction_.tallies[index]] - tallies_before_[index];
  }
  Liveness::Mask assigned() const { return assigned_; }
  /// If the edge leads to a lap: the timeline's step that repeats. Otherwise `kNone`.
  std::int32_t lap_step() const { return lap_step_; }
  /// `origin` is left 0.
  Lap lap() const;

  WidestDraw widest_draw() const { return widest_; }
  Site last_draw() const { return last_draw_; }

  bool chance(Fixed p, Site site);
  std::size_t pick(std::span<const Fixed> sums, Site site);
  std::int64_t range(std::int64_t n, Site site);

  /// While it pools, every `chance` succeeds, and this makes up for that.
  std::optional<std::size_t> pick_pooled(Site site);

  Group candidates(Group group);
  void judged(const State& state, RoadId road, Verdict verdict, Fixed weight);
  bool start(Bus& bus);
  Fixed next_stop(const Program& program, const State& state, Fixed most);
  bool stop(Bus& bus, Fixed seconds);
  Reaction react(Bus& bus);

  void entered_phase(const State& state) {
    label_.mover = state.machine;
    label_.entered = state.phase;
  }
  void began_loop(const State& /*state*/) { is_complete_ = true; }
  void began_transition(const State& state) {
    is_complete_ |= !state.layers.empty() && state.left > 0;
  }
  void finished_loop(const State& state);
  void time_passed(const State& state, Fixed seconds);
  void took(const State& state, RoadId road) {
    label_.mover = state.machine;
    label_.roads[label_.roads[0] == kNone ? 0 : 1] = road;
  }
  void wrote(const State& state, VarId variable, Fixed before, const Effect* cause);

 private:
  class Host;

  template <class Odds>
  std::int64_t draw(std::int64_t options, Site site, Odds odds);
  void begin_edge();
  void go_on_while_certain();
  /// Returns whether the step goes on.
  bool pass_lap(std::int32_t step);

  const Reduction& reduction_;
  std::int64_t most_options_;
  ExtraLooks* extra_looks_;
  Stepper<EdgeWalker&, EdgeWalker&, EdgeWalker&> stepper_;
  AnswerSequences answers_;

  const Lap* lap_ = nullptr;
  std::size_t draws_ = 0;
  std::uint32_t laps_ = 0;
  std::int32_t lap_step_ = kNone;
  /// The step at hand is only tried, and is taken back if it draws.
  bool trying_ = false;
  bool drew_in_trial_ = false;
  State before_trial_;
  Label label_before_trial_;

  /// Set while the roads of a priority that pools its chances are looked at.
  std::optional<std::vector<ChancyRoad>> pool_;
  Fixed pooled_chance_ = kOne;
  /// Each way out of a state asks for the same odds again.
  std::vector<ChancyRoad> last_pool_;
  std::vector<double> last_odds_;

  Label label_;
  double probability_ = 1;
  std::vector<Fixed> tallies_before_;
  Liveness::Mask assigned_ = 0;
  /// A label could not hold what comes next.
  bool is_complete_ = false;
  WidestDraw widest_;
  Site last_draw_;
};

}  // namespace animbus::exact
