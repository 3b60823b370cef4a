#include "run/sim/fade_story.h"

#include <fmt/core.h>

#include "base/text.h"
#include "engine/interpreter.h"
#include "engine/timing.h"
#include "run/sim/seeded_chance.h"

namespace animbus {

std::string entrance_story(const Scene& scene, const State& state) {
  std::vector<std::string> parts;
  if (state.fade.left > scene.frame)
    parts.push_back(fmt::format("fading in for {} s", format_fixed(state.fade.left)));
  if (state.offset > 0)
    parts.push_back(fmt::format("from {}% of its loop", format_fixed(state.offset * 100)));
  return join(parts, ", ");
}

std::vector<RoadId> ready_roads(const Program& program, const State& state,
                                std::span<const FlowOp> ops, bool on_time) {
  Interpreter<SeededChance, StillWorld, Unobserved> asker(program, state, SeededChance(0, 0), {},
                                                          {});
  const auto is_ready = [&](const Candidate& one) {
    const bool is_due =
        one.exit_part == 0 ||
        (on_time && exit_moment(one.exit_part, state.length) == state.length - state.left);
    return is_due && !one.is_closed_in(state.cell, state.phase) &&
           asker.quietly([&] { return asker.holds(one.when); });
  };
  std::vector<RoadId> ready;
  for (const FlowOp& op : ops) {
    if (op.code != FlowOp::Code::choose) continue;
    for (const Candidate& one : program.candidates_of(op)) {
      if (is_ready(one)) ready.push_back(one.road);
    }
  }
  return ready;
}

std::string fade_excuse(const Scene& scene, const State& state) {
  const auto after = [&](Fixed seconds) { return format_fixed(state.slots[kTime] + seconds); };
  if (state.fade.held > 0)
    return fmt::format("the first frame of the fade lasts until {} s", after(state.fade.held));
  if (state.fade.is_new) return "the fade has only just begun";
  return fmt::format("{} is fading in until {} s", scene.phases[state.phase].key,
                     after(state.fade.left));
}

}  // namespace animbus
