#pragma once

#include <vector>

#include "analysis/budget.h"
#include "analysis/ranges/box.h"

namespace animbus {

/// The states of a box in which something may be true, and those in which it may be false.
struct Split {
  Box yes;
  Box no;
};

/// Evaluates expressions and runs effects on a whole box of states at once. Each result covers
/// every run that goes on; runs that fault or end on the way may be left out. Once the budget is
/// spent, any condition may be either, and what `run` leaves means nothing.
class BoxEvaluator {
 public:
  BoxEvaluator(const Scene& scene, const BoxSpace& space, Budget& budget)
      : scene_(scene), space_(space), budget_(budget), evaluated_(scene.exprs.size()) {}

  /// The box is not empty. `kNone` is 1, the default of a `weight` and a `chance`.
  Interval value(const Box& box, ExprId expr);
  Split split(Box box, ExprId condition);
  Split split(Box box, const Conditions& all);
  void run(Box& box, const Effects& effects);

  /// Whether any box has come as far as this read of a variable.
  bool was_read(ExprId expr) const { return evaluated_[expr]; }

 private:
  Split compare(Box box, const Expr& node);
  Split compare_type(Box box, const Expr& node);
  /// Keeps the states in which `a OP b` may hold.
  void assume(Box& box, Op op, ExprId a, Interval left, ExprId b, Interval right) const;
  void bound(Box& box, Op op, ExprId side, Interval values, Interval other) const;

  void run(Box& box, const Effect& effect);
  void write(Box& box, const Effect& effect);
  void run_branch(Box& box, const Effect& effect);
  void run_for_each_actor(Box& box, const Effects& body);

  const Scene& scene_;
  const BoxSpace& space_;
  Budget& budget_;
  std::vector<bool> evaluated_;
};

}  // namespace animbus
