#pragma once

#include <functional>
#include <optional>

#include "analysis/liveness.h"
#include "engine/timing.h"
#include "lint/search/clock_zone.h"
#include "model/digraph.h"

namespace animbus {

/// How a search treats the moments at which the world acts.
enum class Timing : std::uint8_t {
  /// It tries a few. Every state is real.
  sampled,
  /// It covers every run, and some that are none.
  any_moment,
};

/// The clock of a search that covers every moment. A machine's `left` stays as it was at its own
/// last stop, and a zone tells how long ago that may have been.
class AnyTiming {
 public:
  /// One of 0..options-1, for a question that the world has no say in.
  using Ask = std::function<std::int32_t(std::int32_t question, std::int32_t options)>;

  static bool covers(const Program& program, const Liveness& liveness);
  AnyTiming(const Program& program, Ask ask);

  /// For a state whose times are exact.
  void reset();
  /// The zone is no part of a key: each state has one, which holds all that it was met with.
  void pack(std::string& key) const;
  void add_zone_to(Vertex vertex, const State& state);
  void unpack(std::string_view& key);
  /// Whether the state is new, or has a larger zone than when it was last taken up.
  bool has_grown(Vertex vertex) const { return has_grown_[vertex]; }
  /// Before the replays of a state. They all start from its zone as it is now.
  void take_up(Vertex vertex);

  /// By clock.
  const std::vector<MachineId>& owners() const { return owners_; }
  /// As bits.
  std::uint32_t running_clocks(const State& state) const;
  /// Picks the clocks that bring the next stop, as bits, of which each machine's own comes first.
  /// With none, the world brings it.
  std::uint32_t stop(const State& state, const std::function<bool()>& leaves_one_out);
  Seconds seconds_for(MachineId machine) const {
    return {seconds_[machine], seconds_[fade_clocks_[machine]]};
  }
  void began_transition(const State& state) { zone_.restart(state.machine); }
  Fixed offset(const State& state, RoadId road, Fixed part);
  void began_loop(const State& state);
  void restart_debt() { zone_.restart(debt_clock()); }

  /// Whether a read of that variable has to come here.
  bool keeps(VarId variable) const;
  bool test(const State& state, VarId variable, Interval within, ExprId expr);
  /// Whether any value will do for that read, or else the one in the state is the only one.
  bool can_read(const State& state, VarId variable, ExprId expr) const;

 private:
  std::int32_t debt_clock() const { return static_cast<std::int32_t>(seconds_.size()); }
  bool is_vague(MachineId machine) const { return (vague_ >> machine & 1U) != 0; }
  Fixed time_to_stop_by(const State& state, std::int32_t clock) const;
  void wait(const State& state);
  Interval values_of(const State& state, VarId variable) const;

  const Program& program_;
  Ask ask_;
  /// By machine: its own clock, unless a fade of it can begin at an unknown point of a loop.
  std::vector<std::int32_t> fade_clocks_;
  /// By clock.
  std::vector<MachineId> owners_;
  std::vector<Fixed> seconds_;
  /// It has one clock more, for the age of a debt.
  ClockZone zone_{0};
  ClockZone taken_up_{0};
  /// By state.
  std::vector<ClockZone> zones_;
  std::vector<bool> has_grown_;
  /// The machines that are on their way into a loop at some point past their `offset`.
  std::uint32_t vague_ = 0;
  /// By `ExprId`: it is in an offset that a clock has a part in.
  std::vector<bool> in_vague_offset_;
};

}  // namespace animbus
