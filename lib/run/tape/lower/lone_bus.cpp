#include "run/tape/lower/schedule.h"

namespace animbus::tape {
namespace {

/// Where the bus is, is where the tape is: each loop and transition lets time pass by itself.
class LoneBusWriter final : public ScheduleWriter {
 public:
  using ScheduleWriter::ScheduleWriter;

 private:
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
};

}  // namespace

std::optional<TapedRun> lower_lone_bus(const Program& program, State start, std::size_t most_ops) {
  return LoneBusWriter(program, std::move(start)).write(most_ops);
}

}  // namespace animbus::tape
