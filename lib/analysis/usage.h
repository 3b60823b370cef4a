#pragma once

#include <vector>

#include "model/walk.h"

// Who writes and reads the variables of a scene.

namespace animbus {

struct VariableRole {
  /// The world may write it.
  bool input = false;
  /// An effect of the scene writes it.
  bool written = false;
  const Effect* first_write = nullptr;
  /// An expression of the scene names it.
  bool read = false;
  /// In how many places.
  std::int32_t reads = 0;
  /// Some expression does more with it than compare it with a number.
  bool read_exactly = false;
  /// Whoever writes it, it only ever holds whole numbers, or is a boolean.
  bool whole = false;
  /// The numbers that it is compared with, in order, each once.
  std::vector<Fixed> thresholds;
};

struct CastChanges {
  bool joins = false;
  bool leaves = false;

  bool any() const { return joins || leaves; }
};

struct Usage {
  explicit Usage(const Scene& scene);

  /// An input that may change during a run, which `rc_active` does not.
  bool is_free(VarId id) const { return variables[id].input && id != kRcActive; }
  bool cast_changes() const { return by_scene.any() || by_scenarios.any(); }

  std::vector<VariableRole> variables;
  CastChanges by_scene;
  CastChanges by_scenarios;
};

/// Whether a scenario has a `join` or a `leave`.
CastChanges cast_changes_of(const Scenario& scenario);

}  // namespace animbus
