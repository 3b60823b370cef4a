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
  explicit PoseFollower(const Program& code) : program(code), scene(*code.scene), poses(code) {}

  void began_loop(const State& state) {
    if (state.machine != kBus) return;
    const Fixed played = program.is_plain ? 0 : state.length - state.left;
    poses.play(scene.phases[state.phase].play, pace_of(state, played), state.slots[kTime]);
  }
  void began_transition(const State& state) {
    if (state.machine == kBus)
      poses.play(scene.roads[state.road].transition, {}, state.slots[kTime]);
  }
  /// A live phase had its pace set at the rest from which this time has passed.
  void time_passed(const State& state, Fixed seconds) {
    if (state.rest != Rest::loop || !scene.phases[state.phase].is_live()) return;
    poses.change_pace(pace_of(state, played_before(state, seconds)), state.slots[kTime] - seconds);
  }
  void queued_leave(const State& /*state*/, std::int32_t actor) { poses.note_leaving(actor); }
  void emptied_queues(const State& state, Fixed /*integrity_before*/) { poses.change_cast(state); }

  /// The seconds of its loop that a machine had played before the last `seconds` passed.
  static Fixed played_before(const MachineState& at, Fixed seconds) {
    return at.length - at.left - (at.stands ? 0 : seconds);
  }

  ClipPace pace_of(const State& state, Fixed played) const {
    const Phase& phase = scene.phases[state.phase];
    if (!phase.is_live()) return {played, phase.speed};
    const Fixed usual = program.length(program.phases[state.phase].play, state.actor_count());
    const Int128 of_clips = std::clamp<Int128>(multiply(usual, phase.speed), 1, kMaxFixed);
    if (state.length == 0) return {};
    return {played, static_cast<Fixed>(of_clips), state.length, state.stands};
  }

  const Program& program;
  const Scene& scene;
  ActorPoses poses;
};

}  // namespace animbus
