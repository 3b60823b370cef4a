// How a `BoxEvaluator` runs effects.

#include "analysis/ranges/evaluator.h"

namespace animbus {
namespace {

bool assigns(const Effect& effect) {
  return effect.kind == Effect::Kind::assign || effect.kind == Effect::Kind::fire;
}

/// Before it is clamped.
Interval result_of(const Effect& effect, Interval old, Interval operand) {
  return assigns(effect) ? operand : surviving(operator_of(effect.kind), old, operand);
}

}  // namespace

void BoxEvaluator::run(Boxes& boxes, const Effects& effects) {
  for (const Effect& effect : effects) {
    if (boxes.empty()) return;
    run(boxes, effect);
  }
}

void BoxEvaluator::run(Boxes& boxes, const Effect& effect) {
  budget_.spend(std::ssize(boxes) * (1 + std::ssize(partition_.slots()) / 4));
  if (budget_.is_spent()) return boxes.resize(1);
  if (effect.kind == Effect::Kind::branch) return run_branch(boxes, effect);
  if (effect.kind == Effect::Kind::each_actor) return run_for_each_actor(boxes, effect.body);
  const bool is_of_bus = effect.target != kNone && scene_.exprs[effect.target].op == Op::variable;
  const VarId variable = is_of_bus ? variable_named(scene_, scene_.exprs[effect.target]) : kNone;
  Boxes results;
  for (Box& box : boxes) {
    if (effect.target != kNone) {
      write(std::move(box), effect, results);
    } else {
      queue(results.emplace_back(std::move(box)), effect);
    }
  }
  if (is_of_bus && space_.sums_with(variable).empty()) {
    partition_.cut(results, space_.slot_of(variable));
  } else {
    partition_.cut(results);
  }
  if (results.size() <= 1) return boxes.swap(results);
  boxes.clear();
  partition_.gather(boxes, std::move(results));
}

void BoxEvaluator::run_branch(Boxes& boxes, const Effect& effect) {
  Boxes entering;
  Boxes passing;
  for (Box& box : boxes) {
    watch_faulted_ = false;
    Box before = is_watching ? box : Box();
    Split parts = split(std::move(box), effect.when);
    if (watch_faulted_) parts.no = std::move(before);
    if (!parts.yes.empty()) {
      const Interval succeeds = roll(parts.yes, effect.chance);
      if (succeeds.low == 0) merge(parts.no, parts.yes);
      if (succeeds.high != 0) entering.push_back(std::move(parts.yes));
    }
    if (!parts.no.empty()) passing.push_back(std::move(parts.no));
  }
  run(entering, effect.body);
  run(passing, effect.otherwise);
  boxes = std::move(passing);
  partition_.gather(boxes, std::move(entering));
}

void BoxEvaluator::write(Box box, const Effect& effect, Boxes& results) {
  const Expr& node = scene_.exprs[effect.target];
  const VarId variable = variable_named(scene_, node);
  const Slot own = space_.slot_of(variable);
  const Target target = node.op == Op::actor_var ? target_of(box, node) : Target{own, own, true};
  const Interval operand = value(box, effect.value);
  if (!assigns(effect)) read(box, variable);
  if (variable == kIntegrity) {
    write_integrity(box, effect, operand);
  } else if (variable == kInterrupted) {
    Box ended = box;
    space_.set(ended, kInterrupted, point(kOne));
    if (operand.high != 0) end(kDefeat, ended);
    if (operand.low != 0) return;
  } else if (own != kNone) {
    for (Slot slot = target.first; slot <= target.last; ++slot) {
      if (target.is_sure) return write_slot(std::move(box), slot, effect, operand, results);
      Boxes written;
      write_slot(box, slot, effect, operand, written);
      for (const Box& one : written) merge(box, one);
    }
  }
  results.push_back(std::move(box));
}

void BoxEvaluator::write_slot(Box box, Slot slot, const Effect& effect, Interval operand,
                              Boxes& results) {
  const BoxSpace::Content& content = space_.contents()[slot];
  const Variable& declared = variable_at(scene_, content.variable);
  const Interval range = {declared.min, declared.max};
  const Interval old = box.slots[slot];
  const Interval result = result_of(effect, old, operand);
  const std::vector<BoxSpace::Follower>& sums = space_.sums_with(content.variable);
  if (box.moved.empty() && sums.empty()) {
    space_.move(box, slot, clamped(result, range));
    return results.push_back(std::move(box));
  }

  std::vector<Interval> unclamped_sums;
  for (std::size_t i = 0; i < sums.size() && assigns(effect); ++i) {
    Terms others = space_.sums().all[space_.contents()[sums[i].slot].sum].terms;
    add_term(others, {content.variable, -sums[i].factor});
    unclamped_sums.push_back(value_with(box, effect.value, sums[i].factor, others));
  }
  const auto add_result = [&](Box part, Interval values, Interval by, Interval by_clamping) {
    space_.move(part, slot, values, by);
    for (std::size_t i = 0; i < unclamped_sums.size(); ++i) {
      space_.narrow_slot(
          part, sums[i].slot,
          space_.as_held(sums[i].slot,
                         opened(sum_of(unclamped_sums[i], scaled(by_clamping, sums[i].factor)))));
    }
    results.push_back(std::move(part));
  };
  // Those that are clamped move less, which must not hide how far the others do.
  const Interval by = change_by(box, slot, effect, operand);
  const std::size_t first = results.size();
  for (const auto& [limit, outside] : {std::pair(range.low, Interval{.high = range.low - 1}),
                                       std::pair(range.high, Interval{.low = range.high + 1})}) {
    const Interval past = overlap(result, outside);
    if (is_empty(past)) continue;
    const Interval less = overlap(change_from(old, point(limit)), hull(by, point(0)));
    if (!is_empty(less)) add_result(box, point(limit), less, change_from(past, point(limit)));
  }
  if (const Interval inside = overlap(result, range); !is_empty(inside))
    add_result(std::move(box), inside, by, point(0));
  for (; content.is_shared && results.size() > first + 1; results.pop_back())
    merge(results[first], results.back());
}

Interval BoxEvaluator::change_by(const Box& box, Slot slot, const Effect& effect,
                                 Interval operand) {
  const Interval old = box.slots[slot];
  if (effect.kind == Effect::Kind::add) return operand;
  if (effect.kind == Effect::Kind::subtract) return mirrored(operand);
  Interval closer = kAnyNumber;
  const VarId variable = space_.contents()[slot].variable;
  if (effect.kind == Effect::Kind::multiply) {
    // Each of the two products is rounded.
    closer = sum_of(surviving(Op::multiply, old, sum_of(operand, point(-kOne))), {-1, 1});
  } else if (effect.value != kNone && variable < std::ssize(scene_.variables)) {
    closer = value_with(box, effect.value, 1, {{variable, -1}});
  }
  return overlap(change_from(old, result_of(effect, old, operand)), closer);
}

Interval BoxEvaluator::value_with(const Box& box, ExprId expr, std::int64_t factor,
                                  const Terms& others) {
  const Expr& node = scene_.exprs[expr];
  const auto of = [&](ExprId part) { return value_with(box, part, factor, others); };
  const Op least = factor > 0 ? Op::min : Op::max;
  const Op greatest = factor > 0 ? Op::max : Op::min;
  if (node.op == Op::min || node.op == Op::max)
    return surviving(node.op == Op::min ? least : greatest, of(node.a), of(node.b));
  if (node.op == Op::clamp)
    return surviving(least, surviving(greatest, of(node.a), of(node.b)), of(node.c));
  Terms terms = others;
  Interval rest = point(0);
  add_expression(scene_, usage_, expr, factor, terms, [&](ExprId part, std::int64_t times) {
    rest = sum_of(rest, scaled(value(box, part), times));
  });
  return sum_of(space_.bounds_of(box, terms), rest);
}

void BoxEvaluator::write_integrity(Box& box, const Effect& effect, Interval operand) {
  const Interval most = space_.get(box, kIntegrityMax);
  const auto after = [&](Interval old) {
    return surviving(Op::min, result_of(effect, old, operand), most);
  };
  const Interval result = after(space_.get(box, kIntegrity));
  const Interval full = after(box.slots[space_.full_integrity()]);
  if (result.low <= 0) {
    Box crashed = box;
    space_.set(crashed, kIntegrity, point(0));
    if (full.low <= 0) end(kDefeat, crashed);
    if (full.high > 0) end(kWear, crashed);
  }
  if (result.high <= 0) return box.clear();
  space_.set(box, kIntegrity, clamped(result, {1, kMaxFixed}));
  box.slots[space_.full_integrity()] = clamped(full, {1, kMaxFixed});
}

}  // namespace animbus
