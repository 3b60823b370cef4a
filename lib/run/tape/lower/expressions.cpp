#include "run/tape/lower/expressions.h"

#include "analysis/intervals.h"

namespace animbus::tape {
namespace {

Condition comparison(Op op, Value a, Value b) {
  switch (op) {
    case Op::less: return a < b;
    case Op::less_equal: return a <= b;
    case Op::greater: return a > b;
    case Op::greater_equal: return a >= b;
    default: return op == Op::equal ? same(a, b) : !same(a, b);
  }
}

}  // namespace

Condition falls_short(Value drawn, Fixed part, Fixed whole) {
  const UInt128 last = ((static_cast<UInt128>(part) << 64) - 1) / static_cast<UInt128>(whole);
  return {Relation::below, drawn, static_cast<Fixed>(last + 1)};
}

ExpressionWriter::ExpressionWriter(const Program& code, State start)
    : VariableWriter(code, std::move(start)),
      on_fault_(give_up_),
      actors_(out.array(changes_cast_ ? kMaxActors * taped.start.actor_words
                                      : taped.start.actors.size())),
      actor_words_(taped.start.actor_words),
      aboard_(std::ssize(taped.start.actors)) {
  if (changes_cast_) {
    joiners_end_ = out.word(aboard_.range.low);
    // Only the last test of a run can find nobody aboard.
    const bool is_tested = program.is_watched() || !program.measures.empty();
    aboard_ = out.word(aboard_.range.low, {is_tested ? 0 : 1, kFar});
  }
  for (const Variable& variable : scene.actor_variables)
    actor_ranges_.push_back(point(variable.start));
  for (const Instruction& write : program.instructions) {
    if (write.code != Instruction::Code::write_actor) continue;
    const Fixed variable = program.nodes[write.target].value;
    actor_ranges_[variable] = hull(actor_ranges_[variable], program.actor_ranges[variable]);
  }
  const auto asks_types = [&](const Cell& cell) { return changes_cast_ && !cell.required.empty(); };
  if (std::ranges::count(program.nodes, Op::actor_type, &Node::op) > 0 ||
      std::ranges::any_of(scene.cells, asks_types))
    told_apart_.push_back(actors_ + State::kActorType);
  for (std::int32_t id = 0; id < end_of(actor_ranges_); ++id) {
    if (!is_point(actor_ranges_[id])) told_apart_.push_back(actors_ + State::kActorVariables + id);
  }
}

Value ExpressionWriter::evaluate(ExprId expr) {
  if (expr == kNone) return 0;
  const Node& node = program.nodes[expr];
  switch (node.op) {
    case Op::constant: return node.value;
    case Op::variable: return read(static_cast<VarId>(node.value));
    case Op::actor_var:
      return actor_variable(actor_of(expr), static_cast<std::int32_t>(node.value));
    case Op::actor_type:
      return out.load(actors_ + State::kActorType, actor_of(expr)).within({0, kMaxFixed});
    case Op::count:
    case Op::sum: return sum_over_actors(node);
    case Op::randint:
    case Op::uniform: return draw(node);
    default: break;
  }
  if (node.is_boolean) return truth_of(expr);
  const Value a = evaluate(node.a);
  const Value b = evaluate(node.b);
  return operate(node.op, a, b, evaluate(node.c));
}

Interval ExpressionWriter::range_of(ExprId expr) const {
  if (expr == kNone) return point(0);
  const Node& node = program.nodes[expr];
  if (node.op == Op::constant) return point(node.value);
  return node.options != 0 ? hull(range_of(node.a), range_of(node.b)) : kAnyNumber;
}

Value ExpressionWriter::operate(Op op, Value a, Value b, Value c) {
  if (divides(op)) out.jump_if(same(b, 0), on_fault_);
  const auto result = [&] {
    switch (op) {
      case Op::negate: return out.subtract(0, a);
      case Op::add: return out.add(a, b);
      case Op::subtract: return out.subtract(a, b);
      case Op::multiply: return out.ratio(a, b, kOne);
      case Op::divide: return out.ratio(a, kOne, b);
      case Op::modulo: return out.modulo(a, b);
      case Op::min: return out.min(a, b);
      case Op::max: return out.max(a, b);
      case Op::clamp: return out.min(out.max(a, b), c);
      case Op::abs: return out.max(a, out.subtract(0, a));
      default: return out.subtract(a, out.modulo(a, kOne));
    }
  };
  return checked(result().within(apply_to_intervals(op, a.range, b.range, c.range)));
}

Value ExpressionWriter::truth_of(ExprId condition) {
  const Node& node = program.nodes[condition];
  if (node.op >= Op::less && node.op <= Op::not_equal) {
    const Value a = evaluate(node.a);
    return out.select(comparison(node.op, a, evaluate(node.b)), kOne, 0);
  }
  if (node.op == Op::logical_not) return operate(Op::subtract, kOne, evaluate(node.a));
  const Value truth = out.local({0, kOne});
  const Label yes = out.label();
  const Label done = out.label();
  out.set(truth, 0);
  decide(condition, yes, done);
  out.bind(yes);
  out.set(truth, kOne);
  out.bind(done);
  return truth;
}

void ExpressionWriter::decide(ExprId condition, Label yes, Label no) {
  const Node& node = program.nodes[condition];
  if (node.op == Op::logical_not) return decide(node.a, no, yes);
  if (node.op == Op::at_other) return decide_place(node, yes, no);
  if (node.op == Op::logical_and || node.op == Op::logical_or) {
    const Label right = out.label();
    node.op == Op::logical_and ? decide(node.a, right, no) : decide(node.a, yes, right);
    out.bind(right);
    return decide(node.b, yes, no);
  }
  if (node.op == Op::any || node.op == Op::all) {
    for_each_actor([&] {
      const Label next = out.label();
      node.op == Op::any ? decide(node.a, yes, next) : decide(node.a, next, no);
      out.bind(next);
    });
    return out.jump(node.op == Op::any ? no : yes);
  }
  if (node.op < Op::less || node.op > Op::not_equal)
    return out.branch(same(evaluate(condition), 0), no, yes);
  const Value a = evaluate(node.a);
  out.branch(comparison(node.op, a, evaluate(node.b)), yes, no);
}

void ExpressionWriter::decide_place(const Node& node, Label yes, Label no) {
  const MachineWords& other = machines_[scene.cells[node.value].machine];
  if (node.a == kNone) return out.branch(same(other.cell, node.value), yes, no);
  for (const PhaseId id : scene.cells[node.value].phases) {
    if (program.phases[id].symbol == program.nodes[node.a].value)
      out.jump_if(same(other.phase, id), yes);
  }
  out.jump(no);
}

void ExpressionWriter::require(TestId first, Label otherwise) {
  // The links lead to lower ids, and `kHolds` is lower than any.
  std::map<TestId, Label, std::greater<>> ahead;
  const auto label_of = [&](TestId id) {
    if (id == kFails) return otherwise;
    if (!ahead.contains(id)) ahead[id] = out.label();
    return ahead[id];
  };
  if (first == kFails) return out.jump(otherwise);
  label_of(first);
  for (const auto& [id, label] : ahead) {
    out.bind(label);
    if (id == kHolds || !out.is_reached()) continue;
    const Test& test = program.tests[id];
    const Label yes = label_of(test.yes);
    const Label no = label_of(test.no);
    if (test.variable == kNone) {
      decide(test.expr, yes, no);
    } else if (const Value value = read(test.variable); is_point(test.within)) {
      out.branch(same(value, test.within.low), yes, no);
    } else {
      out.jump_if(value < test.within.low, no);
      out.branch(value > test.within.high, no, yes);
    }
  }
}

void ExpressionWriter::roll(Value chance, Label otherwise) {
  out.jump_if(chance <= 0, otherwise);
  out.when(chance < kOne, [&] {
    const Value drawn = out.draw();
    out.jump_if(!(chance.is_constant() ? falls_short(drawn, chance.range.low, kOne)
                                       : out.scale(drawn, kOne) < chance),
                otherwise);
  });
}

Value ExpressionWriter::units_of(Value number) {
  const Value units = out.ratio(number, 1, kOne);
  out.jump_if(!same(out.times(units, kOne), number), on_fault_);
  return units;
}

Value ExpressionWriter::draw(const Node& node) {
  const bool is_whole = node.op == Op::randint;
  const Value low = evaluate(node.a);
  const Value high = evaluate(node.b);
  out.jump_if(low > high, on_fault_);
  const Value first = is_whole ? units_of(low) : low;
  const Value options = out.add(out.subtract(is_whole ? units_of(high) : high, first), 1);
  const Value picked = out.local();
  out.when(
      options > 1, [&] { out.set(picked, out.scale(out.draw(), options)); },
      [&] { out.set(picked, 0); });
  return out.add(out.times(picked, is_whole ? kOne : 1), low).within(hull(low.range, high.range));
}

Value ExpressionWriter::actor_numbered(Value number) {
  out.jump_if(number < kOne, on_fault_);
  out.jump_if(number > slots_[kActorCount], on_fault_);
  out.jump_if(number > kMaxActors * kOne, on_fault_);
  return out.times(out.subtract(units_of(number), 1), actor_words_);
}

Value ExpressionWriter::actor_of(ExprId expr) {
  const ExprId number = program.nodes[expr].a;
  return number == kNone ? actor_at_hand_ : actor_numbered(evaluate(number));
}

Value ExpressionWriter::actor_variable(Value actor, std::int32_t variable) {
  return out.load(actors_ + State::kActorVariables + variable, actor)
      .within(actor_ranges_[variable]);
}

void ExpressionWriter::for_each_up_to(Value end, const std::function<void(Value actor)>& body) {
  const Value actor = out.local();
  const Label again = out.label();
  out.when(end > 0, [&] {
    out.set(actor, 0);
    out.bind(again);
    body(actor);
    out.add_to(actor, actor_words_);
    out.jump_if(actor < end, again);
  });
}

void ExpressionWriter::for_each_actor(const Body& body) {
  const Value outer = actor_at_hand_;
  // Only loops within loops can take long.
  outer.is_constant() ? charge(aboard_) : charge_and_check(aboard_);
  for_each_up_to(aboard_, [&](Value actor) {
    actor_at_hand_ = actor;
    body();
  });
  actor_at_hand_ = outer;
}

Value ExpressionWriter::sum_over_actors(const Node& node) {
  const Value sum = out.local(kAnyNumber);
  Interval range = point(0);
  out.set(sum, 0);
  for_each_actor([&] {
    const Value part = evaluate(node.a);
    range = apply_to_intervals(Op::multiply, hull(part.range, point(0)), {0, kMaxActors * kOne});
    out.add_to(sum, part);
    checked(sum.within(range));
  });
  return sum.within(clamped(range, kAnyNumber));
}

void ExpressionWriter::require_fit(CellId id, Label otherwise) {
  const Cell& it = scene.cells[id];
  if (!changes_cast_ || it.required.empty()) {
    if (!cast_fits(taped.start, it)) out.jump(otherwise);
    return;
  }
  out.jump_if(!same(slots_[kActorCount], std::ssize(it.required) * kOne), otherwise);
  for (std::size_t i = 0; i < std::min(it.required.size(), kMaxActors); ++i) {
    if (it.required[i].empty()) continue;
    const Value type = out.load(actors_ + State::kActorType, static_cast<Fixed>(i) * actor_words_);
    const Label fits = out.label();
    for (const Symbol allowed : it.required[i]) out.jump_if(same(type, allowed), fits);
    out.jump(otherwise);
    out.bind(fits);
  }
}

}  // namespace animbus::tape
