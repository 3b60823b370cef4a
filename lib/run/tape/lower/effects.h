#pragma once

#include "run/tape/lower/expressions.h"

namespace animbus::tape {

/// Writes what `Interpreter` does with effects, promises and measures.
class EffectWriter : public ExpressionWriter {
 public:
  EffectWriter(const Program& code, State start);

  void run(Block block);

 protected:
  /// It goes on if those writes and branches would leave all as it is. They change nothing.
  void require_no_change(Block block, Label otherwise) {
    execute(block, {.if_changed = otherwise});
  }
  void watch(Occasion occasion);
  /// Returns their columns.
  std::vector<Value> close_measures();
  void board_cast();
  /// Empties the queues, and sets `cast_has_changed_`.
  void change_cast();

  Value cast_has_changed_;

 private:
  struct MeasureWords {
    /// Of a condition: since when it holds, or `kFar`.
    Value since;
    Value first;
    Value seconds;
    Value last;
    Value lowest;
    Value highest;
  };

  struct Manner {
    /// A fault makes a branch's condition false.
    bool is_quiet = false;
    /// Set if it only tries the writes.
    std::optional<Label> if_changed;
  };

  void execute(Block block, Manner manner);
  /// Whether a branch can do without a jump, which the processor would often guess wrong.
  bool can_blend(Block body) const;
  void blend(Condition condition, Block body);
  Value combined(const Instruction& write, Value old, Value operand);
  void write_actor(const Instruction& write);
  void queue_join(const Instruction& join);
  void queue_leave(const Instruction& leave);
  void empty_queues();
  void note_condition(ExprId condition, const MeasureWords& words);
  void note_number(ExprId number, const MeasureWords& words, Occasion occasion);
  void end_holding(const MeasureWords& words);

  Value has_queues_;
  std::vector<MeasureWords> measures_;
};

}  // namespace animbus::tape
