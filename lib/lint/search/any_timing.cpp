#include "lint/search/any_timing.h"

#include <numeric>

#include "analysis/packing.h"
#include "model/walk.h"

namespace animbus {
namespace {

bool goes_by_a_clock(const Scene& scene, const Road& road) {
  return std::ranges::any_of(variables_in(scene, {road.offset}), is_timer);
}

}  // namespace

bool AnyTiming::covers(const Program& program, const Liveness& liveness) {
  constexpr MachineId kMostMachines = 12;
  const Scene& scene = *program.scene;
  // In all these, what a machine has left depends on when another stop came.
  for (PhaseId id = 0; id < std::ssize(scene.phases); ++id) {
    if (scene.phases[id].is_live() || has_source_clock(program, id)) return false;
  }
  const auto blurs_phase_time = [&](const Road& road) {
    return goes_by_a_clock(scene, road) && scene.variables[kPhaseTime].used &&
           liveness.cutoff_in({.rest = Rest::loop, .phase = road.to_phase}, kPhaseTime) > 0;
  };
  return std::ranges::none_of(scene.roads, blurs_phase_time) && program.timeline.strands.empty() &&
         scene.machine_count() <= kMostMachines;
}

AnyTiming::AnyTiming(const Program& program, Ask ask)
    : program_(program),
      ask_(std::move(ask)),
      fade_clocks_(program.scene->machine_count()),
      in_vague_offset_(program.nodes.size()) {
  const Scene& scene = *program.scene;
  std::iota(fade_clocks_.begin(), fade_clocks_.end(), 0);
  owners_ = fade_clocks_;
  for (const Road& road : scene.roads) {
    if (!goes_by_a_clock(scene, road)) continue;
    for_each_node(scene, road.offset, [&](ExprId id) { in_vague_offset_[id] = true; });
    const MachineId machine = scene.machine_of(road);
    if (!road.fades() || fade_clocks_[machine] != machine) continue;
    fade_clocks_[machine] = end_of(owners_);
    owners_.push_back(machine);
  }
  seconds_.resize(owners_.size());
  reset();
}

void AnyTiming::reset() {
  zone_ = ClockZone(debt_clock() + 1);
  vague_ = 0;
}

Fixed AnyTiming::time_to_stop_by(const State& state, std::int32_t clock) const {
  const MachineId machine = owners_[clock];
  const Seconds left = time_to_stop(program_, state.position(machine));
  if (fade_clocks_[machine] == machine) return left.least();
  return clock == machine ? left.playing : left.fading;
}

std::uint32_t AnyTiming::running_clocks(const State& state) const {
  std::uint32_t clocks = 0;
  for (std::int32_t clock = 0; clock < debt_clock(); ++clock) {
    const bool runs = owners_[clock] == clock || state.position(owners_[clock]).fade.left > 0;
    clocks |= runs ? 1U << clock : 0;
  }
  return clocks;
}

void AnyTiming::wait(const State& state) {
  zone_.let_time_pass();
  for (std::int32_t clock = 0; clock < debt_clock(); ++clock) {
    const Fixed most = time_to_stop_by(state, clock);
    most == kNever ? zone_.forget(clock) : zone_.narrow(clock, {0, most});
  }
}

void AnyTiming::pack(std::string& key) const { pack_word(key, vague_); }

void AnyTiming::add_zone_to(Vertex vertex, const State& state) {
  if (state.is_at_rest()) wait(state);
  const std::vector<Promise>& promises = program_.scene->promises;
  const bool is_owed = !promises.empty() && promises.front().age != kNone &&
                       state.slots[promises.front().active] != 0;
  if (!is_owed) zone_.forget(debt_clock());
  if (vertex == end_of(zones_)) {
    zones_.push_back(zone_);
    has_grown_.push_back(true);
  }
  if (zones_[vertex].add(zone_)) has_grown_[vertex] = true;
}

void AnyTiming::unpack(std::string_view& key) {
  vague_ = static_cast<std::uint32_t>(unpack_word(key));
  zone_ = taken_up_;
}

void AnyTiming::take_up(Vertex vertex) {
  has_grown_[vertex] = false;
  taken_up_ = zones_[vertex];
}

std::uint32_t AnyTiming::stop(const State& state, const std::function<bool()>& leaves_one_out) {
  wait(state);
  std::uint32_t clocks = 0;
  for (std::int32_t clock = 0; clock < debt_clock(); ++clock) {
    const Fixed most = time_to_stop_by(state, clock);
    const Interval passed = zone_.readings(clock);
    const bool brings_it = passed.high == most && (passed.low == most || !leaves_one_out());
    if (most != kNever) zone_.narrow(clock, brings_it ? point(most) : Interval{0, most - 1});
    seconds_[clock] = brings_it ? most : 0;
    clocks |= brings_it ? 1U << clock : 0;
  }
  for (std::int32_t clock = 0; clock < debt_clock(); ++clock) {
    if (seconds_[clock] > 0) zone_.restart(clock);
  }
  return clocks;
}

// The loop starts at one of the moments that bring a stop, and its clock makes up the rest.
Fixed AnyTiming::offset(const State& state, RoadId road, Fixed part) {
  const Road& it = program_.scene->roads[road];
  vague_ &= ~(1U << state.machine);
  if (fade_clocks_[state.machine] != state.machine) zone_.restart(fade_clocks_[state.machine]);
  if (it.offset == kNone || !in_vague_offset_[it.offset]) return part;
  vague_ |= 1U << state.machine;
  std::vector<Fixed> parts = {0, kOne};
  for (const FlowOp& op : program_.ops_from(program_.phases[it.to_phase].at_stop)) {
    if (op.code != FlowOp::Code::choose || op.id == kNone) continue;
    const Range own = program_.timetables[op.id].exit_parts;
    append(parts, std::span(program_.exit_parts).subspan(own.begin, own.size()));
  }
  return parts[ask_(it.offset, end_of(parts))];
}

void AnyTiming::began_loop(const State& state) {
  const bool was_vague = is_vague(state.machine);
  vague_ &= ~(1U << state.machine);
  if (!was_vague || state.left == 0) return zone_.restart(state.machine);
  zone_.forget(state.machine);
  zone_.narrow(state.machine, {0, time_to_stop_by(state, state.machine) - 1});
}

bool AnyTiming::keeps(VarId variable) const {
  return is_timer(variable) || program_.scene->variables[variable].is_clock;
}

Interval AnyTiming::values_of(const State& state, VarId variable) const {
  const Fixed held = state.slots[variable];
  if (variable == kTime) return {held, kMaxFixed};
  if (!is_timer(variable)) return sum_of(point(held), zone_.readings(debt_clock()));
  if (state.phase == kNone) return point(0);
  const Interval all = program_.ranges[variable];
  if (state.road != kNone || is_vague(state.machine)) return all;
  if (state.left == 0) return point(held);
  const Interval passed = clamped(zone_.readings(state.machine), {0, state.left});
  if (variable == kPhaseTime) return sum_of(point(held), passed);
  const Interval played = sum_of(point(state.length - state.left), passed);
  return hull(point(held), surviving(Op::divide, played, point(state.length)));
}

bool AnyTiming::test(const State& state, VarId variable, Interval within, ExprId expr) {
  const Interval values = values_of(state, variable);
  const Interval inside = overlap(values, within);
  return !is_empty(inside) && (inside == values || ask_(expr, 2) == 1);
}

bool AnyTiming::can_read(const State& state, VarId variable, ExprId expr) const {
  return (expr != kNone && in_vague_offset_[expr]) ||
         values_of(state, variable) == point(state.slots[variable]);
}

}  // namespace animbus
