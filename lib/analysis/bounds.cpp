#include "analysis/bounds.h"

#include <algorithm>

#include "model/arithmetic.h"

namespace animbus {
namespace {

constexpr Fixed kSmallStep = kOne * kOne;

bool is_whole_constant(const Node& node) { return node.op == Op::constant && is_whole(node.value); }

}  // namespace

Bounds::Bounds(const Program& program, const std::vector<VarId>& free, bool ignores_overflow)
    : program_(program), ignores_overflow_(ignores_overflow), declared_(program.ranges) {
  const Scene& scene = *program.scene;
  append(declared_, program.actor_ranges);
  const Fixed most_actors = kMaxActors * kOne;
  declared_[kActorCount].high = declared_[kJoinQueue].high = declared_[kExitQueue].high =
      most_actors;
  declared_[kIntegrity].high = declared_[kIntegrityMax].high =
      surviving(Op::multiply, point(scene.integrity_per_actor), point(most_actors)).high;

  for (const Variable& of : scene.variables) variables_.push_back({of.start, of.start});
  for (const Variable& of : scene.actor_variables) variables_.push_back({of.start, of.start});
  std::copy_n(declared_.begin(), kBuiltinCount, variables_.begin());
  for (const Setting& setting : program.scenario->set) {
    Interval& values = variables_[setting.variable];
    values = hull(values, clamped(point(setting.value), declared_[setting.variable]));
  }
  for (const VarId variable : free) variables_[variable] = declared_[variable];
  for (const VarId clock : program.clocks) variables_[clock] = declared_[clock];
  for (const Move& move : program.timeline.moves) variables_[move.target] = declared_[move.target];

  const bool anyone_leaves = std::ranges::any_of(program.instructions, [](const Instruction& one) {
    return one.code == Instruction::Code::leave;
  });
  if (!anyone_leaves && free.empty()) fewest_actors_ = std::ssize(program.scenario->cast) * kOne;

  // A chain of assignments settles in a few rounds; whatever still grows then may grow for ever.
  constexpr int kPatientRounds = 3;
  constexpr int kAllRounds = 8;
  for (int round = 0;; ++round) {
    if (round == kAllRounds) variables_ = declared_;
    bound_nodes();
    if (!apply_writes(round >= kPatientRounds)) break;
  }
}

Interval Bounds::of(const Operand& operand) const {
  return operand.is_constant() ? Interval{operand.constant, operand.constant}
                               : nodes_[operand.expr];
}

bool Bounds::may_fault(const Instruction& write) const {
  if (may_fault(write.value.expr) || may_fault(write.target)) return true;
  const bool is_sum = write.arithmetic == Instruction::Arithmetic::add ||
                      write.arithmetic == Instruction::Arithmetic::subtract;
  if (is_sum && size_of(of(write.value)) <= kSmallStep) return false;
  return overflows(result_of(write));
}

bool Bounds::may_fault(const Move& move) const {
  return may_fault(move.amount) ||
         (!ignores_overflow_ && size_of(nodes_[move.amount]) > kSmallStep);
}

void Bounds::bound_nodes() {
  nodes_.resize(program_.nodes.size());
  may_fault_.assign(program_.nodes.size(), false);
  for (ExprId expr = 0; expr < std::ssize(program_.nodes); ++expr) {
    const Node& node = program_.nodes[expr];
    const Interval values = bound_node(expr);
    nodes_[expr] = clamped(values, kAnyNumber);
    may_fault_[expr] = may_fault_[expr] || overflows(values) || may_fault(node.a) ||
                       may_fault(node.b) || may_fault(node.c);
  }
}

Interval Bounds::bound_node(ExprId expr) {
  const Node& node = program_.nodes[expr];
  const Interval a = of({node.a});
  const Interval b = of({node.b});
  const auto is_whole_at = [&](ExprId id) { return is_whole_constant(program_.nodes[id]); };
  switch (node.op) {
    case Op::constant: return point(node.value);
    case Op::variable: return variables_[node.value];
    case Op::actor_var:
    case Op::actor_type:
      may_fault_[expr] =
          node.a != kNone && !(is_whole_at(node.a) && a.low >= kOne && a.high <= fewest_actors_);
      return node.op == Op::actor_type ? Interval{0, kMaxFixed}
                                       : variables_[program_.variable_in(expr)];
    case Op::count: return declared_[kActorCount];
    case Op::sum: return apply_to_intervals(Op::multiply, a, declared_[kActorCount], {});
    case Op::randint:
    case Op::uniform:
      may_fault_[expr] = a.high > b.low ||
                         (node.op == Op::randint && !(is_whole_at(node.a) && is_whole_at(node.b)));
      break;
    default: may_fault_[expr] = divides(node.op) && b.contains(0);
  }
  if (program_.nodes[expr].is_boolean) return {0, kOne};
  return apply_to_intervals(node.op, a, b, of({node.c}));
}

Interval Bounds::result_of(const Instruction& write) const {
  if (write.arithmetic == Instruction::Arithmetic::assign) return of(write.value);
  return apply_to_intervals(operator_of(write.source->kind),
                            variables_[program_.variable_in(write.target)], of(write.value));
}

bool Bounds::apply_writes(bool widen) {
  bool grew = false;
  for (const Instruction& write : program_.instructions) {
    if (write.target == kNone) continue;
    const Interval range = declared_[program_.variable_in(write.target)];
    const Interval result = clamped(result_of(write), range);
    Interval& values = variables_[program_.variable_in(write.target)];
    const Interval before = values;
    if (result.low < values.low) values.low = widen ? range.low : result.low;
    if (result.high > values.high) values.high = widen ? range.high : result.high;
    grew |= values != before;
  }
  return grew;
}

}  // namespace animbus
