#pragma once

#include "analysis/slices.h"
#include "engine/state.h"

namespace animbus::exact {

/// At `max_time` a machine looks only if some loop or transition ends then. So a machine that
/// bears on no other can still decide whether the others look for a last time.
struct LastLooks {
  explicit LastLooks(MachineId machines) : ending(machines), finding(machines) {}

  /// Those whose loop or transition can end at `max_time`.
  Machines ending;
  /// Those that would take a road, or fault, if they were made to look then.
  Machines finding;

  /// For a state at `max_time`, before any turn. The program is not plain.
  void note(const Program& program, const State& state);
};

}  // namespace animbus::exact
