#include "run/tape/lower/laps.h"
#include "run/tape/lower/schedule.h"

namespace animbus::tape {
namespace {

/// Where the bus is, is where the tape is: each loop and transition lets time pass by itself.
class LoneBusWriter final : public ScheduleWriter {
 public:
  LoneBusWriter(const Program& code, State start)
      : ScheduleWriter(code, std::move(start)),
        drifters_(drifters_of(code)),
        laps_(out, code),
        place_(out.spare_word()) {}

 private:
  void check_loops() override {
    if (!drifters_ || !laps_.is_of_use()) return ScheduleWriter::check_loops();
    out.when(slots_[kTotalLoops] >= laps_.next_look(), [&] {
      ScheduleWriter::check_loops();
      out.set(place_, here.phase);
      call({kLaps}, {}, [this] {
        laps_.write_look(words_of_laps());
        charge_and_check(0);
      });
    });
  }

  LapWriter::Words words_of_laps() {
    const Value loops = slots_[kTotalLoops];
    const auto phases = end_of(scene.phases);
    LapWriter::Words words = {
        .loops = loops,
        .time = time,
        .max_loops = std::min(program.limits.max_loops, kFar),
        .world_due = world_due(),
        .is_world_busy = is_world_busy(),
        .alike = {place_},
        .sums = {own().cell_loops, own().phase_loops, own().entered_at, work_left_},
        .arrays = {{taped.loops, phases},
                   {taped.entries, phases},
                   {taped.seconds, phases},
                   {taped.roads, end_of(scene.roads)}}};
    for (VarId id = 0; id < end_of(slots_); ++id) {
      if (!is_meter(id) && !slots_[id].is_constant())
        (drifters_->contains(id) ? words.sums : words.alike).push_back(slots_[id]);
    }
    // Otherwise nothing reads it, and it need not be kept.
    if (std::ranges::any_of(scene.roads,
                            [](const Road& one) { return one.immediate || one.exit_time; }))
      words.alike.push_back(roads_left());
    for (const auto& [id, drifter] : *drifters_) words.meters.push_back(meter_of(id, drifter));
    return words;
  }

  LapWriter::Meter meter_of(VarId id, const Drifter& drifter) {
    // As it is read, a clock stops at its `max`.
    if (scene.variables[id].is_clock) return {out.subtract(time, slots_[id]), time, drifter.edges};
    if (id < kBuiltinCount)
      return {read(id), is_timer(id) ? time : slots_[kTotalLoops], drifter.edges};
    return {drifter.falls ? out.subtract(0, slots_[id]) : slots_[id], std::nullopt, drifter.edges};
  }

  void rest_in_new_loop() override { rest_in_same_loop(); }

  void rest_in_same_loop() override {
    out.jump(piece({kLoopRest, here.phase}, {kBus, here.cell, here.phase, Moment::stop},
                   [this] { wait_in_loop(); }));
  }

  void wait_in_loop() {
    const Label look = out.label();
    let_world_react(look);
    if (scene.phases[here.phase].is_live()) if_pace_is_stale([&] { follow_pace(); });
    Value wake;
    const auto end_loop_if_due = [&] {
      out.jump_if(same(wake.word == own().until.word ? wake : time, own().until), ending_loop());
    };
    pass_time([&] { return wake = find_wake(); },
              [&] {
                if (may_be_fading()) end_first_frame();
              },
              end_loop_if_due);
    out.jump_if(same(time, own().until), ending_loop());
    charge_for_stop();
    out.bind(look);
    take_turn(program.phases[here.phase].at_stop);
  }

  void rest_in_transition(RoadId id) override {
    out.jump(piece({kTransitionRest, id}, {}, [this, id] {
      const Label again = out.label();
      out.bind(again);
      let_world_react(again);
      pass_time([&] { return own().until; }, [] {}, [&] { arrive(id); });
      out.when(same(time, own().until), [&] { arrive(id); });
      charge_for_stop();
      out.jump(again);
    }));
  }

  /// For one that ends no loop or transition.
  void charge_for_stop() {
    if (is_prepaid()) charge_and_check(work_of_a_round());
  }

  Value work_of_a_round() override {
    return here.phase == Here::kUnknown ? 1 : work_in(here.phase);
  }
  void meet_limit() override { out.jump_if(time < own().until, ending(Ending::max_time)); }

  std::optional<std::map<VarId, Drifter>> drifters_;
  LapWriter laps_;
  /// The phase in which it looks for a lap.
  Value place_;
};

}  // namespace

std::optional<TapedRun> lower_lone_bus(const Program& program, State start, std::size_t most_ops) {
  return LoneBusWriter(program, std::move(start)).write(most_ops);
}

}  // namespace animbus::tape
