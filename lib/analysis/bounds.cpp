#include "analysis/bounds.h"

#include <algorithm>

#include "model/arithmetic.h"

namespace animbus {
namespace {

constexpr Fixed kSmallStep = kOne * kOne;

Fixed size_of(Interval values) { return std::max(-values.low, values.high); }

Fixed clamped(Int128 value, Interval range) {
  return static_cast<Fixed>(std::clamp<Int128>(value, range.low, range.high));
}

bool is_whole_constant(const Node& node) { return node.op == Op::constant && is_whole(node.value); }

}  // namespace

Bounds::Bounds(const Program& program, const std::vector<VarId>& free, bool ignores_overflow)
    : program_(program), ignores_overflow_(ignores_overflow), declared_(program.ranges) {
  const Scene& scene = *program.scene;
  declared_.insert(declared_.end(), program.actor_ranges.begin(), program.actor_ranges.end());
  const Fixed most_actors = kMaxActors * kOne;
  declared_[kActorCount].high = declared_[kJoinQueue].high = declared_[kExitQueue].high =
      most_actors;
  declared_[kIntegrity].high = declared_[kIntegrityMax].high =
      clamped(multiply(scene.integrity_per_actor, most_actors), {0, kMaxFixed});

  for (const Variable& of : scene.variables) variables_.push_back({of.start, of.start});
  for (const Variable& of : scene.actor_variables) variables_.push_back({of.start, of.start});
  std::copy_n(declared_.begin(), kBuiltinCount, variables_.begin());
  for (const Setting& setting : program.scenario->set) {
    Interval& values = variables_[setting.variable];
    const Fixed value = clamped(setting.value, declared_[setting.variable]);
    values = {std::min(values.low, value), std::max(values.high, value)};
  }
  for (const VarId variable : free) variables_[variable] = declared_[variable];
  for (const Move& move : program.timeline.moves) variables_[move.target] = declared_[move.target];

  const bool anyone_leaves =
      std::any_of(program.instructions.begin(), program.instructions.end(),
                  [](const Instruction& one) { return one.code == Instruction::Code::leave; });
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
    const Wide wide = bound_node(expr);
    const Interval all{-kMaxFixed, kMaxFixed};
    nodes_[expr] = {clamped(wide.low, all), clamped(wide.high, all)};
    may_fault_[expr] = may_fault_[expr] || overflows(wide) || may_fault(node.a) ||
                       may_fault(node.b) || may_fault(node.c);
  }
}

Bounds::Wide Bounds::bound_node(ExprId expr) {
  const Node& node = program_.nodes[expr];
  const Interval a = node.a != kNone ? nodes_[node.a] : Interval{0, 0};
  const Interval b = node.b != kNone ? nodes_[node.b] : Interval{0, 0};
  const Interval c = node.c != kNone ? nodes_[node.c] : Interval{0, 0};
  const auto widened = [](Interval values) { return Wide{values.low, values.high}; };
  switch (node.op) {
    case Op::constant: return {node.value, node.value};
    case Op::variable: return widened(variables_[node.value]);
    case Op::actor_var:
    case Op::actor_type:
      may_fault_[expr] = node.a != kNone && !(is_whole_constant(program_.nodes[node.a]) &&
                                              a.low >= kOne && a.high <= fewest_actors_);
      if (node.op == Op::actor_type) return {0, kMaxFixed};
      return widened(variables_[program_.ranges.size() + node.value]);
    case Op::count: return widened(declared_[kActorCount]);
    case Op::randint:
    case Op::uniform:
      may_fault_[expr] = a.high > b.low ||
                         (node.op == Op::randint && !(is_whole_constant(program_.nodes[node.a]) &&
                                                      is_whole_constant(program_.nodes[node.b])));
      return {a.low, std::max(a.low, b.high)};
    case Op::abs: return {0, size_of(a)};
    default: break;
  }
  if (program_.scene->exprs[expr].type == Type::boolean) return {0, kOne};
  if (divides(node.op) && b.contains(0)) {
    may_fault_[expr] = true;
    return {-Interval::kBeyond, Interval::kBeyond};
  }
  if (node.op == Op::modulo) return {std::min<Fixed>(b.low, 0), std::max<Fixed>(b.high, 0)};

  // What remains is monotonic in each operand, so its extremes are at the corners.
  const Int128 first = apply_operator(node.op, a.low, b.low, c.low);
  Wide wide{first, first};
  for (int corner = 1; corner < 8; ++corner) {
    const Int128 value =
        apply_operator(node.op, (corner & 1) != 0 ? a.high : a.low,
                       (corner & 2) != 0 ? b.high : b.low, (corner & 4) != 0 ? c.high : c.low);
    wide = {std::min(wide.low, value), std::max(wide.high, value)};
  }
  return wide;
}

Bounds::Wide Bounds::result_of(const Instruction& write) const {
  const Interval old = variables_[index_of_target(write)];
  const Interval operand = of(write.value);
  switch (write.arithmetic) {
    case Instruction::Arithmetic::add: return {old.low + operand.low, old.high + operand.high};
    case Instruction::Arithmetic::subtract: return {old.low - operand.high, old.high - operand.low};
    case Instruction::Arithmetic::multiply: {
      const auto [low, high] =
          std::minmax({multiply(old.low, operand.low), multiply(old.low, operand.high),
                       multiply(old.high, operand.low), multiply(old.high, operand.high)});
      return {low, high};
    }
    default: return {operand.low, operand.high};
  }
}

bool Bounds::apply_writes(bool widen) {
  bool grew = false;
  for (const Instruction& write : program_.instructions) {
    if (write.target == kNone) continue;
    const std::size_t index = index_of_target(write);
    const Interval range = declared_[index];
    const Wide result = result_of(write);
    Interval& values = variables_[index];
    const Interval before = values;
    if (result.low < values.low) values.low = widen ? range.low : clamped(result.low, range);
    if (result.high > values.high) values.high = widen ? range.high : clamped(result.high, range);
    grew |= values != before;
  }
  return grew;
}

std::size_t Bounds::index_of_target(const Instruction& write) const {
  if (write.code == Instruction::Code::write) return write.variable;
  return program_.ranges.size() + program_.nodes[write.target].value;
}

}  // namespace animbus
