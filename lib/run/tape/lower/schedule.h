#pragma once

#include "run/tape/lower/idleness.h"
#include "run/tape/lower/laps.h"
#include "run/tape/lower/timelines.h"
#include "run/tape/lower/turns.h"

namespace animbus::tape {

/// Writes what `Stepper` does, but for saying whose turn it is: the start, the passing of time and
/// the end.
class ScheduleWriter : public TurnWriter {
 public:
  ScheduleWriter(const Program& code, State start);

  std::optional<TapedRun> write(std::size_t most_ops);

 protected:
  ~ScheduleWriter() = default;

  /// Jumps to `again` if the timeline reacts.
  void let_world_react(Label again);
  /// From a rest to the next stop, and through what the world does there. The machines would next
  /// stop at `wake`; `if_first` is written for where the world has no stop until later.
  void pass_time(const std::function<Value()>& wake, const Body& first_frames,
                 const Body& if_first = {});

  // For the machine at hand.

  void end_first_frame();
  /// Writes `body` for where its speed or length may have changed.
  void if_pace_is_stale(const Body& body);
  void arrive(RoadId id);

  /// The world has acted at the limit on time. Only a machine whose loop or transition ends there
  /// makes the run go on, to its next rest.
  virtual void meet_limit() = 0;
  /// No less than the stepper spends on a stop, or on the looks that follow a move.
  virtual Value work_of_a_round() = 0;
  /// What else it keeps from one turn to the next.
  virtual std::vector<Value> words_of_turns() const { return {}; }

 private:
  void start();
  void let_world_act();
  Label acting(bool is_due);
  void find_world_due() { out.set(world_due_, out.min(timeline_.next_end(), limit_)); }
  void skip_idle_loops(Value length) override;
  void check_loops() override;
  LapWriter::Words words_of_laps();
  /// These two are for the machine at hand.
  LapWriter::Meter meter_of(VarId id, const Drifter& drifter);
  void add_timing(LapWriter::Words& words);
  void finish();
  void fill_row();

  TimelineWriter timeline_;
  Idleness idleness_;
  Fixed limit_;
  /// The next stop of the timeline, or the limit.
  Value world_due_;
  Value is_out_of_time_;
  std::optional<std::map<VarId, Drifter>> drifters_;
  LapWriter laps_;
  /// The loop before which it looks for a lap.
  Value lap_place_;
};

/// For a scene without layers, and for one with them.
std::optional<TapedRun> lower_lone_bus(const Program& program, State start, std::size_t most_ops);
std::optional<TapedRun> lower_machines(const Program& program, State start, std::size_t most_ops);

}  // namespace animbus::tape
