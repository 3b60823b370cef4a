#pragma once

#include <memory>
#include <span>
#include <vector>

#include "analysis/slices.h"
#include "run/solve/attempt.h"

namespace animbus::exact {

/// Some machines of a study, the bus among them, and the chains that are made of those alone. It
/// points into itself, so it stays where it is. Every id that it takes or gives is the whole's.
class Part {
 public:
  Part(const Study& whole, const Machines& kept, Allowance budget);
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;

  /// Solves its smallest chain, unless it has done so. Throws `TooLargeToSolve`.
  void find_figures();

  // What that chain has shown.

  const AttemptReport& report() const { return report_; }
  /// With the ids of its own scene, which for the bus are the whole's.
  const Result& result() const { return result_; }
  bool can_fault_in(MachineId machine) const;
  bool can_end_a_loop_at_max_time(MachineId machine) const;
  bool would_move_at_max_time(MachineId machine) const;
  bool would_move_in_a_fade(MachineId machine) const;
  /// The targets of the effects that it takes never to pass 10^12.
  const std::vector<ExprId>& ignored_risks() const { return ignored_risks_; }
  /// Copies those of its machines' phases and roads.
  void copy_figures_to(Result& whole) const;

  // What takes larger chains. `main` is the most that a smallest chain of the study has taken.

  /// Fills in those that fit.
  void find_means(const std::vector<VarId>& variables, const AttemptReport& main, Result& whole);
  void follow_promises(std::span<const std::size_t> promises, const AttemptReport& main,
                       Result& whole);
  /// For a study whose scene has that probe. Returns false if its chain does not fit.
  bool follow_probe(const Probe& probe, const AttemptReport& main, MeasureFigures& figures);
  void ignore_overflow() { attempt_.keeping.ignores_overflow = true; }

 private:
  MachineId own_id(MachineId machine) const { return slice_ ? slice_->machines[machine] : machine; }

  /// Null if it has every machine.
  std::shared_ptr<const Slice> slice_;
  Result result_;
  Program program_;
  Attempt attempt_;
  AttemptReport report_;
  ExtraLooks extra_looks_;
  std::vector<ExprId> ignored_risks_;
};

}  // namespace animbus::exact
