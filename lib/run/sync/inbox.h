#pragma once

#include <vector>

#include "run/sync/copy.h"

namespace animbus {

/// What the packets have told the copy about variables and the cast.
class Inbox {
 public:
  explicit Inbox(const CopySetup& setup);

  void begin(std::uint64_t run);

  /// When the bus next has something to say, or `kNever`.
  Fixed next_news() { return bus_.next_time(); }

  /// Reads the packet that left at `sent`, with all that lost ones would have brought. Changes of
  /// the cast go straight to `copy`; returns whether there were any. `now` is for the story.
  bool open(Fixed sent, Fixed now, State& copy);

  /// What a sent variable should now be on `copy`. For a trigger, that uses up one firing.
  Fixed take_value(VarId variable, const State& copy);
  void write_actors(State& copy) const;

  /// For a sent trigger that the copy's own effects fire: whether a packet has fired it for them.
  bool fired_already(VarId trigger, const State& copy);
  void copy_emptied_queues() { queued_ = false; }

  /// Notes that the copy needed a variable, in case the scenario has changed it unheard.
  void note_need(VarId variable, Fixed now) {
    if (variables_[variable].unheard) [[unlikely]] {
      note_unsent(variable, now);
    }
  }

 private:
  struct Told {
    Fixed value = 0;
    /// In the last packet that arrived.
    Fixed delivered = 0;
    /// When it left that value, and whether the scenario did that.
    Fixed left_at = 0;
    bool left_by_scenario = false;
    /// It is not sent, and the scenario has changed it.
    bool unheard = false;
    bool reported = false;
    /// Of a trigger: firings that the copy has yet to make, less those taken back.
    std::int64_t owed = 0;
    /// Firings by the bus's scene, less those by the copy's.
    std::int64_t ahead = 0;
  };

  void hear_write(const BusEvent& event);
  void hear_trigger(const BusEvent& event, Told& told) const;
  void hear_cast(const BusEvent& event, Fixed now, State& copy);
  void board_earlier_changes(State& copy);
  void note_unsent(VarId variable, Fixed now);

  CopySetup setup_;
  BusEvents bus_;
  const State start_;

  std::uint64_t run_ = 0;
  /// By `VarId`.
  std::vector<Told> variables_;
  /// Laid out as `State::actors`.
  std::vector<Fixed> actors_;
  /// The copy's queues hold changes that it was told of.
  bool queued_ = false;
  /// The bus has carried those out.
  bool boarded_ = false;
};

}  // namespace animbus
