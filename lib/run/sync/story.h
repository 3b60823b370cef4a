#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "engine/outcome.h"
#include "model/scene.h"

namespace animbus {

/// How a bus or a copy ended. One that is still going counts as a `timeout`.
struct Fate {
  Outcome outcome = Outcome::timeout;
  /// Set if it arrived.
  CellId depot = kNone;

  bool operator==(const Fate&) const = default;
};

/// A line in the story of one run.
struct SyncEvent {
  enum class Side : std::uint8_t { bus, copy };
  enum class Kind : std::uint8_t {
    start,  ///< A late copy joins.
    phase,  ///< One of its machines enters the phase `id`.
    write,  ///< The variable `id` becomes `value`; on the copy, by a packet.
    join,   ///< An actor of the type `id` is queued.
    leave,  ///< The actor `id`, counted from 0, is queued to leave.
    wait,   ///< The copy waits for a packet that comes at the time `value`, or `kNever`.
    guess,  ///< The copy comes to a pick that the bus did not make.
    end,    ///< See `fate`.
  };

  Side side = Side::bus;
  Kind kind = Kind::phase;
  std::int32_t id = kNone;
  Fixed value = 0;
  Fate fate;
  Fixed time = 0;
  /// By `MachineId`: what each shows afterwards.
  std::vector<PhaseId> bus_phases;
  std::vector<PhaseId> copy_phases;
};

/// Hears the events of a run in order of time.
using SyncListener = std::function<void(const SyncEvent&)>;

}  // namespace animbus
