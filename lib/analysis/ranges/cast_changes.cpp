// How a `BoxEvaluator` has actors join and leave.

#include <tuple>
#include <utility>

#include "analysis/ranges/evaluator.h"

namespace animbus {

void BoxEvaluator::queue(Box& box, const Effect& effect) {
  const bool joins = effect.kind == Effect::Kind::join;
  Interval who = point(scene_.exprs[effect.value].value);
  if (!joins) {
    const auto [first, last] = actors_meant(box, effect.value);
    who = {first, last};
  }
  const Slot slot = space_.slot_of(joins ? kJoinQueue : kExitQueue);
  Interval& queued = box.slots[joins ? space_.joiner_types() : space_.leaver_indices()];
  queued = box.slots[slot].high == 0 ? who : hull(queued, who);
  // An actor may be noted to leave already.
  const Interval longer = sum_of(box.slots[slot], {from_bool(joins), kOne});
  const Interval now = clamped(longer, {kOne, space_.contents()[slot].declared.high});
  space_.move(box, slot, !joins && is_point(queued) ? point(kOne) : now);
}

void BoxEvaluator::change_cast(Boxes& boxes) {
  if (!usage_.cast_changes()) return;
  for (Box& box : boxes) change_cast(box);
  partition_.cut(boxes);
  for (Box& box : boxes) space_.settle_shapes(box);
  std::erase_if(boxes, [](const Box& box) { return box.empty(); });
}

void BoxEvaluator::change_cast(Box& box) {
  const auto take = [&](Slot slot) {
    const Interval held = slot != kNone ? box.slots[slot] : point(0);
    space_.move(box, slot, point(0));
    return held;
  };
  box.has_changed_cast = true;
  const Interval aboard = space_.get(box, kActorCount);
  const Interval everyone = {0, aboard.high / kOne - 1};
  Interval joining = take(space_.slot_of(kJoinQueue));
  Interval leaving = take(space_.slot_of(kExitQueue));
  const Interval types = take(space_.joiner_types());
  Interval leavers = clamped(take(space_.leaver_indices()), everyone);
  if (leaving.high >= aboard.low && joining.low == 0) end(kDefeat, box, /*is_deserted=*/true);

  bool by_world = plan == nullptr && usage_.by_scenarios.any();
  if (by_world) {
    if (usage_.by_scenarios.joins) joining.high = kMaxFixed;
    if (usage_.by_scenarios.leaves)
      std::tie(leaving.high, leavers) = std::pair(kMaxFixed, everyone);
  } else if (usage_.by_scenarios.any()) {
    // Nothing, one more at the back, or one less there.
    const std::int32_t answer = plan->decide({Plan::Decision::Kind::cast, kNone, box.turns}, 3);
    by_world = answer != 0;
    if (answer == 1 && usage_.by_scenarios.joins) joining = sum_of(joining, point(kOne));
    if (answer == 2 && usage_.by_scenarios.leaves && aboard.low > kOne && leaving.high == 0)
      std::tie(leaving, leavers) =
          std::pair(point(kOne), Interval{aboard.low / kOne - 1, everyone.high});
  }
  if (joining.high == 0 && leaving.high == 0) return;

  const Interval staying = clamped(change_from(leaving, aboard), {0, kMaxFixed});
  const Interval wanted = sum_of(staying, joining);
  if (wanted.high == 0) return box.clear();
  const Interval now = clamped(wanted, space_.declared(kActorCount));
  const Interval by = change_from(leaving, joining);
  const Interval integrity =
      sum_of(space_.get(box, kIntegrity),
             surviving(Op::multiply, joining, point(scene_.integrity_per_actor)));
  // A cast that can grow no more has not got anywhere.
  space_.move(box, space_.slot_of(kActorCount), now,
              wanted.high > now.high ? hull(by, point(0)) : by);
  const Interval most = space_.get(box, kIntegrityMax);
  space_.set(box, kIntegrity, surviving(Op::min, integrity, most));
  if (space_.full_integrity() != kNone) box.slots[space_.full_integrity()] = most;

  if (!by_world && is_point(joining) && is_point(leaving) && leaving.high <= kOne) {
    ActorSlot possible = joiner_types_;
    std::erase_if(possible, [&](Symbol type) { return !types.contains(type); });
    space_.change_shapes(box, static_cast<std::int32_t>(leaving.low / kOne), leavers,
                         static_cast<std::int32_t>(joining.low / kOne), possible);
  } else {
    box.shapes = BoxSpace::kAnyShape;
  }
  shift_actors(box, staying, joining.high > 0, leaving, leavers);
}

void BoxEvaluator::shift_actors(Box& box, Interval staying, bool may_join, Interval leaving,
                                Interval leavers) {
  for (auto id = static_cast<VarId>(scene_.variables.size()); id < std::ssize(usage_.variables);
       ++id) {
    if (space_.slot_of(id) == kNone) continue;
    const Interval start = point(variable_at(scene_, id).start);
    const std::int32_t rest = usage_.variables[id].input ? 0 : space_.actors_apart();
    for (std::int32_t actor = 0; actor <= rest; ++actor) {
      const bool may_be_new = staying.low <= actor * kOne || (actor == rest && may_join);
      const bool may_move_up = leaving.high > 0 && (leavers.low <= actor || actor == rest);
      if (!may_be_new && !may_move_up) continue;
      const Slot slot = space_.slot_of(id, actor);
      const bool moves_up = leaving.low > 0 && leavers.high <= actor && actor < rest;
      Interval values = box.slots[moves_up ? slot + 1 : slot];
      const auto last =
          static_cast<std::int32_t>(std::min<Fixed>(rest, actor + leaving.high / kOne));
      for (std::int32_t later = actor + 1; may_move_up && later <= last; ++later)
        values = hull(values, box.slots[space_.slot_of(id, later)]);
      if (may_be_new) values = staying.high <= actor * kOne ? start : hull(values, start);
      space_.move(box, slot, values);
    }
  }
}

}  // namespace animbus
