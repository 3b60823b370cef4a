// What a `LapWriter` is told of a run.

#include "run/tape/lower/schedule.h"

namespace animbus::tape {

void ScheduleWriter::check_loops() {
  if (!drifters_ || !laps_.is_of_use()) return TurnWriter::check_loops();
  out.when(slots_[kTotalLoops] >= laps_.next_look(), [&] {
    TurnWriter::check_loops();
    out.set(lap_place_, 2 * here.phase + (here.moment == Moment::entry ? 1 : 0));
    call({kLaps}, {}, [this] {
      laps_.write_look(words_of_laps());
      charge_and_check(0);
    });
  });
}

LapWriter::Words ScheduleWriter::words_of_laps() {
  const auto phases = end_of(scene.phases);
  LapWriter::Words words = {.loops = slots_[kTotalLoops],
                            .time = time,
                            .max_loops = std::min(program.limits.max_loops, kFar),
                            .world_due = world_due_,
                            .is_world_busy = timeline_.busy(),
                            .alike = {lap_place_},
                            .sums = {work_left_},
                            .arrays = {{taped.loops, phases},
                                       {taped.entries, phases},
                                       {taped.seconds, phases},
                                       {taped.roads, end_of(scene.roads)}}};
  append(words.alike, words_of_turns());
  append(words.alike, words_of_trigger_uses());
  for (VarId id = 0; id < end_of(slots_); ++id) {
    if (!is_meter(id) && !slots_[id].is_constant())
      (drifters_->contains(id) ? words.sums : words.alike).push_back(slots_[id]);
  }
  // Otherwise nothing reads it, and it need not be kept.
  const auto cuts_loops = [](const Road& one) { return one.immediate || one.exit_time; };
  if (!program.is_plain || std::ranges::any_of(scene.roads, cuts_loops))
    words.alike.push_back(roads_left());
  for (const auto& [id, drifter] : *drifters_) {
    if (!contains(kOwnBuiltins, id)) words.meters.push_back(meter_of(id, drifter));
  }
  for (here.machine = 0; here.machine < scene.machine_count(); ++here.machine) {
    append(words.sums, std::array{own().cell_loops, own().phase_loops, own().entered_at});
    for (const auto& [id, drifter] : *drifters_) {
      if (contains(kOwnBuiltins, id)) words.meters.push_back(meter_of(id, drifter));
    }
    // A plain bus sets all of that anew with each loop.
    if (!program.is_plain) add_timing(words);
  }
  here = {};
  return words;
}

LapWriter::Meter ScheduleWriter::meter_of(VarId id, const Drifter& drifter) {
  // As it is read, a clock stops at its `max`.
  if (scene.variables[id].is_clock) return {out.subtract(time, slots_[id]), time, drifter.edges};
  if (id >= kBuiltinCount)
    return {drifter.falls ? out.subtract(0, slots_[id]) : slots_[id], std::nullopt, drifter.edges};
  // A layer never leaves its cell.
  const Value loops = here.machine == kBus ? slots_[kTotalLoops] : own().cell_loops;
  return {read(id), is_timer(id) ? time : loops, drifter.edges};
}

void ScheduleWriter::add_timing(LapWriter::Words& words) {
  const MachineWords& its = own();
  append(words.alike, std::array{its.cell, its.phase, its.is_in_transition, its.length, its.offset,
                                 its.standing, its.pace_is_fresh, its.progress});
  const auto seconds_to = [&](Value moment) {
    return out.min(out.subtract(moment, time), kFar / 2);
  };
  // Each is a lap later; or it stands, and no lap may bring the time up to it.
  for (const Value& moment : {its.until, its.began_at, its.progress_at, its.faded_at,
                              its.fade_until, its.held_until, its.wake, its.alarm}) {
    if (moment.is_constant()) continue;
    words.sums.push_back(moment);
    words.meters.push_back({out.subtract(time, moment), time, std::vector<Fixed>{0, 1}});
  }
  // A machine that is further on in one long loop has other exit times ahead.
  words.alike.push_back(seconds_to(its.until));
  // Outside a fade, these hold anything.
  for (const Value& of_fade :
       {its.fade_road, its.fade_source, its.source_length, seconds_to(its.source_origin)})
    words.alike.push_back(out.select(is_fading(), of_fade, 0));
  if (!its.source_origin.is_constant()) words.sums.push_back(its.source_origin);
}

}  // namespace animbus::tape
