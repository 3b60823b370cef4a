#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "engine/scenario_world.h"
#include "engine/stepper.h"
#include "run/sim/seeded_chance.h"
#include "support/scenes.h"

namespace animbus::test {

/// One run of a scene's first scenario.
class LoggedRun {
 public:
  explicit LoggedRun(const std::string& yaml) : scene_(scene_from(yaml)) {
    const Program program = compile(scene_, scene_.scenarios.front());
    Stepper<SeededChance, ScenarioWorld, Logger> stepper(program, initial_state(program),
                                                         SeededChance(0, 0), {}, {{}, this});
    stepper.finish();
    end = stepper.state;
  }

  /// The final value of a variable. One of the scene's own comes before a built-in.
  double operator[](std::string_view name) const {
    const auto& all = scene_.variables;
    const auto found = std::ranges::find(all.rbegin(), all.rend(), name, &Variable::name);
    return to_double(end.slots.at(all.rend() - found - 1));
  }

  /// Each phase that was entered, and when: `a@0 b@1.5`.
  std::string entries;
  /// Each loop that was finished, likewise.
  std::string loops;
  std::vector<std::string> roads;
  State end;

 private:
  struct Logger : Unobserved {
    LoggedRun* run;

    void note(std::string& log, const State& state) const {
      log += (log.empty() ? "" : " ") + run->scene_.phases[state.phase].name + "@" +
             format_fixed(state.slots[kTime]);
    }
    void entered_phase(const State& state) const { note(run->entries, state); }
    void finished_loop(const State& state) const { note(run->loops, state); }
    void took(const State& /*state*/, RoadId road) const {
      run->roads.push_back(run->scene_.roads[road].key);
    }
  };

  Scene scene_;
};

/// A scene with the stage `s`, which starts in its phase `a`, the depot `d`, the numbers `x` and
/// `y`, the boolean `on` and the trigger `go`. `more` stands at the top level, and `stage` in `s`.
struct Sketch {
  std::string phases;
  std::string stage;
  std::string layers;
  std::string scenario = "max_time: 4";
  std::string more;

  LoggedRun run() const {
    return LoggedRun(
        "vars: {x: 0, y: 0, on: false, go: trigger}\ntickets: {t: {roads: s}}\ndepots: {d: }\n"
        "stages: {s: {ignitions: a, phases: {" +
        phases + "}, " + stage + "}}\n" + (layers.empty() ? "" : "layers: {" + layers + "}\n") +
        "scenarios: {only: {" + scenario + "}}\n" + more);
  }
};

/// A scenario of 4 s with one effect.
inline std::string at_time(const std::string& seconds, const std::string& effect) {
  return "max_time: 4, timeline: [{wait: " + seconds + "}, {do: " + effect + "}]";
}

}  // namespace animbus::test
