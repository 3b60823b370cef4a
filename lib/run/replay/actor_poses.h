#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/state.h"

namespace animbus {

/// By `PoseChannel`. `y` is up, and `rotation` is in degrees, anticlockwise.
using Pose = std::array<Fixed, kPoseChannels>;
inline constexpr Pose kRestPose = {0, 0, 0, kOne, kOne};

struct PosedActor {
  /// Counts the actors in the order in which they came aboard, from 0.
  std::int32_t id = 0;
  Symbol type = kEmptyText;
  /// What it plays, after the scenario's overrides; `kNone` for plain seconds.
  ClipId clip = kNone;
  /// With the scenario's anchor applied.
  Pose pose = kRestPose;
};

/// How far a loop or a transition has come, and how fast its clips play.
struct ClipPace {
  /// The seconds of it that count as played already.
  Fixed played = 0;
  /// Clips play `clip_seconds` in so many `seconds`. Both are above 0.
  Fixed clip_seconds = kOne;
  Fixed seconds = kOne;
  bool stands = false;
};

/// The actors aboard, as their clips' actions move them.
///
/// A pose is never reset. Each loop or transition starts its clip's action afresh from the pose
/// that the actor has, and the pose stays as it is when the action ends or is cut short. One that
/// starts at an offset does only the rest of its action. A pose does not depend on when or how
/// often it is looked at.
///
/// Times never go back from call to call. Any call may throw `Failure` for an action that spins,
/// overflows or takes more than the program's limit of work.
class ActorPoses {
 public:
  explicit ActorPoses(const Program& program);
  ~ActorPoses();

  /// A loop or a transition begins.
  void play(const Playback& playback, const ClipPace& pace, Fixed now);
  /// From now on, what is playing has another pace.
  void change_pace(const ClipPace& pace, Fixed now);
  void note_leaving(std::int32_t actor);
  /// After the queues are emptied.
  void change_cast(const State& state);

  std::vector<PosedActor> at(Fixed now);
  /// Whether an action was still running at the last time given.
  bool is_moving() const;
  std::int32_t id_of(std::int32_t actor) const;
  /// Counts work done for the poses against the same limit.
  void spend(Int128 work);

 private:
  struct Puppet;
  class ClipHost;

  void board(Symbol type);
  void start_action(Puppet& puppet);
  Pose start_that_leads_to(const Puppet& puppet);
  Pose pose_at(Puppet& puppet, Fixed now);

  const Program& program_;
  /// By `ClipId`.
  std::vector<ClipId> stand_ins_;
  std::vector<Timeline> actions_;
  std::vector<Puppet> puppets_;
  std::int32_t boarded_ = 0;
  Fixed began_ = 0;
  ClipPace pace_;
  Int128 work_ = 0;
};

/// `pose`, which is measured from the place and rotation of `anchor`, as seen from outside.
Pose anchored(const Pose& pose, const Pose& anchor);

}  // namespace animbus
