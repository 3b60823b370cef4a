// What a `BoxStepper` does with fades, offsets and live speeds.

#include <utility>

#include "analysis/ranges/box_stepper.h"

namespace animbus {

void BoxStepper::survey_timing() {
  const Box anywhere = space_.anywhere();
  // An evaluator of its own, so that these reads do not count as made.
  Budget unlimited(kMaxFixed);
  BoxEvaluator bounds(scene_, usage_, space_, partition_, unlimited);
  live_lengths_.resize(scene_.phases.size());
  for (PhaseId id = 0; id < std::ssize(scene_.phases); ++id) {
    const Phase& phase = scene_.phases[id];
    if (!phase.is_live()) continue;
    const Interval given = phase.live_length != kNone ? bounds.value(anywhere, phase.live_length)
                                                      : length(anywhere, phase.play);
    const Interval seconds =
        surviving(Op::divide, clamped(given, {0, kMaxFixed}), point(phase.speed));
    const Interval speed = bounds.value(anywhere, phase.live_speed);
    Interval& loop = live_lengths_[id] =
        surviving(Op::divide, seconds, clamped(speed, {1, kMaxFixed}));
    // A change of speed rounds what is left.
    loop.low = std::max<Fixed>(loop.low / 2, seconds.low > 0 ? 1 : 0);
    loop.high = speed.low <= 0 || loop.high >= kFarOff ? kMaxFixed : 2 * loop.high + 1;
  }
  is_cut_target_.resize(scene_.phases.size());
  for (const Road& road : scene_.roads) {
    has_interruptions_ |= road.interrupted_by != Interruption::none || road.cuts_fades;
    if (road.interrupted_by >= Interruption::target) is_cut_target_[road.to_phase] = true;
  }
  for (const Road& road : scene_.roads) {
    Interval& fade = fades_.emplace_back(point(road.fade));
    if (road.fade_share == 0) continue;
    const std::vector<PhaseId> sources = sources_of(road);
    budget_.spend(std::ssize(sources) / 8);
    Interval loop = loop_length(sources.front(), anywhere);
    for (const PhaseId source : sources) loop = hull(loop, loop_length(source, anywhere));
    if (loop.high >= kMaxFixed) loop.low = 0;
    fade = {std::max(road.fade, share_of(road.fade_share, loop.low)),
            std::max(road.fade, std::min(share_of(road.fade_share, loop.high), kMaxFixed))};
  }
}

Interval BoxStepper::loop_length(PhaseId phase, const Box& box) const {
  const Phase& it = scene_.phases[phase];
  if (it.is_live()) return live_lengths_[phase];
  return surviving(Op::divide, length(box, it.play), point(it.speed));
}

Interval BoxStepper::offset_of(RoadId entrance) const {
  if (entrance == kNone) return point(0);
  const Operand& offset = program_.roads[entrance].offset;
  return offset.is_constant() ? clamped(point(offset.constant), {0, kOne}) : Interval{0, kOne};
}

std::vector<PhaseId> BoxStepper::sources_of(const Road& road) const {
  // A road of a fade's target leaves the source as it is.
  if (road.from_phase != kNone && !is_cut_target_[road.from_phase]) return {road.from_phase};
  return scene_.cells[scene_.phases[road.to_phase].stage].phases;
}

Interval BoxStepper::time_in_phase(Place loop, const Box& box) const {
  const Interval first = length_at({Place::Kind::loop, loop.id, loop.entrance}, box);
  if (loop.loops == kManyFadingLoops) return {0, kMaxFixed};
  return sum_of(first, scaled(loop_length(loop.id, box), loop.loops));
}

void BoxStepper::choose_in_fade(const FlowOp& op, Whereabouts here, const Box& box) {
  const auto go_through = [&](std::span<const FadeList> lists, Box& open) {
    for (const FadeList& list : lists) {
      if (list.groups.empty() || open.empty()) continue;
      cutting_ = list.whose;
      choose({.moment = op.moment, .range = list.groups, .detail = op.detail}, here, open);
    }
    cutting_.reset();
  };
  const Road& road = scene_.roads[fading_.entrance];
  constexpr std::size_t kFromAnyLists = 2;
  Box open = box;
  go_through(std::span<const FadeList>(lists_in_fade(program_, fading_.entrance, kNone))
                 .first(kFromAnyLists),
             open);
  const std::vector<RoadId> from_any = sure_roads_;
  for (const PhaseId source : road.can_be_cut_by_source() ? sources_of(road) : std::vector{kNone}) {
    if (open.empty() || budget_.is_spent()) break;
    budget_.spend(1);
    Box rest = open;
    go_through(std::span<const FadeList>(lists_in_fade(program_, fading_.entrance, source))
                   .subspan(kFromAnyLists),
               rest);
    sure_roads_ = from_any;
  }
}

}  // namespace animbus
