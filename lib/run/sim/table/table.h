#pragma once

#include <boost/align/aligned_allocator_adaptor.hpp>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "analysis/state_store.h"
#include "engine/state.h"
#include "run/sim/table/op.h"
#include "run/sim/tally.h"

namespace animbus {

/// Something that a step adds to a tally.
struct TallyEvent {
  enum class Kind : std::uint8_t { entry, loop, seconds, road, final_value, broken_promise };

  Kind kind = Kind::entry;
  /// A phase, a road, a variable or a promise.
  std::int32_t id = kNone;
  Fixed amount = 1;
};

void add_events(std::span<const TallyEvent> events, std::uint64_t times, Tally& tally);

/// The ops that have been recorded, and what is known about them off the hot path.
class Table {
 public:
  struct Note {
    /// The op that leads here within a step, or null for the first op of a step.
    const TableOp* parent = nullptr;
    /// For a first op, the rest that the step starts from; otherwise which successor this is.
    std::uint32_t origin = 0;
    /// A hole that stands in for an op that came too near a limit: its step ends in `hand_over`.
    bool last_step = false;
    /// How an `end` ends.
    Ending ending = Ending::depot;
    /// An `end` has a `broken_promise` among its events.
    bool breaks_promises = false;
    /// The `place_number` of an `end`, the loop's phase of a `pass_time`, the `Handover` of a
    /// `hand_over`.
    std::int32_t subject = kNone;
    Range events;
    /// For an op with steps: where to go instead when they come too near a limit.
    TableOp* detour = nullptr;
  };

  /// A state at a rest, without its loose part, and what leads to it from the cursor's meters.
  struct Handover {
    State state;
    std::int64_t loops = 0;
    std::int64_t work = 0;
    Fixed seconds = 0;
    bool new_stretch = false;
  };

  /// It may grow by about `capacity` ops' worth of memory.
  explicit Table(std::size_t capacity);

  bool has_room_for(std::size_t ops) const {
    return used_ + ops + extra_bytes_ / kBytesPerOp < capacity_;
  }
  std::size_t size() const { return used_; }
  /// Holes that stand side by side.
  TableOp* add_holes(std::size_t count, const TableOp* parent);
  Note& note(const TableOp* op) { return notes_[op - ops_.data()]; }
  const Note& note(const TableOp* op) const { return notes_[op - ops_.data()]; }

  /// The first op of the rest with this key, a hole if it is new.
  TableOp* rest(std::string_view key);
  std::string_view key_of_rest(std::uint32_t rest) const { return keys_.key(rest); }

  Range keep(std::span<const TallyEvent> events);
  const Fixed* keep(std::span<const Fixed> sums);
  std::int32_t keep(Handover handover);
  std::span<const TallyEvent> events(Range range) const {
    return std::span(events_).subspan(range.begin, range.size());
  }
  const Handover& handover(std::int32_t index) const { return handovers_[index]; }

  /// The phase's bit in `TableOp::phases`, or 0 when all are taken.
  std::uint32_t bit_of(PhaseId phase);
  std::span<const PhaseId> phases_with_bits() const { return phases_with_bits_; }

  /// Mixing `flip` and `pick` would make the processor guess which comes next, so the first `pick`
  /// turns all flips into picks.
  void unify_draw(TableOp& draw);

  /// Adds what the runs did on their ways through the ops.
  void add_uses_to(Tally& tally) const;

 private:
  static constexpr std::size_t kBytesPerOp = sizeof(TableOp) + sizeof(Note);

  std::size_t capacity_;
  std::size_t used_ = 0;
  std::size_t extra_bytes_ = 0;
  /// Reserved once, so that ops never move. Aligned within a plain block, since glibc does not
  /// reuse a large aligned one, and each table would cost its own address space.
  std::vector<TableOp, boost::alignment::aligned_allocator_adaptor<std::allocator<TableOp>>> ops_;
  std::vector<Note> notes_;
  StateStore keys_;
  std::vector<TableOp*> rests_;
  std::vector<TallyEvent> events_;
  std::deque<std::vector<Fixed>> sums_;
  std::vector<Handover> handovers_;
  std::vector<PhaseId> phases_with_bits_;
  bool has_picks_ = false;
};

}  // namespace animbus
