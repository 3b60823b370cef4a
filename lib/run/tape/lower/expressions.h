#pragma once

#include "run/tape/lower/variables.h"

namespace animbus::tape {

/// The draw is one of the numbers under `whole`. Is it under `part`? Both are constants, above 0.
Condition falls_short(Value drawn, Fixed part, Fixed whole);

/// Writes what `Interpreter` does with expressions.
class ExpressionWriter : public VariableWriter {
 public:
  ExpressionWriter(const Program& code, State start);

  Value value(const Operand& operand) {
    return operand.is_constant() ? operand.constant : evaluate(operand.expr);
  }
  Value evaluate(ExprId expr);
  /// Covers it anywhere.
  Interval range_of(ExprId expr) const;
  /// One of the plain operators on numbers.
  Value operate(Op op, Value a, Value b = 0, Value c = 0);
  /// It goes on if that holds.
  void require(TestId first, Label otherwise);

 protected:
  void decide(ExprId condition, Label yes, Label no);
  /// It goes on if the chance succeeds.
  void roll(Value chance, Label otherwise);
  /// It goes on if the cast fits.
  void require_fit(CellId id, Label otherwise);

  /// An actor is known by where its words begin among `actors_`.
  Value actor_numbered(Value number);
  Value actor_of(ExprId expr);
  Value actor_variable(Value actor, std::int32_t variable);
  void for_each_actor(const Body& body);
  void for_each_up_to(Value end, const std::function<void(Value actor)>& body);

  /// Where a fault leads that a promise or a measure has to bear.
  Label on_fault_;
  Word actors_;
  std::int32_t actor_words_;
  /// The words of the first actor in which actors can differ so that it matters.
  std::vector<Word> told_apart_;
  /// Past the last actor aboard; and past the joiners, who stand behind them.
  Value aboard_;
  Value joiners_end_;

 private:
  Value truth_of(ExprId condition);
  Value draw(const Node& node);
  Value sum_over_actors(const Node& node);
  void decide_place(const Node& node, Label yes, Label no);
  /// Faults unless it is whole.
  Value units_of(Value number);

  Value actor_at_hand_;
  /// By actor variable.
  std::vector<Interval> actor_ranges_;
};

}  // namespace animbus::tape
