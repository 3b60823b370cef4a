#pragma once

#include "engine/program.h"

namespace animbus {

/// Fills a program's `nodes`, and adds its `tests` and `instructions`.
class CodeCompiler {
 public:
  explicit CodeCompiler(Program& program);

  /// Adds expressions whose operands count from the first of them. Returns the id of the last.
  ExprId add_nodes(std::span<const Expr> exprs);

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
  /// By `Symbol`. It is filled when first needed.
  std::vector<CellId> cells_;
};

/// Fills the `flow` of a program that has its cells, phases and roads, with their entry points.
void compile_flow(Program& program, CodeCompiler& code);

}  // namespace animbus
