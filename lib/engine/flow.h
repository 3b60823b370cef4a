#pragma once

#include <array>
#include <cstdint>

#include "engine/code.h"

// The order of events in a run, as ops. Only flow_compiler.cpp knows which hook or list of roads
// comes when; the stepper and the analyses follow the ops.

namespace animbus {

/// An index into `Program::flow`.
using FlowId = std::int32_t;

/// Whose effects run, for those who tell of them.
enum class Hook : std::uint8_t {
  cell_enter,
  cell_exit,
  cell_loop,
  cell_update,
  phase_enter,
  phase_exit,
  phase_loop,
  phase_update,
  first_frame,
  road,
  set,
  each_loop,
  timeline,
  watch,
};

/// When roads are looked at. On `entry` no exit time is due.
enum class Moment : std::uint8_t { entry, stop, loop_end };

/// Ops that all `run`: before a road to a phase, and before one to a cell.
using Leaving = std::array<Range, 2>;

/// A *turn* begins at one of the entry points of a cell, a phase or a road. It runs ops in order,
/// in no time, until one of them rests or ends the run.
struct FlowOp {
  enum class Code : std::uint8_t {
    enter_cell,        ///< Moves to the cell `id`, and clears the counts of loops.
    enter_phase,       ///< Moves to the phase `id`, and clears its count of loops.
    run,               ///< The instructions `range`.
    require,           ///< Ends in a fault unless the test `id` holds.
    choose,            ///< Among the groups `range`. With a road: its `Leaving`, then `departure`.
    count_loop,        ///< A loop has finished.
    let_world_act,     ///< Where a scenario's `each_loop` runs.
    change_cast,       ///< Empties the queues.
    require_fit,       ///< If this turn has made the cast unfit: a `choose`, and else it strands.
    unless_held,       ///< Skips the next op in the first frame of a fade.
    if_fading,         ///< In a fade: tries what may cut it, in place of all up to the last op.
    ignite,            ///< Goes on at the `entry` of one of the cell's ignitions.
    begin_loop,        ///< Rests. At the `entry`, the loop begins at the offset.
    begin_transition,  ///< Rests on the road `id`.
    rest,              ///< The loop goes on.
    end,               ///< `id` is the `Ending`.
  };

  Code code = Code::rest;
  Hook hook = Hook::road;
  Moment moment = Moment::entry;
  /// Of a `choose`: its `Program::timetables`, if a road has an exit part.
  std::int32_t id = kNone;
  Range range;
  /// An index into the program's `leavings` for what may take a road, `effect_lists` for a `run`,
  /// and `requirements` for a `require`. A large scene has a million ops, so they are kept small.
  std::int32_t detail = kNone;

  bool is_last() const { return code >= Code::ignite; }
};

}  // namespace animbus
