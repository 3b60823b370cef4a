#pragma once

#include <cstdint>

#include "engine/interpreter.h"
#include "engine/scenario_world.h"
#include "run/sim/readings.h"
#include "run/sim/seeded_chance.h"
#include "run/sim/table/draws.h"
#include "run/sim/table/plan.h"

namespace animbus {

/// One run on its way through a table: its draws, its loose variables and its meters.
class TableCursor {
 public:
  TableCursor(const Program& program, const TablePlan& plan);

  /// False if the limits are so near that not even the first step is safe.
  bool has_room() const { return most_loops_ >= 0 && most_seconds_ >= 0; }

  /// Those of a run that is about to start.
  TableMeters fresh_meters() const {
    return {static_cast<std::uint64_t>(most_loops_) << 32 | kMostWork, most_seconds_};
  }

  /// Takes up a run that has so far only drawn.
  void restart(const SeededChance& chance, const TableMeters& meters) {
    State& state = machine_.state;
    for (const VarId variable : loose_) state.slots[variable] = start_.slots[variable];
    if (loose_timeline_) std::fill(state.timeline.begin(), state.timeline.end(), 0);
    state.rest = Rest::start;
    state.work = 0;
    machine_.chance = chance;
    meters_ = meters;
    into_stretch_ = 0;
    readings_.clear();
  }

  /// Runs ops until one needs the caller. It has added the steps of an `end`, but if the op that it
  /// returns has steps and `too_near_a_limit`, it has not.
  TableOp* follow(TableOp* op);
  /// Runs one of the ops that evaluate or search, and returns the number of its successor.
  std::int64_t run_on_machine(const TableOp& op);
  bool too_near_a_limit() const { return too_near_; }

  struct Totals {
    std::int64_t loops = 0;
    std::int64_t work = 0;
    /// Unless the clock is loose, this is when the stretch at hand ends.
    Fixed time = 0;
    std::uint32_t phases = 0;
  };

  Totals totals_at(const TableMeters& meters) const {
    return {most_loops_ - static_cast<std::int64_t>(meters.counts_left >> 32),
            kMostWork - static_cast<std::uint32_t>(meters.counts_left),
            most_seconds_ - meters.seconds_left, meters.phases};
  }
  Totals totals() const {
    Totals all = totals_at(meters_);
    all.work += machine_.state.work;
    return all;
  }
  const TableMeters& meters() const { return meters_; }
  const State& loose_state() const { return machine_.state; }
  Readings& readings() { return readings_; }
  SeededChance& chance() { return machine_.chance; }

  /// Fills in the loose part of a state from the table, which may be a step ahead of the cursor.
  void complete(State& state, bool new_stretch) const;

  /// A commit with more work than this cannot be recorded.
  static constexpr std::int64_t kMostWork = (1 << 30) - 1;

 private:
  template <TableOp::Code kDraw>
  TableOp* draw_on(TableOp* op);
  // These return the number of the successor.
  std::int64_t store(const TableOp& op, Fixed value);

  std::int64_t race(TableOp& op);
  std::int64_t pass_time(TableOp& op);
  std::int64_t pick_weighed(const TableOp::List& weights);
  std::int64_t watch(ExprId condition);
  void note(const TableOp& op, std::optional<Fixed> value);
  /// A loose clock's slot holds the time at which it was 0, so that passing time costs no more.
  Fixed clock_reading(VarId clock) const;
  /// False, and nothing passes, if that would come too near the limit.
  bool let_pass(TableOp& op, Fixed seconds);
  Fixed drawn(const TableOp& op);

  Interpreter<SeededChance, ScenarioWorld, Unobserved> machine_;
  State start_;
  std::vector<VarId> loose_;
  bool loose_timeline_;
  bool loose_clock_;
  std::int64_t most_loops_;
  Fixed most_seconds_;

  TableMeters meters_;
  /// With a loose clock: the seconds since the last point of the stretch that the table knows, and
  /// those left of its timeline's wait.
  Fixed into_stretch_ = 0;
  Fixed wait_left_ = 0;
  bool too_near_ = false;
  Readings readings_;
  std::vector<Fixed> sums_;
};

}  // namespace animbus
