#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "run/sim/trace.h"

namespace animbus {

/// Passes on the events of a run, but not those of a layer that goes round as it did before, such
/// as a flashing lamp. `Folder` cannot leave those out while other machines do something new.
class RoutineFilter {
 public:
  using Listener = std::function<void(const TraceEvent&)>;

  /// `skip` is given the first event of each stretch that is left out, in its place.
  RoutineFilter(Listener show, Listener skip) : show_(std::move(show)), skip_(std::move(skip)) {}

  void add(const TraceEvent& event);
  /// Passes on what is held back: the events of the latest time.
  void finish();

 private:
  /// A layer's *move* is all that it does at one time, with the seconds since its move before.
  struct Habit {
    /// By move: the one that followed it last time.
    std::unordered_map<std::size_t, std::size_t> next;
    std::size_t last = 0;
    Fixed last_time = 0;
    /// The moves in a row that followed as they did last time.
    std::uint64_t foreseen = 0;
    bool is_left_out = false;

    void follow(const std::string& what, Fixed time);
    bool is_routine() const { return foreseen > 1; }
  };

  Listener show_;
  Listener skip_;
  /// The events of one time.
  std::vector<TraceEvent> moment_;
  std::unordered_map<std::string, Habit> habits_;
};

}  // namespace animbus
