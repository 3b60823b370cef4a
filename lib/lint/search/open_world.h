#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "analysis/budget.h"
#include "analysis/events.h"
#include "analysis/relevance.h"
#include "engine/scenario_world.h"
#include "lint/search/any_timing.h"
#include "lint/search/choices.h"
#include "lint/search/comparisons.h"
#include "lint/search/open_inputs.h"
#include "lint/search/sightings.h"

namespace animbus {

/// What one replay has come across.
struct Happenings {
  /// It followed a guess that was wrong, or a way that another replay covers, and shows nothing.
  bool void_guess = false;
  bool finished_loop = false;
  /// Chance has decided something.
  bool drew = false;
  Events events = 0;
  /// It stopped inside a loop at a moment that was picked, because `time` matters.
  bool picked_moment = false;
  /// The raised trigger has been cleared.
  bool lowered = false;
  /// The road that cleared it, if one did.
  RoadId fired = kNone;
  /// What it tried only some values of: a variable, or with `kNone` a random number.
  std::optional<VarId> sampled;
  /// Those of the machine in focus.
  std::vector<RoadId> roads;
  /// As bits: the machines that took a road; and `AnyTiming`'s clocks that brought the stop.
  std::uint32_t movers = 0;
  std::uint32_t stoppers = 0;
  /// What `AnyTiming` has asked about the clocks, each followed by its answer.
  std::vector<std::int32_t> readings;
};

/// Whether more than `time` and a promise's clock can tell one moment of a loop from another.
bool has_other_clocks(const Program& program, const Relevance& relevance);

/// The stepper's three policies for a search: every input may take any value, and every draw may
/// go any way. An input stays a range of values that a test divides only if it has to, and each
/// open question goes to `choices`. The program's scenario may change the cast.
class OpenWorld : public ScenarioWorld, public Unobserved {
 public:
  OpenWorld(const Program& program, const Usage& usage, const Relevance& relevance,
            Sightings& sightings, Budget& budget, Timing timing);
  OpenWorld(const OpenWorld&) = delete;
  OpenWorld& operator=(const OpenWorld&) = delete;

  /// Before each replay. `state` is the stepper's.
  void begin_replay(State& state);
  /// After it: adds to `happened` how the run has ended.
  void end_replay();
  /// Before the replays of each state.
  void begin_state() { ++epoch_; }
  /// After the last step of a `script`.
  void end_script();
  /// How many of the bus's inputs a decision depends on.
  std::size_t input_count() const { return std::count(is_open_.begin(), is_open_.end(), 1); }

  Choices choices;
  OpenInputs inputs;
  Happenings happened;
  /// Unless moments are sampled.
  std::optional<AnyTiming> any_timing;
  CellId ticket = kNone;
  /// The world writes nothing.
  bool frozen = false;
  /// A trigger that the world keeps set.
  VarId raised = kNone;
  /// The world will not write all inputs anew when time next passes.
  bool holding = false;
  /// An answer that has been tried in any state is no longer promising, but for a road not yet
  /// taken. Otherwise each state is judged by itself.
  bool skimming = false;
  /// Whether to skip reads that cannot change a verdict.
  bool skips_reads = true;
  /// What the states of the search forget.
  const Liveness* liveness = nullptr;
  /// If set, all choices are written down here.
  Script* script = nullptr;

  // Chance.
  bool chance(Fixed p, Site site);
  std::size_t pick(std::span<const Fixed> sums, Site site);
  std::int64_t range(std::int64_t n, Site site);

  // World.
  template <class Bus>
  bool start(Bus& bus) {
    take_turn(true);
    return ScenarioWorld::start(bus);
  }
  Fixed next_stop(const Program& program, const State& state, Fixed most);
  Seconds seconds_for(MachineId machine, Fixed seconds) {
    return any_timing ? any_timing->seconds_for(machine) : Seconds{seconds, seconds};
  }
  Fixed offset(const State& state, RoadId road, Fixed part) {
    return any_timing ? any_timing->offset(state, road, part) : part;
  }
  template <class Bus>
  bool stop(Bus& bus, Fixed seconds) {
    take_turn(is_read_before_next_turn(bus.state));
    return ScenarioWorld::stop(bus, seconds);
  }
  template <class Bus>
  bool each_loop(Bus& bus) {
    take_turn(true);
    return ScenarioWorld::each_loop(bus);
  }
  bool test(State& state, VarId variable, Interval within, ExprId expr);
  Fixed read(State& state, VarId variable, ExprId expr);
  bool writes_itself(State& state, const Instruction& write, Fixed operand);
  Group candidates(Group group);
  static constexpr bool kGuessesCandidates = true;

  // Observer.
  void entered_cell(const State& state) { sight(state, &Reach::cells, state.cell); }
  void entered_phase(const State& state) { sight(state, &Reach::phases, state.phase); }
  void began_loop(const State& state) {
    if (any_timing) any_timing->began_loop(state);
  }
  void began_transition(const State& state) {
    if (any_timing) any_timing->began_transition(state);
  }
  void finished_loop(const State& state) {
    happened.finished_loop |= state.machine == usage_.focus;
  }
  void judged(const State& state, RoadId road, Verdict verdict, Fixed number);
  void took(const State& state, RoadId road);
  void wrote(const State& state, VarId variable, Fixed before, const Effect* cause);
  void emptied_queues(const State& state, Fixed integrity_before);

 private:
  /// How many tests of a condition are looked at ahead of the stepper.
  static constexpr int kLookAhead = 12;

  /// What is assumed of the roads of the priority at hand.
  enum class Guess : std::uint8_t { nothing, all_closed, this_one };

  /// What the outcomes of a test, outside and inside its bounds, mean for a road.
  struct Bearing {
    RoadId road = kNone;
    /// `kHolds` for a read that is no test of a road.
    TestId test = kHolds;
    /// Nothing else reads the variable until the world has written it again.
    bool reads_alone = false;
    std::array<bool, 2> closes{};
    std::array<bool, 2> opens{};
  };

  void sight(const State& state, std::vector<bool> Reach::*list, std::int32_t id) {
    sightings_.mark(list, id, state.machine == usage_.focus);
  }
  void find_bearings();
  bool is_stop_seen(const State& state) const;
  std::vector<Fixed> telling_moments(const State& state, Fixed most) const;
  Prospect promise_of(std::size_t mark, RoadId road);
  Prospect promise_of_guess(std::int32_t candidate);
  std::optional<bool> foregone_answer(TestId at, int& steps_left) const;
  std::int32_t choose_freely(Matter matter, std::size_t options);
  /// Of `count` values in order, of which a search goes through the `usual` ones.
  std::int32_t choose_amount(ExprId expr, std::size_t count,
                             const std::function<bool(std::int32_t)>& is_usual);
  void note_write_to_integrity(const Instruction& write, Fixed operand);
  std::int32_t choose_at(ExprId expr, std::size_t options);
  bool is_plain_test(const Test& test) const {
    return test.variable != kNone && !(any_timing && any_timing->keeps(test.variable));
  }
  bool is_bound_to_fail(const State& state, TestId at, int& steps_left) const;
  bool split_input(State& state, VarId variable, Interval within, ExprId expr);
  bool split_for_comparison(State& state, VarId variable, ExprId read);
  void shift_input(VarId variable, Fixed amount);
  bool is_read_before_next_turn(const State& state) const;
  void take_turn(bool actors_too);
  void write_actor_inputs();
  Fixed pick_moment(const State& state, Fixed most);
  std::int64_t noted(Site site, std::int64_t answer);

  const Program& program_;
  const Usage& usage_;
  const Relevance& relevance_;
  Sightings& sightings_;
  Budget& budget_;
  /// By variable: an input that a decision depends on.
  std::vector<char> is_open_;
  /// Reads of an actor's variable do not come through the world, so those inputs get their values
  /// in advance.
  struct ActorInput {
    std::int32_t index = 0;
    std::vector<Fixed> values;
    bool stand_for_all = false;
  };
  std::vector<ActorInput> actor_inputs_;
  /// From this `time` on, the moment of a stop decides nothing.
  Fixed time_cutoff_ = 0;
  std::vector<Bearing> bearings_;
  Comparisons comparisons_;
  /// The scene's one promise, if it has any.
  const Promise* promise_ = nullptr;
  bool scenario_leaves_;

  State* state_ = nullptr;
  Guess guess_ = Guess::nothing;
  /// The candidates that `guess_` is still about.
  std::int32_t guessed_ = 0;
  /// The road at hand could have been closed by an input that nothing else reads. Closing it in
  /// another way would show nothing new.
  bool closes_in_vain_ = false;
  Fixed integrity_gain_ = 0;
  /// What `integrity` would be, had the world last set it as high as it goes.
  Fixed full_integrity_ = 0;
  std::size_t last_turn_ = 0;
  /// For each answer to each question, the last state in which it was listed.
  std::vector<std::uint32_t> marks_;
  std::uint32_t epoch_ = 0;
};

}  // namespace animbus
