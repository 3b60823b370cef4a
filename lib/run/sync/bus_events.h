#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/policies.h"

namespace animbus {

/// Something that happened on the bus.
struct BusEvent {
  enum class Kind : std::uint8_t {
    phase,        ///< `machine` entered the phase `id`, or with `kNone` a cell.
    write,        ///< The variable `id` changed to `value`.
    actor_write,  ///< The variable `id` of `actor` did.
    join,         ///< The scenario queued an actor of the type `id`.
    leave,        ///< The scenario queued `actor` to leave.
    boarded,      ///< The queues were emptied, which left `value` actors.
    pick,         ///< The scene drew `value` at `site`. For a choice of roads it is the road.
  };

  Kind kind = Kind::phase;
  bool by_scenario = false;
  /// Of a write: it is a step of a timeline's `to` or `by`.
  bool gradual = false;
  std::int32_t id = kNone;
  MachineId machine = kBus;
  /// Counted from 0.
  std::int32_t actor = kNone;
  Site site;
  Fixed value = 0;
  /// When it can first be sent: a tick after it happened, if it is held back.
  Fixed time = 0;
  bool held_back = false;

  Fixed happened() const { return held_back ? time - 1 : time; }
};

/// Which news to pass on.
struct Topics {
  bool phases = false;
  bool picks = false;
  bool cast = false;
  bool actor_writes = false;
  /// Keeps the scene's own writes out of a packet that leaves at the very same time. A copy that is
  /// in step makes them itself, and must not find them made already.
  bool hold_back = false;
  /// By `VarId`; empty for no writes at all. What the scenario writes is passed on regardless.
  std::vector<bool> variables;
};

/// A run of the bus, exactly as `sim` makes it, read as news in order of time. Each reader has a
/// feed of its own, so nothing piles up between one that is early and one that is late.
class BusEvents {
 public:
  BusEvents(const Program& program, std::uint64_t seed, Topics topics);
  ~BusEvents();

  void begin(std::uint64_t run);

  /// `kNever` if no more is to come.
  Fixed next_time() { return read_ < ready_.size() || refill() ? ready_[read_].time : kNever; }
  /// The next news up to `time`, or null. It is valid until the next call.
  const BusEvent* next(Fixed time) { return next_time() <= time ? &ready_[read_++] : nullptr; }

 private:
  bool refill();

  class Bus;
  std::vector<BusEvent> ready_;
  std::size_t read_ = 0;
  std::unique_ptr<Bus> bus_;
};

/// Tells the sites of a scene apart.
constexpr std::int64_t key_of(Site site) {
  return std::int64_t{site.id} * 4 + static_cast<std::int64_t>(site.kind);
}

}  // namespace animbus
