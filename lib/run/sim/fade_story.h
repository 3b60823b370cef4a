#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/state.h"

// What a trace says of fades and offsets. All of it is about the machine at hand.

namespace animbus {

/// As it enters a phase: "fading in for 0.1 s, from 40% of its loop". Empty if there is neither.
std::string entrance_story(const Scene& scene, const State& state);

/// The roads of those ops that are due now, and whose `when` holds.
std::vector<RoadId> ready_roads(const Program& program, const State& state,
                                std::span<const FlowOp> ops, bool on_time);

/// Why its fade keeps it from trying a road.
std::string fade_excuse(const Scene& scene, const State& state);

}  // namespace animbus
