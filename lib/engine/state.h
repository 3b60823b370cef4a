#pragma once

#include <cstdint>
#include <vector>

#include "engine/outcome.h"
#include "engine/program.h"

namespace animbus {

/// What a bus is doing between two steps.
enum class Rest : std::uint8_t { start, loop, transition, ended };

/// All that a run has come to. A copy taken between two steps goes on exactly as the original.
struct State {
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

  Rest rest = Rest::start;
  CellId cell = kNone;
  PhaseId phase = kNone;
  /// Set in a transition only.
  RoadId road = kNone;
  /// The seconds that the loop or transition has yet to last.
  Fixed left = 0;

  // The meters that `Limits` guard.
  std::int64_t instant_moves = 0;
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

/// A bus that is about to start.
State initial_state(const Program& program, const Cast& cast);
/// With the scenario's cast.
State initial_state(const Program& program);
Cast cast_of(const State& state);
bool cast_fits(const State& state, const Cell& cell);
/// Lets those noted leave and the joiners board. False if that ends the run.
bool empty_queues(const Program& program, State& state);

}  // namespace animbus
