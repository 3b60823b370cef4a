#include "analysis/ranges/evaluator.h"

#include <utility>

namespace animbus {
namespace {

Interval truth_of(const Split& parts) {
  // With neither, every run faults here, and any answer is right.
  if (parts.yes.empty()) return point(0);
  return {from_bool(parts.no.empty()), kOne};
}

Op opposite_of(Op op) {
  switch (op) {
    case Op::less: return Op::greater_equal;
    case Op::less_equal: return Op::greater;
    case Op::greater: return Op::less_equal;
    case Op::greater_equal: return Op::less;
    case Op::equal: return Op::not_equal;
    default: return Op::equal;
  }
}

/// `a OP b` is `b mirrored(OP) a`.
Op mirror_of(Op op) {
  switch (op) {
    case Op::less: return Op::greater;
    case Op::less_equal: return Op::greater_equal;
    case Op::greater: return Op::less;
    case Op::greater_equal: return Op::less_equal;
    default: return op;
  }
}

/// Whether the rules of a run keep the first from ever passing the second.
bool is_never_above(const Expr& a, const Expr& b) {
  if (a.op != Op::variable || b.op != Op::variable) return false;
  if (a.value == kIntegrity) return b.value == kIntegrityMax;
  if (a.value == kPhaseLoops) return b.value == kCellLoops || b.value == kTotalLoops;
  return a.value == kCellLoops && b.value == kTotalLoops;
}

/// Those of `values` that stand in the relation to one of `other`.
Interval related_part(Op op, Interval values, Interval other) {
  switch (op) {
    case Op::less: return overlap(values, {.high = other.high - 1});
    case Op::less_equal: return overlap(values, {.high = other.high});
    case Op::greater: return overlap(values, {.low = other.low + 1});
    case Op::greater_equal: return overlap(values, {.low = other.low});
    case Op::equal: return overlap(values, other);
    default: break;
  }
  if (is_point(other) && values.low == other.low) ++values.low;
  if (is_point(other) && values.high == other.low) --values.high;
  return values;
}

}  // namespace

Interval BoxEvaluator::value(const Box& box, ExprId expr) {
  if (expr == kNone) return point(kOne);
  budget_.spend(1);
  const Expr& node = scene_.exprs[expr];
  if (node.op == Op::constant) return point(node.value);
  if (node.op == Op::actor_type || node.op == Op::actor_var) value(box, node.a);
  if (node.op == Op::actor_type) return kAnyNumber;
  if (const VarId variable = variable_named(scene_, node); variable != kNone) {
    evaluated_[expr] = true;
    return space_.get(box, variable);
  }
  if (node.op == Op::any || node.op == Op::all) return truth_of(split(box, node.a));
  if (node.op == Op::count) {
    return surviving(Op::multiply, truth_of(split(box, node.a)), space_.get(box, kActorCount));
  }
  if (node.type == Type::boolean) return truth_of(split(box, expr));
  return surviving(node.op, value(box, node.a), value(box, node.b), value(box, node.c));
}

Split BoxEvaluator::split(Box box, const Conditions& all) {
  Split result = {std::move(box), {}};
  for (const ExprId part : all) {
    Split parts = split(std::move(result.yes), part);
    merge(result.no, parts.no);
    result.yes = std::move(parts.yes);
    if (budget_.is_spent()) {
      merge(result.no, result.yes);
      break;
    }
  }
  return result;
}

Split BoxEvaluator::split(Box box, ExprId condition) {
  if (box.empty()) return {};
  if (budget_.is_spent()) return {box, box};
  budget_.spend(2 + std::ssize(box.slots) / 16);
  const Expr& node = scene_.exprs[condition];
  if (node.op == Op::logical_not) {
    Split parts = split(std::move(box), node.a);
    return {std::move(parts.no), std::move(parts.yes)};
  }
  if (node.op == Op::logical_and || node.op == Op::logical_or) {
    const bool both = node.op == Op::logical_and;
    Split first = split(std::move(box), node.a);
    Split second = split(std::move(both ? first.yes : first.no), node.b);
    merge(both ? second.no : second.yes, both ? first.no : first.yes);
    return second;
  }
  if (is_comparison(node.op)) return compare(std::move(box), node);
  const Interval truth = value(box, condition);
  Split parts = {box, std::move(box)};
  bound(parts.yes, Op::equal, condition, truth, point(kOne));
  bound(parts.no, Op::equal, condition, truth, point(0));
  return parts;
}

Split BoxEvaluator::compare(Box box, const Expr& node) {
  const Interval left = value(box, node.a);
  const Interval right = value(box, node.b);
  if (scene_.exprs[node.a].op == Op::actor_type && scene_.exprs[node.b].op == Op::constant) {
    return compare_type(std::move(box), node);
  }
  Split parts = {box, std::move(box)};
  assume(parts.yes, node.op, node.a, left, node.b, right);
  assume(parts.no, opposite_of(node.op), node.a, left, node.b, right);
  return parts;
}

Split BoxEvaluator::compare_type(Box box, const Expr& node) {
  const ExprId number = scene_.exprs[node.a].a;
  const Fixed place = number != kNone && scene_.exprs[number].op == Op::constant
                          ? scene_.exprs[number].value / kOne
                          : 0;
  const bool known = place >= 1 && place <= static_cast<Fixed>(kMaxActors);
  const std::int32_t index = known ? static_cast<std::int32_t>(place - 1) : kNone;
  const auto type = static_cast<Symbol>(scene_.exprs[node.b].value);
  Split parts;
  if (space_.may_have_type(box, index, type, node.op != Op::equal)) parts.yes = box;
  if (space_.may_have_type(box, index, type, node.op == Op::equal)) parts.no = std::move(box);
  return parts;
}

void BoxEvaluator::assume(Box& box, Op op, ExprId a, Interval left, ExprId b,
                          Interval right) const {
  if ((op == Op::greater && is_never_above(scene_.exprs[a], scene_.exprs[b])) ||
      (op == Op::less && is_never_above(scene_.exprs[b], scene_.exprs[a]))) {
    return box.clear();
  }
  bound(box, op, a, left, right);
  bound(box, mirror_of(op), b, right, left);
}

void BoxEvaluator::bound(Box& box, Op op, ExprId side, Interval values, Interval other) const {
  const Interval part = related_part(op, values, other);
  const Expr& node = scene_.exprs[side];
  if (is_empty(part)) {
    box.clear();
  } else if (node.op == Op::variable) {
    // What holds for one actor's variable says nothing of the others', so those stay as they are.
    space_.narrow(box, static_cast<VarId>(node.value), part);
  }
}

void BoxEvaluator::run(Box& box, const Effects& effects) {
  for (const Effect& effect : effects) {
    if (box.empty()) return;
    run(box, effect);
  }
}

void BoxEvaluator::run(Box& box, const Effect& effect) {
  const auto queue = [&](VarId length, Interval more) {
    const Interval grown = surviving(Op::add, space_.get(box, length), more);
    space_.set(box, length, clamped(grown, {kOne, std::max(kOne, space_.declared(length).high)}));
  };
  budget_.spend(1);
  switch (effect.kind) {
    case Effect::Kind::branch: return run_branch(box, effect);
    case Effect::Kind::each_actor: return run_for_each_actor(box, effect.body);
    case Effect::Kind::join: return queue(kJoinQueue, point(kOne));
    case Effect::Kind::leave: value(box, effect.value); return queue(kExitQueue, {0, kOne});
    default: return write(box, effect);
  }
}

void BoxEvaluator::write(Box& box, const Effect& effect) {
  const Expr& target = scene_.exprs[effect.target];
  const VarId variable = variable_named(scene_, target);
  value(box, target.a);
  const Interval old = space_.get(box, variable);
  Interval result = value(box, effect.value);
  if (effect.kind != Effect::Kind::assign && effect.kind != Effect::Kind::fire)
    result = surviving(operator_of(effect.kind), old, result);

  const Variable& declared = variable_at(scene_, variable);
  const Interval top =
      variable == kIntegrity ? space_.get(box, kIntegrityMax) : point(declared.max);
  result = surviving(Op::clamp, result, point(declared.min), top);
  if (target.op == Op::actor_var) result = hull(result, old);
  // The values that end a run go no further.
  result = overlap(result, space_.declared(variable));
  if (is_empty(result)) box.clear();
  space_.set(box, variable, result);
}

void BoxEvaluator::run_branch(Box& box, const Effect& effect) {
  Split parts = split(std::move(box), effect.when);
  if (!parts.yes.empty()) {
    const Interval chance = value(parts.yes, effect.chance);
    if (chance.low < kOne) merge(parts.no, parts.yes);
    if (chance.high <= 0) parts.yes.clear();
  }
  run(parts.yes, effect.body);
  run(parts.no, effect.otherwise);
  merge(parts.yes, parts.no);
  box = std::move(parts.yes);
}

void BoxEvaluator::run_for_each_actor(Box& box, const Effects& body) {
  constexpr Fixed kFewActors = 8 * kOne;
  const Interval actors = space_.get(box, kActorCount);
  Box after;
  for (Fixed done = kOne; done <= actors.high; done += kOne) {
    if (budget_.is_spent()) return;
    run(box, body);
    if (box.empty()) break;
    if (done < std::min(actors.low, kFewActors)) continue;
    const Box before = after;
    if (!merge(after, box)) break;
    if (actors.high > kFewActors && !before.empty()) space_.widen(before, after, true);
    box = after;
  }
  box = std::move(after);
}

}  // namespace animbus
