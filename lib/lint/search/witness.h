#pragma once

#include <string>
#include <vector>

#include "lint/search/script.h"

namespace animbus {

/// A run of the stepper with plain values, which shows that something can happen.
struct Witness {
  struct Event {
    enum class Kind : std::uint8_t {
      input,     ///< The world gives the variable `id` a new `value`.
      write,     ///< An effect does.
      road,      ///< The bus takes the road `id`.
      ignition,  ///< A stage starts in the phase `id`.
      loop,      ///< The phase `id` finishes a loop.
      join,      ///< An actor of the type `id` is queued.
      leave,     ///< The actor at index `id` is.
      draw,      ///< Chance decides something.
    };

    Kind kind = Kind::draw;
    std::int32_t id = kNone;
    Fixed value = 0;
    /// For an actor variable: whose, counted from 0.
    std::int32_t actor = kNone;
    /// Of the effect.
    Span span;
    /// Chance has decided something in this list of effects.
    bool by_chance = false;
    /// The leg of the route that it is part of.
    std::size_t leg = 0;
    Fixed time = 0;
  };

  /// Whether the run came to where the search said. If not, there is no witness.
  bool holds = false;
  /// With `Afterwards::spin`: no time passed in as many moves as make a spin.
  bool spins = false;
  Start start;
  /// The scenario whose overrides or cast changes it took, if any.
  std::string scenario;
  std::vector<Event> events;
  State end;
  /// The condition of `always` that it ends on, if any.
  ExprId broken = kNone;
};

/// `spin` goes on after the script, with the inputs left alone and chance left to itself.
enum class Afterwards : std::uint8_t { nothing, spin };

Witness replay_script(const Program& program, const Script& script, Afterwards afterwards);

}  // namespace animbus
