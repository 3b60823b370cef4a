#pragma once

#include <optional>
#include <vector>

#include "engine/state.h"
#include "run/tape/tape.h"

namespace animbus::tape {

/// A run of one program as a tape, and the words in which its results are found.
///
/// A tape makes only those runs that are sure to meet no fault, and no limit but on loops and time.
/// It gives up on any other, so the rules for those are the stepper's alone.
struct TapedRun {
  enum Answer : std::int32_t { kEnded, kGivenUp };

  /// Later than any time, and more than any number.
  static constexpr Fixed kFar = 4 * kMaxFixed;
  /// It gives up on a run that gets there.
  static constexpr Fixed kHorizon = kMaxFixed / 4;

  /// As a `Reading`, with `kFar` for what it lacks. A condition has `first` and `seconds`, and a
  /// number the others.
  struct Measure {
    Word first = kNone;
    Word seconds = kNone;
    Word last = kNone;
    Word lowest = kNone;
    Word highest = kNone;
  };

  Tape tape;
  /// With the scenario's `set`.
  State start;

  /// The caller raises it before each run.
  Word stamp = kNone;

  Word ending = kNone;
  Word cell = kNone;
  Word phase = kNone;
  Word time = kNone;
  Word total_loops = kNone;
  /// Those of the reported ones that can change.
  std::vector<std::pair<VarId, Word>> variables;
  /// Of each promise that a run can break: whether this one has.
  std::vector<std::pair<std::int32_t, Word>> broken_flags;
  std::vector<Measure> measures;

  /// Arrays by phase, and by road, that every play adds to.
  Word loops = kNone;
  Word entries = kNone;
  Word reached = kNone;
  Word seconds = kNone;
  Word roads = kNone;
};

/// Nothing if it would be too large, or would give up on every run.
std::optional<TapedRun> lower(const Program& program);

}  // namespace animbus::tape
