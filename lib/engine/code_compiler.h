#pragma once

#include "engine/program.h"

namespace animbus {

/// Fills a program's `nodes`, and adds its `tests` and `instructions`.
class CodeCompiler {
 public:
  explicit CodeCompiler(Program& program);

  /// The constant `otherwise` if `expr` is `kNone`.
  Operand operand(ExprId expr, Fixed otherwise) const;
  TestId conditions(const Conditions& all);
  Block effects(const Effects& list);

 private:
  TestId condition(ExprId expr, TestId yes, TestId no);
  void add_effect(const Effect& effect);
  void add_branch(const Effect& effect);
  std::int32_t add(const Instruction& instruction);
  std::int32_t here() const;

  Program& program_;
};

/// Fills the `flow` of a program that has its cells, phases and roads, with their entry points.
void compile_flow(Program& program, CodeCompiler& code);

}  // namespace animbus
