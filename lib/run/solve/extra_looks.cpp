#include "run/solve/extra_looks.h"

#include "engine/stepper.h"

namespace animbus::exact {
namespace {

/// Whether a look finds anything is in doubt as soon as it draws.
struct LookProbe : StillWorld, Unobserved {
  bool has_found = false;

  bool chance(Fixed /*p*/, Site site) { return range(2, site) == 0; }
  std::size_t pick(std::span<const Fixed> sums, Site site) { return range(std::ssize(sums), site); }
  std::int64_t range(std::int64_t /*n*/, Site /*site*/) {
    has_found = true;
    return 0;
  }
  void took(const State& /*state*/, RoadId /*road*/) { has_found = true; }
};

bool look_finds_something(const Program& program, State state, MachineId machine) {
  // No other is to take a turn.
  for (MachineId id = 0; id < state.machine_count(); ++id) {
    MachineState& at = state.position(id);
    at.left = std::max<Fixed>(at.left, 1);
  }
  state.position(machine).is_due = true;
  state.position(machine).fade.is_new = false;
  LookProbe probe;
  Stepper<LookProbe&, LookProbe&, LookProbe&> stepper(program, std::move(state), probe, probe,
                                                      probe);
  stepper.step();
  return probe.has_found || stepper.state.ended();
}

}  // namespace

void ExtraLooks::note_max_time(const Program& program, const State& state) {
  for (MachineId id = 0; id < state.machine_count(); ++id) {
    if (state.position(id).left == 0) {
      ending_at_max_time[id] = true;
    } else if (!moving_at_max_time[id]) {
      moving_at_max_time[id] = look_finds_something(program, state, id);
    }
  }
}

void ExtraLooks::note_rest(const Program& program, const State& state) {
  for (MachineId id = 0; id < state.machine_count(); ++id) {
    const Fade& fade = state.position(id).fade;
    if (fade.is_new && fade.held == 0 && !moving_in_fade[id])
      moving_in_fade[id] = look_finds_something(program, state, id);
  }
}

}  // namespace animbus::exact
