// When an `OpenWorld` stops a run.

#include "lint/search/open_world.h"
#include "model/arithmetic.h"

namespace animbus {

bool OpenWorld::is_stop_seen(const State& state) const {
  for (MachineId id = 0; id < state.machine_count(); ++id) {
    const MachineState& at = state.position(id);
    if (at.rest != Rest::loop) continue;
    const bool looks = !program_.flow[program_.phases[at.phase].at_stop].is_last();
    if (looks || program_.scene->phases[at.phase].is_live()) return true;
  }
  return promise_ != nullptr;
}

Fixed OpenWorld::next_stop(const Program& program, const State& state, Fixed most) {
  if (any_timing) {
    happened.stoppers = any_timing->stop(state, [&] { return choose_freely({}, 2) == 1; });
    return 0;
  }
  most = ScenarioWorld::next_stop(program, state, most);
  // A clock that stands is as good as a loop that goes round.
  happened.finished_loop |= state.position(usage_.focus).stands;
  const bool has_to_stop = most > kMaxFixed;
  if (!has_to_stop && (!is_stop_seen(state) || choose_freely({Matter::Kind::stop}, 2) == 0))
    return most;
  constexpr Fixed kLongWait = 3600 * kOne;
  const Fixed seconds =
      state.slots[kTime] < time_cutoff_ ? pick_moment(state, has_to_stop ? kLongWait : most) : 0;
  if (script != nullptr) script->steps.back().stop = seconds;
  return seconds;
}

// In seconds from now, rising: those before `most` at which a clock meets what it is compared with.
std::vector<Fixed> OpenWorld::telling_moments(const State& state, Fixed most) const {
  std::vector<Fixed> moments;
  for (const Fixed time : usage_.variables[kTime].thresholds)
    moments.push_back(time - state.slots[kTime]);
  for (MachineId id = 0; id < state.machine_count() && !program_.is_plain; ++id) {
    const MachineState& at = state.position(id);
    for (const Fixed time : usage_.variables[kPhaseTime].thresholds) {
      // Past that, a replay and a state of the search differ.
      if (time <= liveness->cutoff_in(at, kPhaseTime))
        moments.push_back(time - state.own(id, kPhaseTime));
    }
    for (const Fixed part : usage_.variables[kProgress].thresholds)
      moments.push_back(narrowed(multiply(part, at.length)) - (at.length - at.left));
  }
  std::erase_if(moments, [&](Fixed seconds) { return seconds <= 0 || seconds >= most; });
  sort_unique(moments);
  return moments;
}

// One moment from each span of time that the conditions tell apart. Moments on a grid keep the
// number of states finite.
Fixed OpenWorld::pick_moment(const State& state, Fixed most) {
  constexpr Fixed kGrid = kOne / 4;
  constexpr Fixed kMoment = kOne / 1000;
  // A replay has the true time, where a state of the search may have dropped it.
  const VariableUse& time = relevance_.variables[kTime];
  const Fixed now = time.in_core && !time.fold.covers(state.slots[kTime]) ? state.slots[kTime] : 0;
  std::vector<Fixed> ends = telling_moments(state, most);
  ends.push_back(most);
  std::vector<Fixed> moments;
  Fixed after = 0;
  for (const Fixed before : ends) {
    const Fixed on_grid = after - modulo(now + after, kGrid) + kGrid;
    if (before - after > 1) moments.push_back(on_grid < before ? on_grid : (after + before) / 2);
    if (before != most) moments.push_back(after = before);
  }
  // The longest waits begin just after a loop does, and end just before one would.
  if (!program_.clocks.empty() && most > 2 * kMoment)
    append(moments, std::array{kMoment, most - kMoment});
  happened.picked_moment = true;
  return moments.empty() ? 0 : moments[choose_freely({}, moments.size())];
}

}  // namespace animbus
