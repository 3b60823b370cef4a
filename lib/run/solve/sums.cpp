#include "run/solve/sums.h"

#include <vector>

namespace animbus::exact {
namespace {

bool is_same_variable(const Program& program, ExprId first, ExprId second) {
  const Node& a = program.nodes[first];
  const Node& b = program.nodes[second];
  if (a.op != b.op || a.value != b.value) return false;
  if (a.a == kNone || b.a == kNone) return a.a == b.a;
  const Node& number = program.nodes[a.a];
  return number.op == Op::constant && is_same_variable(program, a.a, b.a);
}

}  // namespace

void shorten_sums(Program& program, std::deque<Effect>& sources) {
  using Arithmetic = Instruction::Arithmetic;
  std::vector<ExprId> unused;
  for (Instruction& write : program.instructions) {
    if (write.target == kNone || write.arithmetic != Arithmetic::assign ||
        write.value.is_constant())
      continue;
    const Node& sum = program.nodes[write.value.expr];
    const bool adds = sum.op == Op::add;
    if (!adds && sum.op != Op::subtract) continue;
    const bool comes_first = is_same_variable(program, write.target, sum.a);
    if (!comes_first && !(adds && is_same_variable(program, write.target, sum.b))) continue;

    unused.insert(unused.end(), {write.value.expr, comes_first ? sum.a : sum.b});
    const ExprId amount = comes_first ? sum.b : sum.a;
    const Node& step = program.nodes[amount];
    write.value = step.op == Op::constant ? Operand{kNone, step.value} : Operand{amount};
    write.arithmetic = adds ? Arithmetic::add : Arithmetic::subtract;
    Effect& source = sources.emplace_back(*write.source);
    source.kind = adds ? Effect::Kind::add : Effect::Kind::subtract;
    source.value = amount;
    write.source = &source;
  }
  // They would still count as reads. Several instructions may share them, so they go last.
  for (const ExprId expr : unused) program.nodes[expr] = {};
}

}  // namespace animbus::exact
