#include "analysis/ranges/evaluator.h"

#include <utility>

#include "model/arithmetic.h"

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

BoxEvaluator::BoxEvaluator(const Scene& scene, const Usage& usage, BoxSpace& space,
                           const Partition& partition, Budget& budget)
    : scene_(scene),
      usage_(usage),
      space_(space),
      partition_(partition),
      budget_(budget),
      evaluated_(scene.exprs.size()),
      tells_types_(space.is_detailed() &&
                   std::ranges::count(scene.exprs, Op::actor_type, &Expr::op) > 0) {
  if (!usage.by_scene.joins) return;
  for_each_effect(scene, [&](const Effect& effect) {
    if (effect.kind == Effect::Kind::join)
      add_once(joiner_types_, static_cast<Symbol>(scene.exprs[effect.value].value));
  });
}

void BoxEvaluator::end(Event how, const Box& box, bool is_deserted) {
  if (box.empty()) return;
  events |= how;
  if (keeps_ends) ends.push_back({how, box, is_deserted});
}

void BoxEvaluator::note_fault(const Box& box) {
  watch_faulted_ |= is_watching;
  if (!is_watching) end(kFault, box);
}

void BoxEvaluator::let_world_write(Box& box) const {
  if (box.empty()) return;
  ++box.turns;
  space_.free_inputs(box);
  const Interval most = space_.get(box, kIntegrityMax);
  if (space_.full_integrity() != kNone) box.slots[space_.full_integrity()] = most;
  for (std::size_t i = 0; plan != nullptr && i < input_samples.size(); ++i) {
    const auto slot = static_cast<Slot>(space_.first_input() + i);
    const Interval sample =
        input_samples[i][plan->peek({Plan::Decision::Kind::input, slot, box.turns})];
    box.slots[slot] =
        slot == space_.slot_of(kIntegrity) ? surviving(Op::min, sample, most) : sample;
  }
}

Interval BoxEvaluator::read(const Box& box, VarId variable) {
  const Slot slot = space_.slot_of(variable);
  if (plan != nullptr && slot >= space_.first_input() && box.turns > 0) {
    plan->decide({Plan::Decision::Kind::input, slot, box.turns},
                 static_cast<std::int32_t>(input_samples[slot - space_.first_input()].size()));
  }
  return space_.get(box, variable);
}

Interval BoxEvaluator::value(const Box& box, ExprId expr) {
  if (expr == kNone) return point(kOne);
  budget_.spend(1);
  const Expr& node = scene_.exprs[expr];
  switch (node.op) {
    case Op::constant: return point(node.value);
    case Op::variable: evaluated_[expr] = true; return read(box, static_cast<VarId>(node.value));
    case Op::actor_type: actors_meant(box, node.a); return kAnyNumber;
    case Op::actor_var: {
      evaluated_[expr] = true;
      const Target target = target_of(box, node);
      Interval values = read(box, variable_named(scene_, node));
      for (Slot slot = target.first; slot != kNone && slot <= target.last; ++slot)
        values = slot == target.first ? box.slots[slot] : hull(values, box.slots[slot]);
      return values;
    }
    case Op::at_other: return {0, kOne};
    case Op::count: return count(box, node.a);
    case Op::sum: return sum(box, node.a);
    case Op::randint:
    case Op::uniform: return draw(box, expr);
    default: return node.type == Type::boolean ? truth_of(split(box, expr)) : operate(box, expr);
  }
}

Interval BoxEvaluator::operate(const Box& box, ExprId expr) {
  const Expr& node = scene_.exprs[expr];
  const Interval a = value(box, node.a);
  const Interval b = value(box, node.b);
  if (divides(node.op) && b.contains(0)) note_fault(box);
  const Interval result = surviving(node.op, a, b, value(box, node.c));
  const Sums::Use use = space_.sums().use_at(expr);
  if (use.sum == kNone) return result;
  const Slot slot = space_.slot_of_sum(use.sum);
  const Interval own = sum_of(scaled(box.slots[slot], use.sign), point(use.offset));
  const Interval both =
      overlap(result, node.op == Op::modulo ? surviving(Op::modulo, own, b) : own);
  return is_empty(both) ? result : both;
}

Interval BoxEvaluator::draw(const Box& box, ExprId expr) {
  constexpr Fixed kFewGaps = 7;
  const Expr& node = scene_.exprs[expr];
  const Interval low = value(box, node.a);
  const Interval high = value(box, node.b);
  const Fixed unit = node.op == Op::randint ? kOne : 1;
  const auto is_unfit = [&](ExprId id, Interval values) {
    return is_point(values) ? values.low % unit != 0
                            : unit == kOne && !is_always_whole(scene_, usage_, id);
  };
  if (low.high > high.low || is_unfit(node.a, low) || is_unfit(node.b, high)) note_fault(box);
  if (plan == nullptr) return hull(low, high);

  // The two ends come first.
  const Fixed units = (high.low - low.high) / unit;
  const Fixed gaps = units <= kFewGaps ? std::max<Fixed>(units, 1) : draw_steps;
  const std::int32_t answer = plan->decide({Plan::Decision::Kind::draw, expr, box.turns},
                                           static_cast<std::int32_t>(gaps + 1));
  if (answer < 2) return answer == 0 ? low : high;
  return point(low.high + static_cast<Fixed>(Int128{units} * (answer - 1) / gaps) * unit);
}

Interval BoxEvaluator::roll(const Box& box, ExprId chance) {
  const Interval odds = value(box, chance);
  const Interval outcomes = {from_bool(odds.low >= kOne), from_bool(odds.high > 0)};
  if (plan == nullptr || is_point(outcomes)) return outcomes;
  if (plan->decide({Plan::Decision::Kind::draw, chance, box.turns}, 2) == 0)
    return odds.high < kOne ? point(0) : outcomes;
  return odds.low > 0 ? point(kOne) : outcomes;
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
  if (is_comparison(node.op)) return compare(std::move(box), condition);
  if (node.op == Op::all) return split_for_all(std::move(box), node.a, true);
  if (node.op == Op::any) {
    Split parts = split_for_all(std::move(box), node.a, false);
    return {std::move(parts.no), std::move(parts.yes)};
  }
  const Interval truth = value(box, condition);
  if (is_point(truth))
    return truth.low != 0 ? Split{std::move(box), {}} : Split{{}, std::move(box)};
  Split parts = {box, std::move(box)};
  bound(parts.yes, Op::equal, condition, truth, point(kOne));
  bound(parts.no, Op::equal, condition, truth, point(0));
  return parts;
}

Split BoxEvaluator::compare(Box box, ExprId expr) {
  const Expr& node = scene_.exprs[expr];
  if (scene_.exprs[node.a].op == Op::actor_type && scene_.exprs[node.b].op == Op::constant) {
    return compare_type(std::move(box), node);
  }
  const Interval left = value(box, node.a);
  const Interval right = value(box, node.b);
  if (is_empty(related_part(node.op, left, right))) return {{}, std::move(box)};
  if (is_empty(related_part(opposite_of(node.op), left, right))) return {std::move(box), {}};
  Split parts = {box, std::move(box)};
  assume(parts.yes, expr, node.op, left, right);
  assume(parts.no, expr, opposite_of(node.op), left, right);
  return parts;
}

Split BoxEvaluator::compare_type(Box box, const Expr& node) {
  const ExprId number = scene_.exprs[node.a].a;
  const auto [first, last] = actors_meant(box, number);
  const std::int32_t index = first == last ? first : kNone;
  const auto type = static_cast<Symbol>(scene_.exprs[node.b].value);
  Split parts;
  if (space_.may_have_type(box, index, type, node.op != Op::equal)) parts.yes = box;
  if (space_.may_have_type(box, index, type, node.op == Op::equal)) parts.no = std::move(box);
  return parts;
}

void BoxEvaluator::assume(Box& box, ExprId comparison, Op op, Interval left, Interval right) {
  const ExprId a = scene_.exprs[comparison].a;
  const ExprId b = scene_.exprs[comparison].b;
  if ((op == Op::greater && is_never_above(scene_.exprs[a], scene_.exprs[b])) ||
      (op == Op::less && is_never_above(scene_.exprs[b], scene_.exprs[a]))) {
    return box.clear();
  }
  bound(box, op, a, left, right);
  bound(box, mirror_of(op), b, right, left);
  const Sums::Use use = space_.sums().use_at(comparison);
  if (use.sum == kNone || box.empty()) return;
  const Slot slot = space_.slot_of_sum(use.sum);
  space_.narrow_slot(box, slot,
                     related_part(use.sign > 0 ? op : mirror_of(op), box.slots[slot],
                                  point(-use.sign * use.offset)));
}

void BoxEvaluator::bound(Box& box, Op op, ExprId side, Interval values, Interval other) {
  const Interval part = related_part(op, values, other);
  const Expr& node = scene_.exprs[side];
  if (is_empty(part)) box.clear();
  if (box.empty()) return;
  if (node.op == Op::variable) return space_.narrow(box, static_cast<VarId>(node.value), part);
  if (node.op != Op::actor_var || (node.a != kNone && !usage_.constant(node.a))) return;
  if (const Target target = target_of(box, node); target.is_sure)
    space_.narrow_slot(box, target.first, part);
}

}  // namespace animbus
