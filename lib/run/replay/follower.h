#pragma once

#include "engine/policies.h"
#include "run/replay/actor_poses.h"

namespace animbus {

/// The times of the frames at some rate. Frame 0 is at time 0.
class FrameClock {
 public:
  /// `fps` is in millionths, above 0 and at most `kMostFps`.
  explicit FrameClock(Fixed fps) : fps_(fps) {}

  static constexpr Fixed kMostFps = 1000 * kOne;

  Int128 time_of(std::int64_t frame) const { return divide_rounded(frame * kSquare, Int128{fps_}); }

  /// The first frame at or after `time`.
  std::int64_t first_from(Fixed time) const {
    const auto frame = static_cast<std::int64_t>(Int128{time} * fps_ / kSquare);
    return time_of(frame) < time ? frame + 1 : frame;
  }

 private:
  static constexpr Int128 kSquare = Int128{kOne} * kOne;

  Fixed fps_;
};

/// An observer that keeps the poses in step with the bus.
struct PoseFollower : Unobserved {
  explicit PoseFollower(const Program& program) : scene(*program.scene), poses(program) {}

  void began_loop(const State& state) {
    const Phase& phase = scene.phases[state.phase];
    poses.play(phase.play, phase.speed, state.slots[kTime]);
  }
  void began_transition(const State& state) {
    poses.play(scene.roads[state.road].transition, kOne, state.slots[kTime]);
  }
  void queued_leave(const State& /*state*/, std::int32_t actor) { poses.note_leaving(actor); }
  void emptied_queues(const State& state, Fixed /*integrity_before*/) { poses.change_cast(state); }

  const Scene& scene;
  ActorPoses poses;
};

}  // namespace animbus
