#pragma once

#include <functional>
#include <optional>

#include "engine/state.h"
#include "lint/search/clock_zone.h"

namespace animbus {

/// How a search treats the moments at which the world acts.
enum class Timing : std::uint8_t {
  /// It tries a few. Every state is real.
  sampled,
  /// The machines come to their stops in any order. That covers every run, and many that are none.
  any_order,
  /// Only in the orders that the lengths allow.
  any_moment,
};

/// The clock of a search that covers every moment. A machine's `left` stays as it was at its own
/// last stop, and a zone tells how long ago that may have been.
class AnyTiming {
 public:
  /// One of 0..options-1, for a question that the world has no say in.
  using Ask = std::function<std::int32_t(std::int32_t question, std::int32_t options)>;

  static bool covers(const Program& program);
  AnyTiming(const Program& program, Timing timing, Ask ask);

  /// For a state whose times are exact.
  void reset();
  void pack(const State& state, std::string& key);
  void unpack(std::string_view& key);

  /// Picks the machines that bring the next stop, as bits. With none, the world brings it.
  std::uint32_t stop(const State& state, const std::function<bool()>& leaves_one_out);
  Fixed seconds_for(MachineId machine) const { return seconds_[machine]; }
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
  void wait(const State& state);
  Interval values_of(const State& state, VarId variable) const;

  const Program& program_;
  Timing timing_;
  Ask ask_;
  /// A clock for each machine, and one for the age of a debt.
  ClockZone zone_;
  std::vector<Fixed> seconds_;
  /// The machines that are on their way into a loop at some point past their `offset`.
  std::uint32_t vague_ = 0;
  /// By `ExprId`: it is in an offset that a clock has a part in.
  std::vector<bool> in_vague_offset_;
};

}  // namespace animbus
