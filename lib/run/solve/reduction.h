#pragma once

#include <optional>
#include <vector>

#include "analysis/liveness.h"
#include "analysis/packing.h"
#include "run/solve/probe.h"

namespace animbus::exact {

/// A program with only the limits that its scenario sets, and none of the guards of `sim`.
Program without_guards(Program program);

/// What a chain is asked to keep.
struct Keeping {
  /// Variables to keep for their final values, though no decision may need them.
  std::vector<VarId> wanted;
  /// Those too are forgotten where they are not read, which loses them if a run ends there.
  bool forgets_wanted = false;
  /// Nothing is kept merely because it might pass 10^12.
  bool ignores_overflow = false;
  /// Its variables are those `wanted`.
  std::optional<Probe> probe;
};

/// What is kept of a program and its states. It points into itself, so it stays where it is.
class Reduction {
 public:
  /// Unless `limits_decide`, the loops and the time that `program.limits` bound are no part of a
  /// state.
  Reduction(Program whole, const Keeping& keeping, bool limits_decide);
  Reduction(const Reduction&) = delete;
  Reduction& operator=(const Reduction&) = delete;

  /// Without the effects that change nothing that is kept.
  Program program;
  Relevance core;
  /// The reported variables that nothing changes after the start.
  std::vector<VarId> constant;
  /// Those that are part of a state, though perhaps cut off or forgotten in places.
  std::vector<VarId> tracked;
  /// Those that are only ever added to, or only taken from, and never clamped. The mean of such a
  /// tally follows from what each step adds, so it need not be in a state.
  std::vector<VarId> tallies;
  /// By the first candidate of a priority: so many of its roads have a `chance` that the pick among
  /// them is one draw.
  std::vector<bool> pools_chances;
  std::optional<Probe> probe;

  bool follows_condition() const { return probe && probe->kind == Probe::Kind::condition; }
  const Liveness& liveness() const { return *liveness_; }
  const StatePacker& packer() const { return *packer_; }

 private:
  std::optional<Liveness> liveness_;
  std::optional<StatePacker> packer_;
};

}  // namespace animbus::exact
