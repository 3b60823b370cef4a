#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/outcome.h"
#include "engine/program.h"
#include "model/place.h"

namespace animbus {

/// What a machine is doing between two steps.
enum class Rest : std::uint8_t { start, loop, transition, ended };

/// A phase's fading in. All is 0 or `kNone` once it is over.
struct Fade {
  RoadId road = kNone;
  /// Where the machine was when it last was in no fade, if the program keeps that.
  PhaseId source = kNone;
  /// No time has passed since it began.
  bool is_new = false;
  Fixed left = 0;
  /// What is left of its first `frame`.
  Fixed held = 0;
  /// Of a loop of the source; and all that it has played, or `kNone` if its clock is of no use.
  Fixed source_length = 0;
  Fixed source_played = kNone;

  bool operator==(const Fade&) const = default;
};

/// Where one machine is.
struct MachineState {
  Rest rest = Rest::start;
  CellId cell = kNone;
  PhaseId phase = kNone;
  /// Set in a transition only.
  RoadId road = kNone;
  /// The seconds that the loop or transition has yet to last.
  Fixed left = 0;

  // A plain program uses none of the rest.

  /// Of the whole loop, at its present speed.
  Fixed length = 0;
  /// From when a road is taken until the first loop of its target begins.
  Fixed offset = 0;
  Fade fade;
  /// It is to take a turn before time passes.
  bool is_due = false;
  /// Its loop has come to this moment by playing, at the present stop.
  bool is_on_time = false;
  /// Its speed is 0, so `left` stays as it is.
  bool stands = false;

  BusPlace place() const { return {cell, phase}; }
  bool needs_turn() const { return is_due || left == 0; }
  bool operator==(const MachineState&) const = default;
};

/// A machine other than the one at hand.
struct Parked {
  MachineState position;
  /// Beside `kOwnBuiltins`.
  std::array<Fixed, kOwnBuiltins.size()> own{};
};

/// All that a run has come to. A copy taken between two steps goes on exactly as the original.
///
/// Its own position and `kOwnBuiltins` are those of `machine`, which between steps is the bus.
struct State : MachineState {
  /// The words of one actor; its variables follow them.
  enum ActorWord { kActorType, kLeaving, kActorVariables };

  /// By `VarId`. Counts are in millionths, like every number.
  std::vector<Fixed> slots;
  /// `actor_words` for each actor aboard.
  std::vector<Fixed> actors;
  std::vector<Symbol> joiners;
  /// The memory of `Program::timeline`.
  std::vector<Fixed> timeline;
  std::int32_t actor_words = kActorVariables;

  MachineId machine = kBus;
  /// Beside `Scene::layers`. The bus is parked in the place of the layer whose turn it is.
  std::vector<Parked> layers;
  /// In a scene with layers: each trigger that a machine has used since the last rest, in order.
  std::vector<std::pair<VarId, MachineId>> used_triggers;

  // The meters that `Limits` guard.
  std::int64_t instant_moves = 0;
  /// Of a timeline that reacts, which may settle many times before the run comes to rest.
  std::int64_t instant_steps = 0;
  std::int64_t roads_since_loop = 0;
  /// A unit for each step and each road that it may look at, each step of the timeline and each
  /// actor gone through.
  std::int64_t work = 0;

  /// Meaningful once `ended`.
  Ending ending = Ending::depot;
  /// The expression that a fault arose in, if any.
  ExprId culprit = kNone;

  bool ended() const { return rest == Rest::ended; }
  Outcome outcome() const { return outcome_of(ending); }
  std::int32_t actor_count() const { return static_cast<std::int32_t>(slots[kActorCount] / kOne); }
  /// Counted from 0.
  Fixed* actor(std::int32_t index) { return actors.data() + std::ptrdiff_t{index} * actor_words; }
  const Fixed* actor(std::int32_t index) const {
    return actors.data() + std::ptrdiff_t{index} * actor_words;
  }

  MachineId machine_count() const { return static_cast<MachineId>(layers.size()) + 1; }
  const MachineState& position(MachineId of) const {
    return of == machine ? *this : layers[(of == kBus ? machine : of) - 1].position;
  }
  MachineState& position(MachineId of) {
    return const_cast<MachineState&>(std::as_const(*this).position(of));
  }
  /// That machine's value of one of `kOwnBuiltins`.
  const Fixed& own(MachineId of, VarId builtin) const {
    if (of == machine) return slots[builtin];
    const auto index = std::ranges::find(kOwnBuiltins, builtin) - kOwnBuiltins.begin();
    return layers[(of == kBus ? machine : of) - 1].own[index];
  }
  Fixed& own(MachineId of, VarId builtin) {
    return const_cast<Fixed&>(std::as_const(*this).own(of, builtin));
  }
  /// Makes another machine the one at hand. A run that has ended stays so.
  void switch_to(MachineId other);

  /// The machine whose turn is next, or `kNone` if time has to pass first.
  MachineId first_due() const;
  /// Whether the next step lets time pass.
  bool is_at_rest() const { return !needs_turn() && (layers.empty() || first_due() == kNone); }

  /// By the machine at hand.
  bool has_used(VarId trigger) const {
    return !used_triggers.empty() && contains(used_triggers, std::pair(trigger, machine));
  }
  void note_use(VarId trigger);
  void forget_uses(VarId trigger);

  /// Becomes `start` again, given the variables of the scene's own that may differ from it.
  void rewind_to(const State& start, const std::vector<VarId>& changed);

  /// The first ending counts. Returns false, which everywhere means "the run is over".
  bool end(Ending why, ExprId where = kNone) {
    if (!ended()) {
      rest = Rest::ended;
      ending = why;
      culprit = where;
    }
    return false;
  }
};

/// Has a machine at hand for as long as it lives.
class InTurn {
 public:
  InTurn(State& state, MachineId machine) : state_(state), before_(state.machine) {
    if (machine != before_) state.switch_to(machine);
  }
  InTurn(const InTurn&) = delete;
  InTurn& operator=(const InTurn&) = delete;
  ~InTurn() {
    if (state_.machine != before_) state_.switch_to(before_);
  }

 private:
  State& state_;
  MachineId before_;
};

/// A bus that is about to start.
State initial_state(const Program& program, const Cast& cast);
/// With the scenario's cast.
State initial_state(const Program& program);
Cast cast_of(const State& state);
bool cast_fits(const State& state, const Cell& cell);
/// Lets those noted leave and the joiners board. False if that ends the run.
bool empty_queues(const Program& program, State& state);

}  // namespace animbus
