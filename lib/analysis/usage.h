#pragma once

#include <optional>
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
  /// A machine other than `Usage::focus` changes it.
  bool foreign = false;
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
  /// Likewise, the values for which a comparison may answer otherwise than for the one before.
  std::vector<Fixed> cuts;
  /// Likewise, the thresholds, 0 and the numbers in what it is set to: where it may come to rest.
  std::vector<Fixed> stops;

  /// It may change between two turns of the machine in focus.
  bool changes_outside() const { return input || foreign; }
};

struct CastChanges {
  bool joins = false;
  bool leaves = false;

  bool any() const { return joins || leaves; }
};

struct Usage {
  explicit Usage(const Scene& scene, MachineId machine = kBus);

  /// An input that may change during a run, which `rc_active` does not.
  bool is_free(VarId id) const { return variables[id].input && id != kRcActive; }
  bool cast_changes() const { return by_scene.any() || by_scenarios.any(); }

  /// Its value, if it is made of numbers and of variables that nothing writes.
  std::optional<Fixed> constant(ExprId expr) const { return constants_[expr]; }

  /// The machine that questions are about.
  MachineId focus;
  std::vector<VariableRole> variables;
  /// Whether another machine's effects can end the run, and whether another can change a cast
  /// that matters to this one.
  bool others_can_end = false;
  bool others_recast = false;
  CastChanges by_scene;
  CastChanges by_scenarios;

 private:
  void note_other_machines(const Scene& scene);
  void find_constants(const Scene& scene);

  std::vector<std::optional<Fixed>> constants_;
};

/// The cells at which the machine in focus may start.
std::vector<CellId> first_cells(const Scene& scene, const Usage& usage);

/// Where `x OP bound` changes its answer as `x` rises: one value, or two.
std::vector<Fixed> cuts_of(Op comparison, Fixed bound);
inline constexpr std::int32_t kUnrelated = 4;
/// By variable: 0 if the conditions name it, 1 if it bears on a write to one that they do, and so
/// on, up to `kUnrelated`.
std::vector<std::int32_t> steps_from(const Scene& scene, const Conditions& conditions);
/// Whether an expression gives whole numbers only.
bool is_always_whole(const Scene& scene, const Usage& usage, ExprId expr);

/// Visits what a scenario writes while a run goes on: the targets of its effects and moves.
void for_each_variable_driven(const Scene& scene, const Scenario& scenario,
                              const std::function<void(VarId)>& visit);
/// Whether a scenario has a `join` or a `leave`.
CastChanges cast_changes_of(const Scenario& scenario);

}  // namespace animbus
