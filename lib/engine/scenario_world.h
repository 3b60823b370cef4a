#pragma once

#include <algorithm>

#include "engine/policies.h"
#include "engine/timeline.h"
#include "model/arithmetic.h"

namespace animbus {

/// Lets a timeline move a bus's variables, for one moment in time.
template <class Bus>
class BusTimelineHost {
 public:
  explicit BusTimelineHost(Bus& bus) : bus_(bus), steps_(bus.state.instant_steps) {}

  bool begin_step(const Timeline::Step& /*step*/) {
    if (++steps_ > bus_.program.limits.max_instant_steps) {
      return bus_.state.end(Ending::timeline_spin);
    }
    if (bus_.program.timeline.reacts) bus_.state.instant_steps = steps_;
    return bus_.spend(1);
  }
  Fixed evaluate(ExprId expr) { return bus_.evaluate(expr); }
  Fixed read(const Move& move) { return bus_.state.slots[move.target]; }
  bool write(const Move& move, Int128 value) {
    bus_.observer.running(bus_.state, Hook::timeline);
    return bus_.write(move.target, narrowed(value));
  }
  bool run(Block effects) { return bus_.run(Hook::timeline, effects); }
  bool check_length(Fixed seconds, ExprId expr) {
    if (seconds < 0) bus_.state.end(Ending::negative_length, expr);
    return !bus_.state.ended();
  }
  bool test(const Timeline::Step& wait_until, bool& holds) {
    holds = bus_.holds(wait_until.until);
    if (bus_.state.ended()) return false;
    bus_.observer.waited_until(bus_.state, wait_until, holds);
    return true;
  }

 private:
  Bus& bus_;
  std::int64_t steps_;
};

/// The world that the program's scenario describes.
struct ScenarioWorld : StillWorld {
  template <class Bus>
  bool start(Bus& bus) {
    if (!apply_settings(bus)) return false;
    if (bus.state.timeline.empty()) return true;
    BusTimelineHost<Bus> host(bus);
    return TimelinePlayer(bus.program.timeline, bus.state.timeline.data(), host).start();
  }

  template <class Bus>
  static bool apply_settings(Bus& bus) {
    for (const Setting& setting : bus.program.scenario->set) {
      bus.observer.running(bus.state, Hook::set);
      if (!bus.write(setting.variable, setting.value)) return false;
    }
    return true;
  }

  Fixed next_stop(const Program& program, const State& state, Fixed most) {
    if (state.timeline.empty()) return most;
    return std::min(most, time_to_next_end(program.timeline, state.timeline.data()));
  }

  template <class Bus>
  bool stop(Bus& bus, Fixed seconds) {
    if (bus.state.timeline.empty()) return true;
    BusTimelineHost<Bus> host(bus);
    return TimelinePlayer(bus.program.timeline, bus.state.timeline.data(), host).advance(seconds);
  }

  template <class Bus>
  Reaction react(Bus& bus) {
    BusTimelineHost<Bus> host(bus);
    return TimelinePlayer(bus.program.timeline, bus.state.timeline.data(), host).react();
  }

  template <class Bus>
  bool each_loop(Bus& bus) {
    return bus.run(Hook::each_loop, bus.program.each_loop);
  }
};

}  // namespace animbus
