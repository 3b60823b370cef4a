#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "analysis/bounds.h"

// What a program reads and writes. The actors' variables are numbered after the bus's.

namespace animbus {

/// One place where a variable is read.
struct Read {
  VarId variable = kNone;
  /// Set if it is only asked whether the value lies here.
  std::optional<Interval> within;
  /// Otherwise: the nodes from the top of the expression down to the variable.
  std::span<const ExprId> path;
  /// At or past either end of this, the values of the whole expression have one effect.
  Interval felt;
};

/// Tells of each read in the parts of a program that it is sent through. A test is gone through
/// once.
class ReadWalker {
 public:
  ReadWalker(const Program& program, std::function<void(const Read&)> visit);

  /// All that decides a road, an ignition or a wait, or that ends a run with no effect's help.
  void through_decisions();
  /// Not the old value that a `+=` builds on.
  void through(const Instruction& instruction);
  void through(ExprId expr, Interval felt = {});

 private:
  void through_timing();
  void through_tests(TestId first);

  const Program& program_;
  std::function<void(const Read&)> visit_;
  std::vector<bool> seen_tests_;
  std::vector<ExprId> path_;
};

/// How one variable changes once a run has started.
struct Writes {
  /// By index into `Program::instructions`, and in `Timeline::moves`.
  std::vector<std::int32_t> instructions;
  std::vector<const Move*> moves;
  bool may_fault = false;
  /// Something gives it a value that owes nothing to its old one.
  bool is_set = false;
  /// It is multiplied, or eased to a value: all that it holds may matter, unread as it may be.
  bool is_scaled = false;
  /// Covers each amount that is added to it, and 0.
  Interval steps = {0, 0};
  /// The greatest size of a value that it starts at or is set to.
  Fixed farthest_setting = 0;

  bool any() const { return is_set || !instructions.empty() || !moves.empty(); }
};

std::vector<Writes> find_writes(const Program& program, const Bounds& bounds);

}  // namespace animbus
