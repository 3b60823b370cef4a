#include "run/tape/lower/variables.h"

#include "analysis/intervals.h"
#include "engine/writes.h"

// What is known is folded. Each phase has its own code, a variable that nothing writes is a
// constant, and every value has bounds, so most checks and clamps fall away. Long lists that many
// phases share are routines, so a tape grows in step with its scene.

namespace animbus::tape {

VariableWriter::VariableWriter(const Program& code, State start)
    : program(code),
      scene(*code.scene),
      taped{.start = std::move(start)},
      time(out.word(0, {0, TapedRun::kHorizon})),
      listeners_(code),
      changes_cast_(changes_cast(code)),
      phases_of_(scene.machine_count()),
      give_up_(out.later([this] { out.stop(); })),
      ending_(out.spare_word()),
      // Each loop costs work, so their counts stay within bounds.
      work_left_(out.word(std::min(code.limits.max_work, kMaxFixed / kOne))),
      is_stirred_(out.word(0)),
      has_uses_(out.word(0)) {
  add_slots();
  for (PhaseId id = 0; id < std::ssize(scene.phases); ++id) {
    Range& phases = phases_of_[scene.machine_of(scene.phases[id])];
    phases = {phases.empty() ? id : phases.begin, id + 1};
  }
  for (MachineId id = 0; id < scene.machine_count(); ++id) add_machine(id);
  if (has_layers()) add_uses();
}

void VariableWriter::add_slots() {
  const std::vector<Fixed>& starts = taped.start.slots;
  std::vector<Interval> ranges = program.ranges;
  std::vector<bool> changes = written_in_runs(program);
  for (const VarId trigger : program.triggers)
    changes[trigger] = changes[trigger] || starts[trigger] != 0;
  ranges[kIntegrity].high = starts[kIntegrityMax];
  if (changes_cast_) {
    const Interval actors = {0, kMaxActors * kOne};
    for (const VarId variable : {kActorCount, kJoinQueue, kExitQueue}) ranges[variable] = actors;
    ranges[kIntegrity] = ranges[kIntegrityMax] =
        surviving(Op::multiply, actors, point(scene.integrity_per_actor));
    for (const VarId variable : {kIntegrity, kIntegrityMax, kActorCount, kJoinQueue, kExitQueue})
      changes[variable] = true;
  }
  changes[kTotalLoops] = true;
  for (VarId id = 0; id < std::ssize(starts); ++id) {
    if (scene.variables[id].is_clock) ranges[id] = kAnyWord;
    slots_.push_back(changes[id] ? out.word(starts[id], ranges[id]) : starts[id]);
    if (changes[id] && is_reported(scene, id)) taped.variables.push_back(id);
  }
  slots_[kTime] = time;
}

void VariableWriter::add_machine(MachineId id) {
  const Interval counts = {0, kMaxFixed};
  const auto count = [&] { return out.spare_word().within(counts); };
  MachineWords& words = machines_.emplace_back(MachineWords{
      .cell = out.word(kNone),
      .phase = out.word(kNone),
      .cell_symbol = out.word(kEmptyText, counts),
      .phase_symbol = out.word(kEmptyText, counts),
      .cell_loops = out.word(0, counts),
      .phase_loops = out.word(0, counts),
      .entered_at = count(),
      .progress = program.keeps_progress ? out.word(0, {0, kOne}) : 0,
      .progress_at = program.keeps_progress ? out.word(kFar) : kFar,
      .is_in_transition = out.word(0),
      .until = out.word(0),
      .began_at = out.word(0),
      .length = out.word(0, counts),
      .faded_at = kNone,
      .fade_until = kNone,
      .held_until = kNone,
      .source_origin = kFar,
      .wake = out.word(0),
      .alarm = out.word(0),
  });
  // What a machine has no use for stays a constant, and all that would depend on it falls away.
  for (PhaseId phase = phases_of_[id].begin; phase < phases_of_[id].end; ++phase) {
    if (!scene.phases[phase].is_live() || !words.standing.is_constant()) continue;
    words.standing = out.word(0);
    words.pace_is_fresh = out.word(1);
  }
  const auto has_road = [&](auto is_such) {
    return std::ranges::any_of(listeners_.roads_of(id),
                               [&](RoadId road) { return is_such(scene.roads[road]); });
  };
  if (has_road([](const Road& road) { return road.offset != kNone; }))
    words.offset = out.word(0, {0, kOne});
  if (!has_road([](const Road& road) { return road.fades(); })) return;
  words.fade_road = out.spare_word();
  words.faded_at = out.word(kNone);
  words.fade_until = out.word(kNone);
  if (scene.frame > 0) words.held_until = out.word(kNone);
  if (program.keeps_source_lengths) words.source_length = count();
  if (!program.keeps_sources) return;
  words.fade_source = out.spare_word();
  words.source_origin = out.spare_word();
}

void VariableWriter::add_uses() {
  for (RoadId road = 0; road < std::ssize(scene.roads); ++road) {
    const Range triggers = program.roads[road].triggers;
    for (std::int32_t i = triggers.begin; i < triggers.end; ++i) {
      const VarId trigger = program.triggers[i];
      if (slots_[trigger].is_constant()) continue;
      for (const MachineId user : {kNone, scene.machine_of(scene.roads[road])}) {
        if (!uses_[trigger].contains(user)) uses_[trigger][user] = out.word(0);
      }
    }
  }
}

Value VariableWriter::read(VarId variable) {
  switch (variable) {
    case kCurrentCell:
      return here.cell == Here::kUnknown ? own().cell_symbol : program.cells[here.cell].symbol;
    case kCurrentPhase:
      if (here.phase == Here::kUnknown) return own().phase_symbol;
      return here.phase == kNone ? kEmptyText : program.phases[here.phase].symbol;
    case kCellLoops: return own().cell_loops;
    case kPhaseLoops: return own().phase_loops;
    case kPhaseTime:
      return out.select(same(phase(), kNone), 0, out.subtract(time, own().entered_at))
          .within(time.range);
    case kProgress: return progress();
    default: break;
  }
  const Value slot = slots_[variable];
  if (scene.variables[variable].is_clock)
    return out.min(out.subtract(time, slot).within(time.range), program.ranges[variable].high);
  const auto users = uses_.find(variable);
  if (users == uses_.end() || !users->second.contains(here.machine)) return slot;
  return out.select(same(users->second[here.machine], 0), slot, 0);
}

void VariableWriter::set_progress(Value part, Value valid_until) {
  out.set(own().progress, part);
  out.set(own().progress_at, valid_until);
}

Value VariableWriter::progress() {
  out.when(own().progress_at < time, [&] {
    const Value played = out.subtract(own().length, out.subtract(own().until, time));
    set_progress(out.ratio(played.within(own().length.range), kOne, own().length), time);
  });
  return own().progress;
}

Value VariableWriter::checked(Value number) {
  give_up_if(number > kMaxFixed);
  give_up_if(number < -kMaxFixed);
  return number.within(clamped(number.range, kAnyNumber));
}

Value VariableWriter::held_within(VarId variable, Value result) {
  const Interval range = program.ranges[variable];
  return out.min(out.max(result, range.low),
                 variable == kIntegrity ? slots_[kIntegrityMax] : range.high);
}

void VariableWriter::write(VarId variable, Value result) {
  result = checked(result);
  if (scene.variables[variable].is_clock)
    return out.set(slots_[variable], out.subtract(time, result));
  if (variable == kIntegrity) {
    const Value stored = slots_[variable].within(kAnyWord);
    set_slot(variable, out.min(result, slots_[kIntegrityMax]));
    return out.when((result.range.low > 0 ? result : stored) <= 0, [&] {
      out.set(stored, 0);
      out.jump(ending(Ending::no_integrity));
    });
  }
  result = held_within(variable, result);
  set_slot(variable, result);
  if (variable == kInterrupted) out.jump_if(!same(result, 0), ending(Ending::interrupted));
}

void VariableWriter::set_slot(VarId variable, Value value) {
  const Listeners::Audience& audience = listeners_.of_variable(variable);
  const auto users = uses_.find(variable);
  const auto change = [&] {
    out.set(slots_[variable], value);
    tell(audience, variable);
  };
  // Many a driver writes what is there already.
  if (users == uses_.end() && audience.size() > 1)
    return out.when(!same(slots_[variable].within(kAnyWord), value), change);
  change();
  if (users == uses_.end()) return;
  for (const auto& [machine, has_used] : users->second) out.set(has_used, 0);
}

void VariableWriter::tell(const Listeners::Audience& audience, std::int32_t subject) {
  constexpr std::size_t kFewListeners = 4;
  const auto tell_each = [this, &audience] {
    for (const MachineId id : audience.looks) out.set(machines_[id].alarm, 0);
    if (!audience.looks.empty()) out.set(is_stirred_, 1);
    for (const MachineId id : audience.paces) out.set(machines_[id].pace_is_fresh, 0);
  };
  audience.size() <= kFewListeners ? tell_each() : call({kTelling, subject}, {}, tell_each);
}

void VariableWriter::use_trigger(VarId trigger) {
  if (!uses_.contains(trigger)) return set_slot(trigger, 0);
  for (const Value& used : {uses_[trigger][here.machine], uses_[trigger][kNone], has_uses_})
    out.set(used, 1);
}

std::vector<Value> VariableWriter::words_of_trigger_uses() const {
  std::vector<Value> words = {has_uses()};
  for (const auto& [trigger, users] : uses_) {
    for (const auto& [machine, has_used] : users) words.push_back(has_used);
  }
  return words;
}

void VariableWriter::clear_used_triggers(bool only_of_bus) {
  if (uses_.empty()) return;
  out.when(!same(has_uses_, 0), [&] {
    out.set(has_uses_, 0);
    for (const auto& [trigger, users] : uses_) {
      const auto user = users.find(only_of_bus ? kBus : kNone);
      if (user != users.end())
        out.when(!same(user->second, 0), [&, id = trigger] { set_slot(id, 0); });
    }
  });
}

Label VariableWriter::ending(Ending why) {
  return piece({kEnding, static_cast<std::int32_t>(why)}, {}, [this, why] {
    out.unwind();
    out.set(ending_, static_cast<Fixed>(why));
    out.jump(finish_);
  });
}

Label VariableWriter::piece(const Key& key, Here known, Body body) {
  const auto [place, is_new] = pieces_.try_emplace(key);
  if (is_new) {
    place->second = out.later([this, known, write = std::move(body)] {
      here = known;
      write();
    });
  }
  return place->second;
}

void VariableWriter::call(const Key& key, Here known, Body body) {
  out.call(piece(key, known, [this, write = std::move(body)] {
    write();
    out.go_back();
  }));
}

void VariableWriter::as_bus(const Body& body) {
  const Here before = std::exchange(here, here.machine == kBus ? here : Here());
  body();
  here = before;
}

void VariableWriter::in_its_phase(Piece purpose, const Body& body) {
  if (here.phase != Here::kUnknown) return body();
  const Here known = {.machine = here.machine, .moment = here.moment};
  call({purpose, here.machine, static_cast<std::int32_t>(here.moment)}, known, [this, body] {
    const Range phases = phases_of_[here.machine];
    std::vector<Label> cases(phases.size());
    for (Label& one : cases) one = out.label();
    out.jump_by(out.subtract(own().phase, phases.begin), cases);
    for (PhaseId id = phases.begin; id < phases.end; ++id) {
      out.bind(cases[id - phases.begin]);
      here.cell = scene.phases[id].stage;
      here.phase = id;
      body();
      out.go_back();
    }
  });
}

}  // namespace animbus::tape
