#pragma once

#include "run/tape/lower/choices.h"

namespace animbus::tape {

/// Writes what `TurnTaker` does, and the counting of a tally.
class TurnWriter : public ChoiceWriter {
 public:
  TurnWriter(const Program& code, State start);

 protected:
  ~TurnWriter() = default;

  Label entering(PhaseId id) override;
  Label entering_cell(CellId id);
  Label arriving(RoadId id);
  /// Of the phase at hand.
  Label ending_loop();
  void take_turn(FlowId first);

  /// Whether the limits allow even the moves that a tape does not count.
  bool has_room_for_moves() const { return most_moves_ >= 0 && program.limits.max_roads > 0; }
  void begin_run();
  /// Where the limit on loops is far below that on work, a run is charged in advance for its loops:
  /// for the stop at the end of each, and for the transition and the entry that may follow.
  bool is_prepaid() const { return price_of_a_loop_ > 0; }
  Value phase_bits() const { return phase_bits_; }
  /// Time has passed.
  void begin_moment() { out.set(moves_left_, most_moves_); }
  void count_loops(Value loops);
  /// Towards the limit on roads since the bus finished a loop.
  void count_road(Ending if_too_many);
  /// A phase has the time taken off its seconds when it is entered, and added when it is left.
  void count_seconds(Value phase, Value now);
  /// No less than the stepper spends on entering a phase, or on a look in it.
  std::int64_t work_in(PhaseId id) const;
  Value roads_left() const { return roads_left_; }

  /// The bus is about to begin a loop, unless it has had all that it may.
  virtual void check_loops();
  /// A loop of that length has begun, just like the one that has ended.
  virtual void skip_idle_loops(Value length) = 0;
  /// A turn ends, and a loop or the transition of a road lasts until later; or it was only a look.
  virtual void rest_in_new_loop() = 0;
  virtual void rest_in_transition(RoadId id) = 0;
  virtual void rest_in_same_loop() = 0;

 private:
  using Code = FlowOp::Code;

  Label taking(RoadId id) override;
  void enter_cell(CellId id);
  void enter_phase(PhaseId id);
  void count_moves(std::int64_t moves);
  /// If this turn has made the cast unfit: `ways_out`, and else it strands.
  void unless_cast_fits(const Body& ways_out);
  void look_in_fade(Label done);
  void leave_by(RoadId id);
  void run_exit_hooks(bool to_cell);
  void begin_loop();
  void begin_transition(RoadId id);
  /// With one to spare, for the start.
  std::int64_t most_loops() const { return program.limits.max_loops / kOne + 1; }
  Value counter(Word array, std::int32_t index) const { return {array + index, kAnyWord}; }

  std::int64_t price_of_a_loop_ = 0;
  Value phase_bits_;
  /// It rises with each run.
  Value stamp_;
  /// By phase: the stamp of the last run that entered it.
  Word last_visitors_;
  Value present_length_;
  std::int64_t most_moves_;
  Value moves_left_;
  Value roads_left_;
  bool has_exit_hooks_ = false;
  /// By cell: the most roads that the source of a fade has.
  std::vector<std::int64_t> most_source_roads_;
};

}  // namespace animbus::tape
