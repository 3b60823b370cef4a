#include "run/tape/lower/turns.h"

namespace animbus::tape {

TurnWriter::TurnWriter(const Program& code, State start)
    : ChoiceWriter(code, std::move(start)),
      phase_bits_(out.word(0)),
      stamp_(out.array(1), kAnyWord),
      last_visitors_(out.array(scene.phases.size())),
      present_length_(out.spare_word().within({0, Interval::kBeyond})),
      // At each moment a machine may take a road at the end of its loop, and begin another loop.
      most_moves_(code.limits.max_instant_moves - 2 * std::int64_t{scene.machine_count()}),
      moves_left_(out.word(most_moves_)),
      roads_left_(out.word(code.limits.max_roads)),
      most_source_roads_(scene.cells.size()) {
  for (Word* counts : {&taped.loops, &taped.entries, &taped.reached, &taped.seconds})
    *counts = out.array(scene.phases.size());
  taped.roads = out.array(scene.roads.size());
  for (const Cell& cell : scene.cells) has_exit_hooks_ |= !cell.hooks.on_exit.empty();
  for (const Phase& phase : scene.phases) {
    has_exit_hooks_ |= !phase.hooks.on_exit.empty();
    std::int64_t& most = most_source_roads_[phase.stage];
    if (program.keeps_sources) most = std::max<std::int64_t>(most, std::ssize(phase.roads));
  }
  // Two stops and an entry.
  for (PhaseId id = 0; id < end_of(scene.phases); ++id)
    price_of_a_loop_ = std::max(price_of_a_loop_, 3 * work_in(id));
  if (has_layers() || Int128{price_of_a_loop_} * most_loops() >
                          std::min(program.limits.max_work, kMaxFixed / kOne) / 4)
    price_of_a_loop_ = 0;
}

void TurnWriter::begin_run() {
  out.add_to(stamp_, 1);
  charge(price_of_a_loop_ * most_loops());
}

std::int64_t TurnWriter::work_in(PhaseId id) const {
  std::int64_t work = program.phases[id].work + 1;
  for (const FlowOp& op : program.ops_from(program.phases[id].at_loop_end)) {
    if (op.code == Code::if_fading)
      work += std::ssize(scene.phases[id].roads) + most_source_roads_[scene.phases[id].stage];
    if (op.code == Code::choose && op.id != kNone)
      work += program.timetables[op.id].due_roads.size();
  }
  return work;
}

Label TurnWriter::entering(PhaseId id) {
  const FlowId entry = program.phases[id].entry;
  const Phase& it = scene.phases[id];
  return piece({kFlow, entry}, {scene.machine_of(it), it.stage, id},
               [this, entry] { take_turn(entry); });
}

Label TurnWriter::entering_cell(CellId id) {
  const FlowId entry = program.cells[id].entry;
  return piece({kFlow, entry}, {scene.cells[id].machine, id, kNone},
               [this, entry] { take_turn(entry); });
}

Label TurnWriter::arriving(RoadId id) {
  const RoadCode& road = program.roads[id];
  return road.to_phase != kNone ? entering(road.to_phase) : entering_cell(road.to_cell);
}

Label TurnWriter::ending_loop() {
  const FlowId first = program.phases[here.phase].at_loop_end;
  return piece({kFlow, first}, {here.machine, here.cell, here.phase, Moment::loop_end},
               [this, first] { take_turn(first); });
}

Label TurnWriter::taking(RoadId id) {
  return piece({kRoad, id, here.phase, static_cast<std::int32_t>(here.moment)}, here,
               [this, id] { leave_by(id); });
}

void TurnWriter::take_turn(FlowId first) {
  const std::span<const FlowOp> ops = program.ops_from(first);
  const Label last = out.label();
  for (auto op = ops.begin(); op != ops.end(); ++op) {
    if (op->is_last()) out.bind(last);
    if (!out.is_reached()) continue;
    switch (op->code) {
      case Code::enter_cell: enter_cell(op->id); break;
      case Code::enter_phase: enter_phase(op->id); break;
      case Code::run: run(op->range); break;
      case Code::require: as_bus([&] { require(op->id, ending(Ending::always_broken)); }); break;
      case Code::choose: choose_among(*op); break;
      case Code::count_loop:
        count_loops(1);
        set_progress(kOne, time);
        break;
      case Code::let_world_act: run(program.each_loop); break;
      case Code::change_cast:
        change_cast();
        // A plain program keeps no length, so its exit times go by that for the new cast.
        if (changes_cast_ && program.is_plain) out.set(own().length, loop_length());
        break;
      case Code::require_fit: unless_cast_fits([&] { choose_among(*op); }); break;
      case Code::unless_held:
        ++op;
        out.when(own().held_until <= time, [&] { run(op->range); });
        break;
      case Code::if_fading: out.when(is_fading(), [&] { look_in_fade(last); }); break;
      case Code::ignite: return pick_ignition();
      case Code::begin_loop: return begin_loop();
      case Code::begin_transition: return begin_transition(op->id);
      case Code::rest: return rest_in_same_loop();
      case Code::end: return out.jump(ending(static_cast<Ending>(op->id)));
    }
  }
}

void TurnWriter::enter_cell(CellId id) {
  const MachineWords& words = own();
  out.set(words.cell, id);
  out.set(words.phase, kNone);
  out.set(words.cell_symbol, program.cells[id].symbol);
  out.set(words.phase_symbol, kEmptyText);
  out.set(words.cell_loops, 0);
  out.set(words.phase_loops, 0);
  set_progress(0, kFar);
  tell_of_place();
}

void TurnWriter::enter_phase(PhaseId id) {
  const MachineWords& words = own();
  out.set(words.phase, id);
  out.set(words.phase_symbol, program.phases[id].symbol);
  out.set(words.phase_loops, 0);
  out.set(words.entered_at, time);
  set_progress(words.offset, time);
  tell_of_place();
  out.add_to(counter(taped.entries, id), 1);
  if (id < TapedRun::kPhaseBits) {
    out.set(phase_bits_, out.join_bits(phase_bits_, Fixed{1} << id));
  } else {
    out.count_if({Relation::below, counter(last_visitors_, id), stamp_},
                 counter(taped.reached, id));
    out.set(counter(last_visitors_, id), stamp_);
  }
  out.take_from(counter(taped.seconds, id), time);
  if (!is_prepaid()) charge(work_in(id));
}

void TurnWriter::count_seconds(Value phase, Value now) {
  if (!phase.is(kNone) && !scene.phases.empty())
    out.store(taped.seconds, phase, out.add(out.load(taped.seconds, phase), now));
}

void TurnWriter::count_loops(Value loops) {
  const Value as_number = out.times(loops, kOne);
  out.add_to(own().cell_loops, as_number);
  out.add_to(own().phase_loops, as_number);
  if (here.machine == kBus) {
    out.add_to(slots_[kTotalLoops], as_number);
    out.set(roads_left_, program.limits.max_roads);
  }
  out.add_to(counter(taped.loops, here.phase), loops);
}

void TurnWriter::count_moves(std::int64_t moves) {
  out.take_from(moves_left_, moves);
  give_up_if(moves_left_ < 0);
}

void TurnWriter::count_road(Ending if_too_many) {
  out.take_from(roads_left_, 1);
  out.jump_if(roads_left_ < 0, ending(if_too_many));
}

void TurnWriter::unless_cast_fits(const Body& ways_out) {
  if (here.machine != kBus || here.moment != Moment::loop_end) return;
  out.when(!same(cast_has_changed_, 0), [&] {
    const Label unfit = out.label();
    const Label fits = out.label();
    require_fit(here.cell, unfit);
    out.jump(fits);
    out.bind(unfit);
    ways_out();
    out.jump(ending(Ending::cast_no_longer_fits));
    out.bind(fits);
  });
}

void TurnWriter::look_in_fade(Label done) {
  const auto require_cast = [this] { unless_cast_fits([] {}); };
  if (here.moment == Moment::entry) {
    // The fade is new, unless its road has a transition too.
    give_up_if(own().faded_at < time);
  } else {
    const Label tries_none = out.label();
    out.jump_if(same(own().faded_at, time), tries_none);
    out.jump_if(own().held_until > time, tries_none);
    choose_in_fade(require_cast);
    out.jump(done);
    out.bind(tries_none);
    require_cast();
  }
  out.jump(done);
}

void TurnWriter::leave_by(RoadId id) {
  const RoadCode& road = program.roads[id];
  if (here.phase == Here::kUnknown) out.unwind();
  // A road from a ticket or from the end of a loop is the first since either, so no limit is near.
  if (here.moment == Moment::loop_end || here.phase == kNone) {
    if (here.machine == kBus) out.set(roads_left_, program.limits.max_roads - 1);
  } else {
    if (here.machine == kBus) count_road(Ending::max_roads);
    // Itself, and the loop that may follow.
    count_moves(2);
    if (is_prepaid()) charge_and_check(price_of_a_loop_);
  }
  watch(Occasion::road);
  out.add_to(counter(taped.roads, id), 1);
  const Value offset = out.min(out.max(value(road.offset), 0), kOne);
  settle_fade(id);
  out.set(own().offset, offset);
  for (std::int32_t i = road.triggers.begin; i < road.triggers.end; ++i)
    use_trigger(program.triggers[i]);
  run_exit_hooks(road.to_cell != kNone);
  take_turn(road.departure);
}

void TurnWriter::run_exit_hooks(bool to_cell) {
  const auto run_them = [this, to_cell] {
    const FlowId turn = here.phase == kNone ? program.cells[here.cell].entry
                                            : program.phases[here.phase].at_loop_end;
    const std::span<const FlowOp> ops = program.ops_from(turn);
    const auto choice = std::ranges::find_if(ops, [](const FlowOp& op) {
      return op.code == Code::choose || op.code == Code::if_fading;
    });
    if (choice == ops.end()) return;
    for (const FlowOp& op : program.ops_on_leaving(*choice, to_cell)) run(op.range);
  };
  if (has_exit_hooks_) in_its_phase(to_cell ? kCellExit : kPhaseExit, run_them);
}

void TurnWriter::check_loops() {
  out.jump_if(slots_[kTotalLoops] >= program.limits.max_loops, ending(Ending::max_loops));
}

void TurnWriter::begin_loop() {
  const MachineWords& words = own();
  if (here.machine == kBus) check_loops();
  const Pace now = pace();
  const Value offset = here.moment == Moment::entry ? words.offset : 0;
  give_up_if(now.length > kMaxFixed / 2);
  const Value left = out.subtract(now.length, share_of(offset, now.length));
  out.set(words.length, now.length);
  out.set(words.began_at, time);
  out.set(words.until, out.add(time, left));
  out.set(words.pace_is_fresh, 1);
  set_progress(offset, time);
  out.when(same(left, 0), [&] {
    // Itself, a road at its end, and the loop after that.
    count_moves(3);
    charge(work_in(here.phase));
    out.set(words.standing, 0);
    out.jump(ending_loop());
  });
  if (scene.phases[here.phase].is_live()) out.set(words.standing, out.times(left, now.stands));
  out.when(now.stands > 0, [&] {
    out.set(words.until, kFar);
    out.set(words.progress_at, kFar);
  });
  if (here.moment == Moment::loop_end)
    out.when(same(now.stands, 0), [&] { skip_idle_loops(now.length); });
  rest_in_new_loop();
}

void TurnWriter::begin_transition(RoadId id) {
  const RoadCode& road = program.roads[id];
  const MachineWords& words = own();
  Value length = length_of(road.transition);
  if (road.transition_share != 0 && here.phase != kNone) {
    in_its_phase(kPresentLength, [this] { out.set(present_length_, present_pace().length); });
    length = out.max(length, share_of(road.transition_share, present_length_));
  }
  give_up_if(length > kMaxFixed / 2);
  count_seconds(phase(), time);
  out.set(words.standing, 0);
  out.jump_if(same(length, 0), arriving(id));
  if (!out.is_reached()) return;
  set_progress(progress(), kFar);
  out.set(words.is_in_transition, 1);
  out.set(words.until, out.add(time, length));
  rest_in_transition(id);
}

}  // namespace animbus::tape
