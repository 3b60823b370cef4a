#pragma once

#include <optional>
#include <vector>

#include "engine/state.h"
#include "run/tape/tape.h"

namespace animbus::tape {

/// The runs of one program as a tape. A play makes several, each from a *row* of words, in which it
/// leaves the results.
///
/// A tape makes only those runs that are sure to meet no fault, and to stay within the limit on
/// work. It gives up on any other, so the rules for those are the stepper's alone.
struct TapedRun {
  /// Later than any time, and more than any number.
  static constexpr Fixed kFar = 4 * kMaxFixed;
  /// It gives up on a run that gets there, so that a play's seconds fit a word.
  static constexpr Fixed kHorizon = kMaxFixed / 16;
  static constexpr std::int32_t kMostRows = 64;
  /// The first phases have a bit in `kPhasesReached`, which is cheaper than their count in
  /// `reached`.
  static constexpr PhaseId kPhaseBits = 31;

  /// After these come `variables`, `promises` and the measures.
  enum Column {
    kDrawsLow,
    kDrawsHigh,
    kEnding,
    kCell,
    kPhase,
    kSeconds,
    kLoops,
    kPhasesReached,
    kFirstVariable
  };
  /// As in a `Reading`, with `kFar` for what it lacks. A condition and a number have as many.
  enum ConditionColumn { kFirst, kSecondsHeld };
  enum NumberColumn { kLast, kLowest, kHighest, kMeasureColumns };

  Tape tape;
  /// With the scenario's `set`.
  State start;

  /// Those of the reported ones that can change.
  std::vector<VarId> variables;
  /// Those that a run can break. Each has 0 unless it has.
  std::vector<std::int32_t> promises;

  Word rows = kNone;
  std::int32_t row_size = 0;
  std::int32_t row_count = 0;
  /// Where among the rows a play begins, and where it is to end. It moves the first along, and
  /// stops early at a run that it gives up.
  Word next_row = kNone;
  Word end_row = kNone;

  /// Arrays by phase, and by road, that every run adds to, even one that is given up.
  Word loops = kNone;
  Word entries = kNone;
  Word reached = kNone;
  Word seconds = kNone;
  Word roads = kNone;
};

/// Nothing if it would have more ops, or would give up on every run.
std::optional<TapedRun> lower(const Program& program, std::size_t most_ops);

}  // namespace animbus::tape
