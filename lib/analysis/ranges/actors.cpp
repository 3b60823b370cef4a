// What a `BoxEvaluator` does with actors: the first few have slots of their own, and one more slot
// covers the rest, however many they are.

#include <utility>

#include "analysis/ranges/evaluator.h"

namespace animbus {

std::pair<std::int32_t, std::int32_t> BoxEvaluator::actors_meant(const Box& box, ExprId number) {
  constexpr auto kLast = static_cast<std::int32_t>(kMaxActors - 1);
  if (number == kNone)
    return {hand_.actor,
            hand_.is_exact || hand_.actor < space_.actors_apart() ? hand_.actor : kLast};
  const Interval numbers = value(box, number);
  const Expr& node = scene_.exprs[number];
  const bool is_last = node.op == Op::variable && node.value == kActorCount;
  const bool whole =
      is_point(numbers) ? is_whole(numbers.low) : is_always_whole(scene_, usage_, number);
  if (!is_last && (!whole || numbers.low < kOne || numbers.high > space_.get(box, kActorCount).low))
    note_fault(box);
  const auto index = [&](Fixed of) {
    return static_cast<std::int32_t>(std::clamp<Fixed>(of / kOne - 1, 0, kLast));
  };
  return {index(numbers.low), index(numbers.high)};
}

BoxEvaluator::Target BoxEvaluator::target_of(const Box& box, const Expr& node) {
  const VarId variable = variable_named(scene_, node);
  const auto [first, last] = actors_meant(box, node.a);
  Target target = {space_.slot_of(variable, first), space_.slot_of(variable, last)};
  target.is_sure =
      target.first != kNone && target.first == target.last &&
      !usage_.variables[variable].changes_outside() &&
      (!space_.contents()[target.first].is_shared || (node.a == kNone && hand_.is_alone));
  return target;
}

bool BoxEvaluator::looks_at_others(ExprId expr) const {
  bool found = false;
  for_each_node(scene_, expr, [&](ExprId id) {
    const Expr& node = scene_.exprs[id];
    found |= goes_through_actors(node.op) || (node.op == Op::actor_var && node.a != kNone);
  });
  return found;
}

std::int32_t BoxEvaluator::first_of_the_rest(const Box& box) const {
  const Interval aboard = space_.get(box, kActorCount);
  const bool knows_types =
      tells_types_ && is_point(aboard) && (box.shapes & BoxSpace::kAnyShape) == 0;
  return std::max(space_.actors_apart(),
                  knows_types ? static_cast<std::int32_t>(aboard.low / kOne) : 0);
}

Split BoxEvaluator::split_for(std::int32_t actor, const Box& box, ExprId condition) {
  const bool is_exact = !box.empty() && actor < first_of_the_rest(box);
  const Hand outer = std::exchange(hand_, {actor, !looks_at_others(condition), is_exact});
  Split parts = split(box, condition);
  hand_ = outer;
  return parts;
}

void BoxEvaluator::take_shared_slots(Box& into, const Box& from) const {
  for (Slot slot = 0; slot < space_.first_input() && !into.empty() && !from.empty(); ++slot) {
    if (!space_.contents()[slot].is_shared) continue;
    into.slots[slot] = from.slots[slot];
    if (!into.moved.empty()) into.moved[slot] = from.moved[slot];
  }
}

Interval BoxEvaluator::over_actors(const Box& box,
                                   const std::function<Interval(std::int32_t)>& amount_of) {
  const Interval aboard = space_.get(box, kActorCount);
  Interval total = point(0);
  const std::int32_t rest = first_of_the_rest(box);
  for (std::int32_t actor = 0; actor <= rest && actor * kOne < aboard.high; ++actor) {
    const Interval meant =
        clamped(sum_of(aboard, point(-actor * kOne)), {0, actor < rest ? kOne : kMaxFixed});
    total = sum_of(total, surviving(Op::multiply, amount_of(actor), meant));
  }
  return total;
}

Interval BoxEvaluator::count(const Box& box, ExprId condition) {
  return over_actors(box, [&](std::int32_t actor) {
    const Split parts = split_for(actor, box, condition);
    return parts.yes.empty() ? point(0) : Interval{from_bool(parts.no.empty()), kOne};
  });
}

Interval BoxEvaluator::sum(const Box& box, ExprId amount) {
  return over_actors(box, [&](std::int32_t actor) {
    const Hand outer = std::exchange(hand_, {actor, false, actor < first_of_the_rest(box)});
    const Interval values = value(box, amount);
    hand_ = outer;
    return values;
  });
}

Split BoxEvaluator::split_for_all(Box box, ExprId condition, bool wanted) {
  Split result = {std::move(box), {}};
  const std::int32_t rest = first_of_the_rest(result.yes);
  const Box all = rest > space_.actors_apart() ? result.yes : Box();
  for (std::int32_t actor = 0; actor <= rest && !result.yes.empty(); ++actor) {
    if (actor * kOne >= space_.get(result.yes, kActorCount).high) break;
    // What held for the one before in a shared slot need not hold for this one.
    const Box so_far = result.yes;
    if (actor > space_.actors_apart()) take_shared_slots(result.yes, all);
    Box absent = result.yes;
    space_.narrow(absent, kActorCount, {.high = actor * kOne});
    space_.narrow(result.yes, kActorCount, {.low = actor * kOne + kOne});
    Split parts = split_for(actor, result.yes, condition);
    Box& failing = wanted ? parts.no : parts.yes;
    // That one of the rest fails says nothing of the others.
    take_shared_slots(failing, result.yes);
    merge(result.no, failing);
    result.yes = std::move(wanted ? parts.yes : parts.no);
    merge(result.yes, absent);
    for (Slot slot = 0; actor > space_.actors_apart() && slot < std::ssize(result.yes.slots);
         ++slot) {
      if (space_.contents()[slot].is_shared)
        result.yes.slots[slot] = hull(result.yes.slots[slot], so_far.slots[slot]);
    }
  }
  return result;
}

void BoxEvaluator::run_for_each_actor(Boxes& boxes, const Effects& body) {
  const Hand outer = hand_;
  for (std::int32_t actor = 0; actor <= space_.actors_apart(); ++actor) {
    Boxes present;
    Boxes absent;
    for (Box& box : boxes) {
      space_.narrow(absent.emplace_back(box), kActorCount, {.high = actor * kOne});
      space_.narrow(box, kActorCount, {.low = actor * kOne + kOne});
      if (!box.empty()) present.push_back(std::move(box));
    }
    hand_ = {actor};
    if (actor < space_.actors_apart()) {
      run(present, body);
    } else {
      for (Box& box : present) run_for_the_rest(box, body);
      partition_.cut(present);
    }
    boxes.clear();
    partition_.gather(boxes, std::move(present));
    partition_.gather(boxes, std::move(absent));
  }
  hand_ = outer;
}

// The actors need not all go one way, so what comes of it is one box.
void BoxEvaluator::run_merged(Box& box, const Effects& body, Hand hand) {
  hand_ = hand;
  Boxes boxes;
  boxes.push_back(std::move(box));
  run(boxes, body);
  box = {};
  for (const Box& one : boxes) merge(box, one);
}

void BoxEvaluator::run_for_the_rest(Box& box, const Effects& body) {
  constexpr Fixed kFewActors = 8 * kOne;
  const std::int32_t first = space_.actors_apart();
  bool is_alone = true;
  bool adds_up = false;
  for_each_effect(body, [&](const Effect& effect) {
    is_alone &= effect.kind != Effect::Kind::each_actor &&
                std::ranges::none_of(effect.when, [&](ExprId id) { return looks_at_others(id); });
    for (const ExprId id : {effect.target, effect.value, effect.chance})
      is_alone &= !looks_at_others(id);
    adds_up |= effect.kind != Effect::Kind::branch &&
               (effect.target == kNone || scene_.exprs[effect.target].op == Op::variable);
  });
  if (is_alone && !adds_up) return run_merged(box, body, {first, true});

  const Interval actors = sum_of(space_.get(box, kActorCount), point(-first * kOne));
  const Box before_all = box;
  Box before_any = box;
  Box after;
  for (Fixed done = kOne; done <= actors.high && !budget_.is_spent(); done += kOne) {
    merge(before_any, box);
    run_merged(box, body, {first, false});
    if (box.empty()) break;
    if (done < std::min(actors.low, kFewActors)) continue;
    const Box before = after;
    if (!merge(after, box)) break;
    if (actors.high > kFewActors && !before.empty()) space_.widen(before, after, true);
    box = after;
  }
  box = std::move(after);
  if (!is_alone || box.empty()) return;

  // Each has had the body run once, on values that nobody else had changed.
  take_shared_slots(before_any, before_all);
  run_merged(before_any, body, {first, true});
  take_shared_slots(box, before_any);
}

}  // namespace animbus
