#include "run/tape/lower/timing.h"

#include "analysis/intervals.h"

namespace animbus::tape {

namespace {

template <class Visit>
void for_each_exit_part(const Program& program, std::span<const FlowOp> ops, Visit visit) {
  for (const FlowOp& op : ops) {
    if (op.code != FlowOp::Code::choose || op.id == kNone) continue;
    const Range parts = program.timetables[op.id].exit_parts;
    for (std::int32_t i = parts.begin; i < parts.end; ++i) visit(program.exit_parts[i]);
  }
}

}  // namespace

TimingWriter::TimingWriter(const Program& code, State start)
    : EffectWriter(code, std::move(start)), fade_numbers_(scene.roads.size()) {
  for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
    if (!scene.roads[id].fades()) continue;
    std::vector<RoadId>& others = fades_into_[scene.roads[id].to_phase];
    fade_numbers_[id] = end_of(others);
    others.push_back(id);
  }
}

Value TimingWriter::length_of(const Length& length) {
  Value seconds = length.seconds;
  for (std::int32_t actors = length.by_actors.size() - 1; actors > 0; --actors) {
    seconds =
        out.select(slots_[kActorCount] <= actors * kOne, program.length(length, actors), seconds);
  }
  return seconds;
}

Value TimingWriter::share_of(Value share, Value length) {
  const Value seconds = out.min(out.ratio(share, length, kOne), Interval::kBeyond);
  return seconds.within({0, animbus::share_of(share.range.high, length.range.high)});
}

TimingWriter::Pace TimingWriter::pace() {
  const Phase& it = scene.phases[here.phase];
  Value length = length_of(program.phases[here.phase].play);
  if (!it.is_live()) return {length, 0};
  if (it.live_length != kNone) {
    const Value seconds = evaluate(it.live_length);
    give_up_if(seconds < 0);
    length = out.ratio(seconds, kOne, it.speed);
  }
  const Value speed = it.live_speed != kNone ? evaluate(it.live_speed) : kOne;
  const Pace now = {out.local({0, kMaxFixed / 2}), out.local({0, 1})};
  const Label done = out.label();
  out.set(now.length, kOne);
  out.set(now.stands, 1);
  out.jump_if(speed <= 0, done);
  out.jump_if(length > kMaxFixed / 2, done);
  if (it.live_speed != kNone) length = out.max(out.ratio(length, kOne, speed), out.min(length, 1));
  out.jump_if(length > kMaxFixed / 2, done);
  out.set(now.length, length);
  out.set(now.stands, 0);
  out.bind(done);
  return now;
}

Value TimingWriter::loop_length() {
  if (here.phase == Here::kUnknown || scene.phases[here.phase].is_live()) return own().length;
  const Length& play = program.phases[here.phase].play;
  return play.by_actors.empty() || !changes_cast_ || program.is_plain ? length_of(play)
                                                                      : own().length;
}

TimingWriter::Pace TimingWriter::present_pace() {
  if (here.moment == Moment::entry) return pace();
  return {loop_length(), scene.phases[here.phase].is_live() ? out.min(own().standing, 1) : 0};
}

void TimingWriter::follow_pace() {
  const MachineWords& words = own();
  const Pace now = pace();
  const Value left = out.local();
  out.set(left, out.select(words.standing > 0, words.standing, out.subtract(words.until, time)));
  progress();
  out.when(
      now.stands > 0,
      [&] {
        out.set(words.standing, left);
        out.set(words.until, kFar);
        out.set(words.progress_at, kFar);
      },
      [&] {
        out.when(!same(now.length, words.length), [&] {
          const Value whole = out.max(now.length, 1);
          out.set(left, out.max(out.ratio(left, whole, words.length), 1));
          out.set(words.length, whole);
        });
        out.set(words.standing, 0);
        out.set(words.until, out.add(time, left));
        out.set(words.progress_at, time);
      });
}

Value TimingWriter::exit_moment(Fixed part, Value length) {
  const Value latest = out.select(length < 2, length, out.subtract(length, 1));
  return out.min(out.max(out.ratio(part, length, kOne), 1), latest);
}

Value TimingWriter::exit_before_end(Fixed part) {
  const Value length = loop_length();
  return out.subtract(length, exit_moment(part, length));
}

std::vector<Fixed> TimingWriter::exits_before_end(std::span<const FlowOp> ops) {
  std::vector<Fixed> exits;
  for_each_exit_part(program, ops,
                     [&](Fixed part) { exits.push_back(exit_before_end(part).range.low); });
  sort_unique(exits);
  return exits;
}

void TimingWriter::for_its_rank(Value value, std::span<const Fixed> rising, std::size_t passed,
                                const std::function<void(std::size_t rank)>& body) {
  if (rising.empty()) return body(passed);
  const std::size_t half = rising.size() / 2;
  out.when(
      value > rising[half],
      [&] { for_its_rank(value, rising.subspan(half + 1), passed + half + 1, body); },
      [&] { for_its_rank(value, rising.first(half), passed, body); });
}

Value TimingWriter::due_by_source(const Road& road, Value earliest) {
  const Fixed exit_time = road.exit_time.value_or(kOne);
  const Value length = own().source_length;
  Value first = out.add(own().source_origin, share_of(floor_whole(exit_time), length));
  if (!is_whole(exit_time)) first = out.add(first, exit_moment(exit_time % kOne, length));
  const Value again = exit_time > kOne
                          ? kFar
                          : out.add(earliest, out.modulo(out.subtract(first, earliest), length));
  return out.select(first < earliest, again, first);
}

Value TimingWriter::find_wake() {
  const PhaseCode& code = program.phases[here.phase];
  const Value wake = own().wake;
  Value soonest = own().until;
  if (code.has_exit_parts && loop_length().is_constant()) {
    const std::vector<Fixed> exits = exits_before_end(program.ops_from(code.at_stop));
    soonest = out.local();
    for_its_rank(out.subtract(own().until, time), exits, 0, [&](std::size_t rank) {
      out.set(soonest, out.subtract(own().until, rank > 0 ? exits[rank - 1] : 0));
    });
  } else {
    for_each_exit_part(program, program.ops_from(code.at_stop), [&](Fixed part) {
      const Value due = due_time(part);
      soonest = out.min(soonest, out.select(due > time, due, kFar));
    });
  }
  if (!may_be_fading()) return soonest;
  out.set(wake, soonest);
  out.when(is_fading(), [&] {
    const Value held = own().held_until;
    out.set(wake, out.min(wake, out.select(held > time, held, own().fade_until)));
    out.when(own().source_origin < kFar, [&] {
      call({kFadeWake, here.phase}, here, [this] { wake_in_fade(); });
    });
  });
  return wake;
}

void TimingWriter::wake_in_fade() {
  const Here in_stage = {.machine = here.machine, .cell = here.cell};
  for_its_fade([&](const FadeCase& fade) {
    for (const auto& [whose, groups] : fade.lists) {
      const bool is_of_source = whose == FadeList::Whose::source;
      if (groups.empty() || !goes_by_source(program, whose, here.cell)) continue;
      if (is_of_source && fade.any_source) {
        call({kSourceWake, here.cell}, in_stage,
             [this] { for_its_source([this](Range roads) { wake_for_list(roads, kNone); }); });
      } else {
        const RoadId fading = is_of_source ? fade.road : kNone;
        call({kListWake, groups.begin, groups.end, fading}, in_stage,
             [this, roads = groups, fading] { wake_for_list(roads, fading); });
      }
    }
  });
}

void TimingWriter::wake_for_list(Range groups, RoadId fading) {
  for (const Candidate& one : program.candidates_in(groups)) {
    const Road& road = scene.roads[one.road];
    if (!road.immediate && may_cut(scene, one.road, fading))
      out.set(own().wake, out.min(own().wake, due_by_source(road, out.add(time, 1))));
  }
}

void TimingWriter::settle_fade(RoadId id) {
  const Road& road = scene.roads[id];
  const MachineWords& words = own();
  if (!road.fades()) {
    if (!may_be_fading()) return;
    out.set(words.fade_until, kNone);
    return out.set(words.held_until, kNone);
  }
  const auto begin_anew = [this] { in_its_phase(kFadeFromHere, [this] { fade_from_here(); }); };
  if (program.keeps_sources) {
    call({kFadeSource, here.machine, here.phase, static_cast<std::int32_t>(here.moment)}, here,
         [this, begin_anew] { out.when(!is_fading(), begin_anew); });
  } else if (program.keeps_source_lengths) {
    out.when(!is_fading(), begin_anew);
  }
  const Value seconds = out.max(road.fade, share_of(road.fade_share, words.source_length));
  const Value held = out.min(scene.frame, seconds);
  out.set(words.fade_until, out.add(time, seconds));
  out.set(words.held_until, out.select(held > 0, out.add(time, held), kNone));
  out.set(words.faded_at, time);
  out.set(words.fade_road, fade_numbers_[id]);
}

void TimingWriter::fade_from_here() {
  const MachineWords& words = own();
  const Pace now = present_pace();
  give_up_if(now.length > kMaxFixed);
  out.set(words.source_length, now.length);
  out.set(words.fade_source, 0);
  out.set(words.source_origin, kFar);
  if (!is_kept_as_source(program, here.phase)) return;
  out.set(words.fade_source, here.phase - scene.cells[here.cell].phases.front() + 1);
  if (!has_source_clock(program, here.phase)) return;
  // A clock that stands, or has loops of no length, is of no use.
  out.when(now.stands < out.min(now.length, 1), [&] {
    Value in_loop = 0;
    if (here.moment == Moment::entry) in_loop = share_of(words.offset, now.length);
    if (here.moment == Moment::stop)
      in_loop = out.subtract(now.length, out.subtract(words.until, time));
    const Value played = checked(out.add(share_of(words.phase_loops, now.length), in_loop));
    out.set(words.source_origin, out.subtract(time, played));
  });
}

TimingWriter::FadeCase TimingWriter::fade_case(RoadId id, bool from_its_own_phase) const {
  const Road& road = scene.roads[id];
  if (from_its_own_phase) return {lists_in_fade(program, id, road.from_phase), id};
  // One that has roads stands for all.
  const std::vector<PhaseId>& phases = scene.cells[here.cell].phases;
  const auto other = std::ranges::find_if(phases, [&](PhaseId source) {
    return source != road.from_phase && !program.phases[source].roads.empty();
  });
  return {lists_in_fade(program, id, other == phases.end() ? kNone : *other),
          road.from_phase == here.phase ? id : kNone, true};
}

void TimingWriter::for_its_fade(const std::function<void(const FadeCase&)>& body) {
  // Most roads have the same lists as others.
  std::map<Key, std::pair<Label, FadeCase>> kinds;
  const auto label_of = [&](const FadeCase& fade) {
    Key key = {fade.road};
    for (const auto& [whose, groups] : fade.lists)
      append(key, Key{static_cast<std::int32_t>(whose), groups.begin, groups.end});
    key.push_back(fade.any_source ? 1 : 0);
    if (!kinds.contains(key)) kinds[key] = {out.label(), fade};
    return kinds[key].first;
  };
  const std::vector<RoadId>& roads = fades_into_.at(here.phase);
  const auto asks_source = [&](RoadId id) {
    return scene.roads[id].can_be_cut_by_source() && scene.roads[id].from_phase != kNone;
  };
  const std::vector<Label> cases = transformed(roads, [&](RoadId id) {
    return asks_source(id) ? out.label() : label_of(fade_case(id, false));
  });
  out.jump_by(own().fade_road, cases);
  for (const RoadId id : roads) {
    if (!asks_source(id)) continue;
    out.bind(cases[fade_numbers_[id]]);
    const PhaseId source = scene.roads[id].from_phase - scene.cells[here.cell].phases.front() + 1;
    out.branch(same(own().fade_source, source), label_of(fade_case(id, true)),
               label_of(fade_case(id, false)));
  }
  const Label done = out.label();
  for (const auto& [key, kind] : kinds) {
    out.bind(kind.first);
    body(kind.second);
    out.jump(done);
  }
  out.bind(done);
}

void TimingWriter::for_its_source(const std::function<void(Range groups)>& body) {
  const std::vector<PhaseId>& phases = scene.cells[here.cell].phases;
  std::vector<Label> cases(phases.size() + 1);
  for (Label& one : cases) one = out.label();
  out.jump_by(own().fade_source, cases);
  for (std::size_t i = 0; i < phases.size(); ++i) {
    out.bind(cases[i + 1]);
    body(program.phases[phases[i]].roads);
    out.jump(cases.front());
  }
  out.bind(cases.front());
}

}  // namespace animbus::tape
