#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/policies.h"
#include "engine/scenario_world.h"
#include "run/sim/table/op.h"
#include "run/sim/table/plan.h"
#include "run/sim/table/table.h"

namespace animbus {

/// Something that a step cannot tell from its tabled state alone, as the op that finds it out.
struct TableQuestion {
  TableOp op;
  std::int64_t answers = 0;
  /// Of a pick.
  std::span<const Fixed> sums;
  /// Of a `pass_time` in a loop.
  PhaseId phase = kNone;

  /// A range so wide that no op can hold it.
  bool is_too_wide() const { return op.code == TableOp::Code::hole; }
};

class TableOracle {
 public:
  virtual std::int64_t answer(const TableQuestion& question) = 0;

 protected:
  ~TableOracle() = default;
};

/// All three policies of the stepper that a table is recorded from. It turns every draw, and all
/// that touches a loose value, into a `TableQuestion`, and notes what the step adds to a tally.
class Questioner : public StillWorld, public Unobserved {
 public:
  Questioner(const Program& original, const TablePlan& plan, TableOracle& oracle);

  std::vector<TallyEvent> events;
  bool began_stretch = false;

  /// By measure: the value that the cursor has, or one of two marks. It is part of a rest.
  std::vector<Fixed> measured_values;

  /// `horizon` is the time that the cursor's meters stand for.
  void begin_step(Fixed horizon);

  bool chance(Fixed p, Site site);
  std::size_t pick(std::span<const Fixed> sums, Site site);
  std::int64_t range(std::int64_t n, Site site);

  template <class Bus>
  bool start(Bus& bus) {
    if (!plan_.loose_clock) return ScenarioWorld().start(bus);
    if (!ScenarioWorld::apply_settings(bus)) return false;
    if (plan_.loose_timeline) return start_loose_timeline();
    LooseWaits<Bus> host(bus, *this);
    return bus.state.timeline.empty() ||
           TimelinePlayer(bus.program.timeline, bus.state.timeline.data(), host).start();
  }
  Fixed next_stop(const Program& program, const State& state, Fixed most);
  template <class Bus>
  bool stop(Bus& bus, Fixed seconds) {
    if (!plan_.loose_clock) return ScenarioWorld().stop(bus, seconds);
    if (bus.state.ended()) return false;
    if (!wait_ends_) return !bus.program.timeline.reacts || react(bus) != Reaction::broken_off;
    LooseWaits<Bus> host(bus, *this);
    return TimelinePlayer(bus.program.timeline, bus.state.timeline.data(), host).advance(kSomeTime);
  }
  template <class Bus>
  Reaction react(Bus& bus) {
    if (!plan_.loose_clock) return ScenarioWorld().react(bus);
    LooseWaits<Bus> host(bus, *this);
    return TimelinePlayer(bus.program.timeline, bus.state.timeline.data(), host).react();
  }
  template <class Bus>
  bool each_loop(Bus& bus) {
    return ScenarioWorld().each_loop(bus);
  }
  bool test(State& state, VarId variable, Interval within, ExprId expr);
  Fixed read(State& state, VarId variable, ExprId expr);
  Group candidates(Group group);
  bool writes_itself(State& state, const Instruction& write, Fixed operand);

  void entered_cell(const State& state);
  void entered_phase(const State& state);
  void began_loop(const State& /*state*/) { began_stretch = true; }
  void began_transition(const State& /*state*/) { began_stretch = true; }
  void finished_loop(const State& state);
  void time_passed(const State& state, Fixed seconds);
  void judged(const State& state, RoadId road, Verdict verdict, Fixed weight);
  void took(const State& state, RoadId road);
  bool is_measuring() const { return !measured_values.empty(); }
  void measured(const State& state, std::size_t measure, std::optional<Fixed> value);

  /// The stepper's, which a loose op may end.
  void attach(State& state) { state_ = &state; }

 private:
  /// What the tabled timeline has left of any wait that takes time. The cursor knows how much.
  static constexpr Fixed kSomeTime = 1;
  /// Of a measure: the cursor's value may be out of date; or it is none.
  static constexpr Fixed kStale = kMaxFixed + 1;
  static constexpr Fixed kNoValue = kMaxFixed + 2;

  template <class Bus>
  class LooseWaits : public BusTimelineHost<Bus> {
   public:
    LooseWaits(Bus& bus, Questioner& questioner)
        : BusTimelineHost<Bus>(bus), questioner_(questioner) {}
    Fixed evaluate(ExprId seconds) { return questioner_.begin_wait(seconds) ? kSomeTime : 0; }

   private:
    Questioner& questioner_;
  };

  /// Returns whether it takes time.
  bool begin_wait(ExprId seconds);
  /// Asks an op that may end the run.
  std::int64_t ask_loose(const TableQuestion& question);
  bool start_loose_timeline();
  TableOp change_of(TableOp::Code code, VarId variable) const;
  std::optional<TableOp> simple_write(const Instruction& write) const;
  /// Forgets what is known of the loose values.
  void note_loose_change();
  void change_if_loose(VarId variable, Instruction::Arithmetic arithmetic, Fixed amount);

  const Program& original_;
  const TablePlan& plan_;
  TableOracle& oracle_;
  State* state_ = nullptr;
  Fixed horizon_ = 0;
  bool wait_ends_ = false;
  /// Of the open roads of the priority at hand, as `pick_weighed` lists them.
  std::vector<Fixed> weights_;
  bool has_loose_weight_ = false;

  struct Known {
    VarId variable;
    Interval values;
  };
  /// What this step's tests have shown since the last loose write, so that none is asked twice.
  std::vector<Known> known_;
};

}  // namespace animbus
