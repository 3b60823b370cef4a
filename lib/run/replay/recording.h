#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "run/replay/actor_poses.h"
#include "run/sim/trace.h"

namespace animbus {

/// One run, kept so that any moment of it can be looked up. Each list is in the order of time, and
/// an entry holds until the next.
struct Recording {
  /// A machine comes to a place, begins a loop, or changes its pace.
  struct Visit {
    enum class Kind : std::uint8_t { cell, phase, road };

    Fixed time = 0;
    Kind kind = Kind::cell;
    std::int32_t id = kNone;
    /// Of the whole loop or transition, which may be cut short; 0 while it stands.
    Fixed length = 0;
    /// The loops that the bus has finished so far.
    std::int64_t loops = 0;
    /// The part of `length` that is played at `time`.
    Fixed part = 0;
    /// What is left of a fade at `time`.
    Fixed fade = 0;
  };

  /// A variable of the bus or of an actor.
  struct Series {
    struct Value {
      Fixed time = 0;
      Fixed value = 0;
    };

    std::string name;
    Type type = Type::number;
    /// The `id` of its actor, if it has one.
    std::int32_t actor = kNone;
    std::vector<Value> values;
  };

  struct Track {
    struct Key {
      Fixed time = 0;
      ClipId clip = kNone;
      Pose pose = kRestPose;
    };

    Symbol type = kEmptyText;
    Fixed left_at = kNever;
    /// From when it comes aboard.
    std::vector<Key> keys;
  };

  /// Without their `fields`, and without repeated looks.
  std::vector<TraceEvent> events;
  /// By `MachineId`.
  std::vector<std::vector<Visit>> visits;
  /// Only those that change.
  std::vector<Series> series;
  /// By an actor's `id`.
  std::vector<Track> tracks;

  /// The run was too long to keep, so the lists stop at `until`, before it has ended.
  bool is_cut = false;
  Fixed until = 0;
  /// Of the whole run.
  State end;
  std::string story;
};

struct RecordingLimits {
  std::size_t events = 20'000;
  /// Poses looked at and values kept, together.
  std::size_t samples = 100'000;
};

/// Poses are taken at `fps` (in millionths) while an action runs, and at each stop of the bus.
/// Throws `Failure` as `trace_run` and `ActorPoses` do.
Recording record_run(const Program& program, std::uint64_t seed, std::uint64_t run, Fixed fps,
                     const RecordingLimits& limits = {});

}  // namespace animbus
