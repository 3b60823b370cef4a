// How a `BoxStepper` makes boxes alike that differ only in what can no longer matter.

#include "analysis/ranges/box_stepper.h"

namespace animbus {
namespace {

/// As much of a state as `Liveness` asks for.
MachineState resting_at(Place place) {
  if (place.kind == Place::Kind::loop) return {.rest = Rest::loop, .phase = place.id};
  return place.kind == Place::Kind::road ? MachineState{.rest = Rest::transition, .road = place.id}
                                         : MachineState();
}

/// Whether it is a variable of the bus, and no constant.
bool can_change(const Scene& scene, const BoxSpace::Content& content) {
  return content.variable != kNone && content.variable < std::ssize(scene.variables) &&
         !is_point(content.declared);
}

}  // namespace

void BoxStepper::forget(Place place, Box& box) const {
  const auto set = [&](VarId id, Interval values) { space_.move(box, space_.slot_of(id), values); };
  const bool loops = place.kind == Place::Kind::loop;
  const bool travels = place.kind == Place::Kind::road;
  // Entering sets these anew.
  if (!loops && !(travels && promise_ != nullptr)) {
    for (const VarId id : {kCurrentPhase, kPhaseLoops, kPhaseTime, kProgress}) set(id, point(0));
    if (travels ? scene_.roads[place.id].to_cell != kNone : place.kind == Place::Kind::cell) {
      for (const VarId id : {kCurrentCell, kCellLoops}) set(id, point(0));
    }
  }
  if (loops) set(kProgress, point(0));
  if (space_.full_integrity() != kNone && !may_be_instant(place, box))
    box.slots[space_.full_integrity()] = point(0);
  if (!precision_.is_fine() || !(loops || travels)) return;

  const MachineState resting = resting_at(place);
  const Liveness& liveness = *precision_.liveness;
  const Liveness::Mask dead = liveness.forgotten_in(resting);
  for (Slot slot = 0; slot < space_.first_input(); ++slot) {
    const VarId id = space_.contents()[slot].variable;
    if (!can_change(scene_, space_.contents()[slot])) continue;
    const Interval values = box.slots[slot];
    const Fixed cutoff = liveness.cutoff_in(resting, id);
    const Fold& fold = precision_.relevance->variables[id].fold;
    if ((dead & liveness.bit_of(id)) != 0) {
      set(id, point(scene_.variables[id].start));
    } else if (values.high > cutoff) {
      set(id, {std::min(values.low, cutoff), cutoff});
    } else if (fold.period == 1 && space_.sums_with(id).empty() &&
               (fold.covers(values.low) || fold.covers(values.high))) {
      set(id, {fold.apply(values.low), fold.apply(values.high)});
    }
  }
}

void BoxStepper::unfold(Place place, Box& box) const {
  for (Slot slot = 0; slot < space_.first_input(); ++slot) {
    const BoxSpace::Content& content = space_.contents()[slot];
    if (!can_change(scene_, content)) continue;
    Interval& values = box.slots[slot];
    const Fold& fold = precision_.relevance->variables[content.variable].fold;
    values = hull(fold.undo(values.low), fold.undo(values.high));
    if (values.high >= precision_.liveness->cutoff_in(resting_at(place), content.variable))
      values.high = kMaxFixed;
    values = overlap(values, content.declared);
  }
}

}  // namespace animbus
