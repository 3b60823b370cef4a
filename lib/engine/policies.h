#pragma once

#include <cstdint>
#include <optional>

#include "engine/timing.h"

// A stepper has three policies. Each may be a value or a reference, and one object may be all
// three.
//
// A *Chance* answers draws. It is asked only where there is a real choice:
//
//     bool chance(Fixed p, Site);                             // 0 < p < 1
//     std::size_t pick(std::span<const Fixed> sums, Site);    // two or more rising running sums
//     std::int64_t range(std::int64_t n, Site);               // one of 0..n-1; n > 1
//
// One that counts the ways may also take all the chances of one priority as a single draw. It lets
// them succeed, and then gives the index of the road among those open, or their number for none:
//
//     std::optional<std::size_t> pick_pooled(Site);           // empty if it has pooled nothing
//
// A *World* is what lies outside the bus: derive from `StillWorld`. An *Observer* only listens:
// derive from `Unobserved`. Both replace the members that they need; nothing is virtual.

namespace animbus {

/// Where in the scene a draw is made.
struct Site {
  enum class Kind : std::uint8_t {
    ticket,
    ignition,    ///< `id` is the stage.
    road,        ///< `id` is the first road of the priority.
    expression,  ///< `id` is the `chance`, `randint` or `uniform`.
  };

  Kind kind = Kind::ticket;
  std::int32_t id = kNone;

  bool operator==(const Site&) const = default;
};

/// A world in which nothing happens. `Bus` is the stepper's `Interpreter`, through which a world
/// writes variables and runs effects; false means that the run has ended.
struct StillWorld {
  /// Before the ticket is picked.
  template <class Bus>
  bool start(Bus& /*bus*/) {
    return true;
  }

  /// The seconds until the next stop: at most `most`, which is above 0. A world that keeps no clock
  /// may answer 0 for a stop at some time before that.
  Fixed next_stop(const Program& /*program*/, const State& /*state*/, Fixed most) { return most; }

  /// How many of those seconds pass for one machine. A world that keeps no clock may let each have
  /// its own: none, or all that there are until its `time_to_stop`.
  Seconds seconds_for(MachineId /*machine*/, Fixed seconds) { return {seconds, seconds}; }
  /// Such a world cannot trust an offset that is worked out from a clock, and may give another.
  Fixed offset(const State& /*state*/, RoadId /*road*/, Fixed part) { return part; }
  /// At a stop, once the time has moved on by `seconds`.
  template <class Bus>
  bool stop(Bus& /*bus*/, Fixed /*seconds*/) {
    return true;
  }

  /// When no machine is due, if the timeline reacts.
  template <class Bus>
  Reaction react(Bus& /*bus*/) {
    return Reaction::none;
  }

  template <class Bus>
  bool each_loop(Bus& /*bus*/) {
    return true;
  }

  // Expressions and effects read a variable through these two alone, so a world can leave an
  // input undecided until it matters. `expr` is the place of the read, or `kNone`.
  bool test(State& state, VarId variable, Interval within, ExprId /*expr*/) {
    return within.contains(state.slots[variable]);
  }
  Fixed read(State& state, VarId variable, ExprId /*expr*/) { return state.slots[variable]; }

  /// Lets a world carry out a write to an input that it has left undecided, by returning true.
  bool writes_itself(State& /*state*/, const Instruction& /*write*/, Fixed /*operand*/) {
    return false;
  }

  /// The candidates to go through. A search may guess one, and drop the step if it is closed.
  Group candidates(Group group) { return group; }
  /// If not, it is told of each pick, but a stop may leave out roads that are not due.
  static constexpr bool kGuessesCandidates = false;
};

enum class Verdict : std::uint8_t {
  open,
  not_due,
  already_there,
  cast_does_not_fit,
  condition_false,
  no_weight,
  chance_failed,
};

/// The machine that acts is the one at hand in the state; for `time_passed` that is the bus.
struct Unobserved {
  /// Before its `on_enter`; so is `entered_phase`.
  void entered_cell(const State& /*state*/) {}
  void entered_phase(const State& /*state*/) {}
  void began_loop(const State& /*state*/) {}
  /// After it is counted, before any `on_loop`.
  void finished_loop(const State& /*state*/) {}
  /// Before the world's writes at that stop.
  void time_passed(const State& /*state*/, Fixed /*seconds*/) {}
  /// `number` is the weight of an open road, or the chance that failed.
  void judged(const State& /*state*/, RoadId /*road*/, Verdict /*verdict*/, Fixed /*number*/) {}
  /// A look in a fade has taken no road. `passed_over` are the ops that it would have gone on with.
  void stayed_in_fade(const State& /*state*/, std::span<const FlowOp> /*passed_over*/,
                      bool /*on_time*/) {}
  /// Before its triggers are cleared.
  void took(const State& /*state*/, RoadId /*road*/) {}
  void began_transition(const State& /*state*/) {}
  /// Whose writes follow.
  void running(const State& /*state*/, Hook /*hook*/) {}
  /// After every write to a variable but the counters and the clocks, even of the same value.
  /// `cause` is null for a write that is no effect.
  void wrote(const State& /*state*/, VarId /*variable*/, Fixed /*before*/,
             const Effect* /*cause*/) {}
  void wrote_actor(const State& /*state*/, std::int32_t /*actor*/, std::int32_t /*variable*/,
                   Fixed /*before*/, const Effect* /*cause*/) {}
  void queued_join(const State& /*state*/, Symbol /*type*/) {}
  void queued_leave(const State& /*state*/, std::int32_t /*actor*/) {}
  void emptied_queues(const State& /*state*/, Fixed /*integrity_before*/) {}
  /// Once the condition of a `wait_until` has been tested.
  void waited_until(const State& /*state*/, const Timeline::Step& /*step*/, bool /*holds*/) {}

  /// Whether to tell it, at each test, the value of each of `Program::measures`. That is empty if
  /// it would fault.
  static constexpr bool is_measuring() { return false; }
  void measured(const State& /*state*/, std::size_t /*measure*/, std::optional<Fixed> /*value*/) {}
};

}  // namespace animbus
