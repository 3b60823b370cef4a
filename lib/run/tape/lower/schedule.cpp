#include "run/tape/lower/schedule.h"

#include "engine/interpreter.h"
#include "engine/scenario_world.h"
#include "run/sim/seeded_chance.h"

namespace animbus::tape {

namespace {

/// It is past every stop if no run can come to the horizon, so that none has to look out for it.
Fixed limit_on_time(const Program& program) {
  Fixed longest = 0;
  for (const PhaseCode& phase : program.phases) longest = std::max(longest, phase.play.seconds);
  for (const RoadCode& road : program.roads) longest = std::max(longest, road.transition.seconds);
  const bool is_sure = program.limits.max_time == kNever && program.timeline.strands.empty() &&
                       program.is_plain &&
                       std::ranges::count(program.roads, 0, &RoadCode::transition_share) ==
                           std::ssize(program.roads);
  // Each loop and transition costs work.
  if (is_sure && Int128{longest} * program.limits.max_work < TapedRun::kHorizon) return kFar + 1;
  return std::min(program.limits.max_time, TapedRun::kHorizon);
}

}  // namespace

ScheduleWriter::ScheduleWriter(const Program& code, State start)
    : TurnWriter(code, std::move(start)),
      timeline_(*this),
      idleness_(code),
      limit_(limit_on_time(code)),
      world_due_(code.timeline.strands.empty() ? limit_ : out.spare_word()),
      is_out_of_time_(out.word(0)),
      drifters_(drifters_of(code)),
      laps_(out, code),
      lap_place_(out.spare_word()) {
  finish_ = out.later([this] { finish(); });
  for (std::int32_t id = 0; id < end_of(scene.promises); ++id) {
    if (scene.promises[id].is_judged_by_runs()) taped.promises.push_back(id);
  }
  constexpr std::int32_t kWordsOfRows = 2048;
  taped.row_size = TapedRun::kFirstVariable + end_of(taped.variables) + end_of(taped.promises) +
                   TapedRun::kMeasureColumns * end_of(program.measures);
  taped.row_count = std::clamp(kWordsOfRows / taped.row_size, 1, TapedRun::kMostRows);
  taped.rows = out.array(static_cast<std::size_t>(taped.row_count) * taped.row_size);
  taped.next_row = out.array(1);
  taped.end_row = out.array(1);
}

std::optional<TapedRun> ScheduleWriter::write(std::size_t most_ops) {
  if (limit_ <= 0 || !has_room_for_moves() || !timeline_.has_room_for_steps()) return std::nullopt;
  std::optional<Tape> tape = out.finish(out.later([this] { start(); }), most_ops);
  if (!tape) return std::nullopt;
  taped.tape = std::move(*tape);
  return std::move(taped);
}

void ScheduleWriter::start() {
  here = {};
  const Value row = out.load(taped.next_row, 0);
  out.set({Tape::kDrawsLow, kAnyWord}, out.load(taped.rows + TapedRun::kDrawsLow, row));
  out.set({Tape::kDrawsHigh, kAnyWord}, out.load(taped.rows + TapedRun::kDrawsHigh, row));
  begin_run();
  board_cast();
  timeline_.start();
  find_world_due();
  std::vector<Label> tickets;
  for (CellId id = program.tickets.begin; id < program.tickets.end; ++id)
    tickets.push_back(entering_cell(id));
  out.jump_by(tickets.size() > 1 ? out.scale(out.draw(), std::ssize(tickets)) : 0, tickets);
}

void ScheduleWriter::let_world_react(Label again) {
  out.when(timeline_.waiting() > 0, [&] {
    out.set(timeline_.has_reacted(), 0);
    call({kSettle}, {}, [this] { timeline_.settle(); });
    out.when(timeline_.has_reacted() > 0, [&] {
      find_world_due();
      charge(work_of_a_round());
      out.jump(again);
    });
  });
}

void ScheduleWriter::pass_time(const std::function<Value()>& wake, const Body& first_frames,
                               const Body& if_first) {
  watch(Occasion::rest);
  const Value may_stand_for_good = program.limits.max_time == kNever ? machines_[kBus].standing : 0;
  out.when(may_stand_for_good > 0, [&] { count_road(Ending::standstill); });
  if (!is_prepaid()) charge_and_check(work_of_a_round());
  begin_moment();
  timeline_.begin_moment();
  const Value own_stop = wake().within({0, kFar});
  out.when(may_stand_for_good > 0, [&] {
    out.jump_if(out.min(own_stop, timeline_.next_end()) > kFar / 2, ending(Ending::standstill));
  });
  const auto stop_at = [&](Value moment) {
    out.set(time, moment);
    first_frames();
  };
  const Label done = out.label();
  out.when(own_stop < world_due_, [&] {
    stop_at(own_stop);
    out.when(timeline_.busy() > 0, [&] { out.call(acting(false)); });
    if (if_first) if_first();
    out.jump(done);
  });
  stop_at(world_due_);
  let_world_act();
  out.bind(done);
}

void ScheduleWriter::let_world_act() {
  call({kWorld}, {}, [this] {
    out.when(time < limit_, [&] { out.jump(acting(true)); });
    // The second time at the limit, no time has passed.
    out.jump_if(is_out_of_time_ > 0, ending(Ending::max_time));
    out.set(is_out_of_time_, 1);
    out.when(
        same(timeline_.next_end(), time), [&] { out.call(acting(true)); },
        [&] { out.when(timeline_.busy() > 0, [&] { out.call(acting(false)); }); });
    meet_limit();
  });
}

/// A routine, for where the timeline is due, or only busy.
Label ScheduleWriter::acting(bool is_due) {
  const Label settle = piece({kActing}, {}, [this] {
    timeline_.settle();
    find_world_due();
    out.go_back();
  });
  return piece({kActing, is_due ? 1 : 0}, {}, [this, is_due, settle] {
    timeline_.move();
    out.jump_if((is_due ? 1 : timeline_.waiting()) > 0, settle);
    out.go_back();
  });
}

/// The loops are counted now, and the one at hand is drawn out to where the last of them ends.
/// Nothing happens in between that could tell.
void ScheduleWriter::skip_idle_loops(Value length) {
  constexpr Fixed kFewLoops = 8;
  constexpr Fixed kMostLoops = 1 << 20;
  const std::optional<Idleness::Loop> loop = idleness_.of(here.phase);
  if (!loop) return;
  const Label done = out.label();
  // Most loops with effects count something, for a few turns.
  if (!loop->effects.empty()) out.jump_if(own().phase_loops < kFewLoops * kOne, done);
  for (const auto& [meter, threshold] : loop->thresholds)
    out.jump_if(read(meter) <= threshold, done);
  const Value soon = out.add(time, out.times(length, kFewLoops));
  std::vector<Value> others = {world_due_};
  for (const MachineWords& words : machines_) {
    if (&words != &own()) others.push_back(words.alarm);
  }
  for (const Value& other : others) out.jump_if(other <= soon, done);
  out.jump_if(timeline_.busy() > 0, done);
  out.jump_if(has_uses() > 0, done);
  out.jump_if(is_fading(), done);
  for (const MachineWords& words : machines_) {
    if (!words.pace_is_fresh.is_constant()) out.jump_if(same(words.pace_is_fresh, 0), done);
  }
  for (const TestId when : loop->timed) {
    const Label closed = out.label();
    require(when, closed);
    out.jump(done);
    out.bind(closed);
  }
  for (const Block block : loop->effects) require_no_change(block, done);
  Value next = others.front();
  for (const Value& other : std::span(others).subspan(1)) next = out.min(next, other);
  // It is rounded, and the last loop has to end before the next thing happens.
  Value loops =
      out.min(out.subtract(out.ratio(out.subtract(next, time), 1, length), 2), kMostLoops);
  if (here.machine == kBus && program.limits.max_loops != kNever) {
    const Value allowed = out.subtract(program.limits.max_loops - kOne, slots_[kTotalLoops]);
    loops = out.min(loops, out.ratio(allowed, 1, kOne));
  }
  count_loops(loops);
  out.add_to(own().until, out.times(loops, length));
  charge_and_check(out.times(out.times(loops, 2 + std::ssize(loop->timed)), work_of_a_round()));
  out.bind(done);
}

void ScheduleWriter::end_first_frame() {
  out.when(same(own().held_until, time), [&] {
    out.set(own().held_until, kNone);
    in_its_phase(kFirstFrame, [this] { run(program.phases[here.phase].on_first_frame); });
  });
}

void ScheduleWriter::if_pace_is_stale(const Body& body) {
  const Value is_fresh = own().pace_is_fresh;
  if (is_fresh.is_constant()) return;
  out.when(same(listeners_.restless(here.machine).paces ? 0 : is_fresh, 0), [&] {
    out.set(is_fresh, 1);
    body();
  });
}

void ScheduleWriter::arrive(RoadId id) {
  out.set(own().is_in_transition, 0);
  out.jump(arriving(id));
}

void ScheduleWriter::finish() {
  give_up_if(time >= TapedRun::kHorizon);
  for (MachineId id = 0; id < scene.machine_count(); ++id) {
    here = {.machine = id};
    const Value in_loop = out.select(same(own().is_in_transition, 0), time, 0);
    count_seconds(out.max(own().phase, 0), out.select(own().phase < 0, 0, in_loop));
  }
  here = {};
  clear_used_triggers(true);
  out.when(
      same(program.is_watched() ? ending_ : 0, static_cast<Fixed>(Ending::depot)),
      [&] { watch(Occasion::arrival); }, [&] { watch(Occasion::end); });
  charge_and_check(0);
  fill_row();
}

void ScheduleWriter::fill_row() {
  std::vector<Value> results = {ending_, own().cell,          own().phase,
                                time,    slots_[kTotalLoops], phase_bits()};
  for (const VarId id : taped.variables) results.push_back(slots_[id]);
  for (const std::int32_t id : taped.promises) results.push_back(slots_[scene.promises[id].flag]);
  append(results, close_measures());
  const Value next_row = out.load(taped.next_row, 0);
  const Value row = out.local();
  out.set(row, next_row);
  Word column = taped.rows + TapedRun::kEnding;
  for (const Value& result : results) out.store(column++, row, result);
  out.set(next_row, out.add(row, taped.row_size));
  out.jump_if(next_row < out.load(taped.end_row, 0), out.opening());
  out.stop();
}

std::optional<TapedRun> lower(const Program& program, std::size_t most_ops) {
  // In a fade, or a loop whose length varies, a tape goes through them all at every stop.
  constexpr std::int32_t kMostExitParts = 256;
  const auto is_crowded = [](const Timetable& one) {
    return one.exit_parts.size() > kMostExitParts;
  };
  Interpreter<SeededChance, ScenarioWorld, Unobserved> bus(program, initial_state(program), {0, 0},
                                                           {}, {});
  if (std::ranges::any_of(program.timetables, is_crowded) || !ScenarioWorld::apply_settings(bus) ||
      bus.state.ended())
    return std::nullopt;
  return (program.scene->layers.empty() ? lower_lone_bus : lower_machines)(
      program, std::move(bus.state), most_ops);
}

}  // namespace animbus::tape
