#include "engine/timing.h"

namespace animbus {

Fixed next_due(const Road& road, Fixed length, Fixed played) {
  const Fixed exit_time = road.exit_time.value_or(kOne);
  const Fixed part = exit_time % kOne;
  const Int128 first =
      Int128{exit_time / kOne} * length + (part != 0 ? exit_moment(part, length) : 0);
  if (first >= played) return in_bounds(first) ? static_cast<Fixed>(first) : kNever;
  return exit_time > kOne ? kNever : played + modulo(static_cast<Fixed>(first) - played, length);
}

bool has_source_clock(const Program& program, PhaseId phase) {
  const Scene& scene = *program.scene;
  const auto waits = [&](RoadId id) { return !scene.roads[id].immediate; };
  const Phase& it = scene.phases[phase];
  return program.keeps_sources && !scene.source_clock_is_unknown &&
         (program.cells[it.stage].cuts_fades || std::ranges::any_of(it.roads, waits));
}

Fixed last_source_exit_time(const Program& program, PhaseId phase) {
  const Scene& scene = *program.scene;
  const Phase& it = scene.phases[phase];
  Fixed last = kOne;
  const auto go_through = [&](const std::vector<RoadId>& roads) {
    for (const RoadId id : roads) last = std::max(last, scene.roads[id].exit_time.value_or(0));
  };
  go_through(it.roads);
  if (program.cells[it.stage].cuts_fades) go_through(scene.cells[it.stage].from_any);
  return last;
}

Fixed time_to_exit_part(const Program& program, PhaseId phase, Fixed length, Fixed played) {
  Fixed next = length;
  for (const FlowOp& op : program.ops_from(program.phases[phase].at_stop)) {
    if (op.code != FlowOp::Code::choose || op.id == kNone) continue;
    const Range own = program.timetables[op.id].exit_parts;
    const std::span parts(&program.exit_parts[own.begin], own.size());
    const auto later = std::ranges::partition_point(
        parts, [&](Fixed part) { return exit_moment(part, length) <= played; });
    if (later != parts.end()) next = std::min(next, exit_moment(*later, length));
  }
  return next - played;
}

Seconds time_to_stop(const Program& program, const MachineState& at) {
  Seconds soonest = {at.left, kNever};
  if (at.rest != Rest::loop) return soonest;
  if (at.stands) soonest.playing = kNever;
  if (!at.stands && program.phases[at.phase].has_exit_parts)
    soonest.playing = time_to_exit_part(program, at.phase, at.length, at.length - at.left);
  const Fade& fade = at.fade;
  if (fade.left == 0) return soonest;
  soonest.fading = fade.held > 0 ? fade.held : fade.left;
  if (fade.source_played == kNone) return soonest;
  for (const FadeList& list : lists_in_fade(program, fade.road, fade.source)) {
    if (!goes_by_source(program, list.whose, at.cell)) continue;
    for (const Candidate& one : program.candidates_in(list.groups)) {
      const Road& road = program.scene->roads[one.road];
      if (road.immediate || !may_cut(*program.scene, one.road, fade.road)) continue;
      const Fixed due = next_due(road, fade.source_length, fade.source_played + 1);
      soonest.fading = std::min(soonest.fading, due - fade.source_played);
    }
  }
  return soonest;
}

Fixed time_to_any_stop(const Program& program, const State& state) {
  Fixed soonest = kNever;
  for (MachineId id = 0; id < state.machine_count(); ++id)
    soonest = std::min(soonest, time_to_stop(program, state.position(id)).least());
  return soonest;
}

bool pass_time_for(const Program& program, State& state, MachineId machine, Seconds passed) {
  const Fixed seconds = passed.playing;
  MachineState& at = state.position(machine);
  const bool plays = at.rest == Rest::loop && !at.stands && seconds > 0;
  if (!at.stands) at.left -= seconds;
  at.is_on_time = at.rest == Rest::loop && seconds > 0;
  if (program.keeps_phase_time && at.phase != kNone) state.own(machine, kPhaseTime) += seconds;
  if (program.keeps_progress && plays)
    state.own(machine, kProgress) = static_cast<Fixed>(divide(at.length - at.left, at.length));
  Fade& fade = at.fade;
  if (fade.left == 0) return false;
  const bool ends_first_frame = fade.held > 0 && fade.held == passed.fading;
  fade.is_new = false;
  fade.left -= passed.fading;
  fade.held = std::max<Fixed>(fade.held - passed.fading, 0);
  if (fade.source_played != kNone) fade.source_played += passed.fading;
  if (fade.left == 0) fade = {};
  return ends_first_frame;
}

std::array<FadeList, 4> lists_in_fade(const Program& program, RoadId id, PhaseId source) {
  using Whose = FadeList::Whose;
  const Scene& scene = *program.scene;
  const Road& road = scene.roads[id];
  const Interruption by = road.interrupted_by;
  std::array<FadeList, 4> lists = {
      {{Whose::scene},
       {Whose::stage, program.cells[scene.phases[road.to_phase].stage].from_any},
       {Whose::source},
       {Whose::target}}};
  if (scene.machine_of(road) == kBus) lists[0].groups = program.from_any;
  if (road.can_be_cut_by_source() && source != kNone)
    lists[2].groups = program.phases[source].roads;
  if (by >= Interruption::target) lists[3].groups = program.phases[road.to_phase].roads;
  if (by == Interruption::target_then_source) std::swap(lists[2], lists[3]);
  if (!road.ordered) return lists;
  bool has_met_it = false;
  for (auto& [whose, groups] : std::span(lists).subspan(1)) {
    if (has_met_it) groups = {};
    const PhaseId owner = whose == Whose::stage    ? kNone
                          : whose == Whose::source ? source
                                                   : road.to_phase;
    if (groups.empty() || owner != road.from_phase) continue;
    has_met_it = true;
    const auto all = std::span(program.groups).subspan(groups.begin, groups.size());
    const auto first_not_above = std::ranges::partition_point(all, [&](Group group) {
      const std::int64_t priority = scene.roads[program.candidates[group.begin].road].priority;
      return priority > road.priority || (road.from_any && priority == road.priority);
    });
    groups.end = groups.begin + static_cast<std::int32_t>(first_not_above - all.begin());
  }
  return lists;
}

}  // namespace animbus
