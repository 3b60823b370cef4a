#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "run/replay/actor_poses.h"
#include "run/sim/trace.h"

namespace animbus {

/// How things stand once everything at `time` has happened.
struct Frame {
  Fixed time = 0;
  CellId cell = kNone;
  /// In a transition the bus is on a road, and in no phase.
  PhaseId phase = kNone;
  RoadId road = kNone;
  std::vector<PosedActor> actors;
  /// Beside `Scene::layers`.
  std::vector<MachineState> layers;
};

/// Like `trace_run`, with frames among the events, in the order of time: `fps` (in millionths) a
/// second from time 0, and one at the end. The `end` event stays the last of all.
State trace_frames(const Program& program, std::uint64_t seed, std::uint64_t run, Fixed fps,
                   const std::function<void(const TraceEvent&)>& listen,
                   const std::function<void(const Frame&)>& watch);

/// The object that `trace --fps` prints.
Json to_json(const Scene& scene, const Frame& frame);

}  // namespace animbus
