#pragma once

#include "analysis/slices.h"
#include "engine/state.h"

namespace animbus::exact {

/// Where a machine that bears on no other can still matter, by making the others look. The
/// programs that it is shown are not plain.
struct ExtraLooks {
  explicit ExtraLooks(MachineId machines)
      : ending_at_max_time(machines), moving_at_max_time(machines), moving_in_fade(machines) {}

  /// Those whose loop or transition can end then. No other machine looks unless one does.
  Machines ending_at_max_time;
  /// Those that would take a road, or fault, if they were made to look then.
  Machines moving_at_max_time;
  /// The same for any stop after the first instant of a fade, in which no road is tried.
  Machines moving_in_fade;

  /// Before any turn.
  void note_max_time(const Program& program, const State& state);
  void note_rest(const Program& program, const State& state);
};

}  // namespace animbus::exact
