#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/uses.h"

// When the value of a counter stops mattering. A *counter* only rises or only falls, but for being
// set anew.

namespace animbus {

/// Values of a counter from `edge` on decide alike if they are a `period` apart.
struct Fold {
  /// In the direction in which it moves, so a falling counter's has its sign turned.
  Fixed edge = kNever;
  Fixed period = 1;
  bool falls = false;

  bool covers(Fixed value) const { return (falls ? -value : value) >= edge; }
  /// The first value that decides alike.
  Fixed apply(Fixed value) const {
    if (!covers(value)) return value;
    const Fixed first = edge + (period == 1 ? 0 : ((falls ? -value : value) - edge) % period);
    return falls ? -first : first;
  }
  /// Covers all that a value stands for after `apply`.
  Interval undo(Fixed value) const {
    return hull(point(value), point(!covers(value) ? value : falls ? -kMaxFixed : kMaxFixed));
  }
  /// All values from here up decide alike; `kNever` if there is no such value.
  Fixed cutoff() const { return falls || period != 1 ? kNever : edge; }
};

/// The least whole number from which all greater values lie on one side of `within`.
inline Fixed settles_at(Interval within) {
  return -floor_whole(-(within.high < Interval::kBeyond ? within.high + 1 : within.low));
}

/// The same for a read within an expression, of a variable with these `writes`, or nothing. For one
/// that falls, the sign is turned.
std::optional<Fixed> settles_at(const Program& program, const Bounds& bounds, const Read& read,
                                const Writes& writes);

/// Is told every read that matters, and then knows which values of each variable differ.
class Counters {
 public:
  Counters(const Program& program, const Bounds& bounds, const std::vector<Writes>& writes);

  void note(const Read& read);
  /// All its values differ, whatever is read.
  void keep_exact(VarId variable) { reads_[variable].is_exact = true; }

  Fold fold_of(VarId variable) const;
  /// For a variable that is only set and only compared: the values, rising, at which an answer
  /// changes.
  std::optional<std::vector<Fixed>> steps_of(VarId variable) const;

  /// By the node of a counter within an expression, if it `settles_at` some value.
  std::map<ExprId, Fixed> settled_reads;

 private:
  struct Reads {
    bool is_exact = false;
    bool in_expressions = false;
    Fixed edge = -kMaxFixed;
    Fixed period = 1;
    std::vector<Fixed> changes;
  };

  bool note_remainder(const Read& read);

  const Program& program_;
  const Bounds& bounds_;
  const std::vector<Writes>& writes_;
  std::vector<Reads> reads_;
};

}  // namespace animbus
