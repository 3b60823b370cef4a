#pragma once

#include <algorithm>
#include <span>
#include <type_traits>
#include <vector>

#include "engine/machine.h"

namespace animbus {

/// How far into a loop of `length` a road with that exit part is due. It is inside the loop
/// wherever the loop has an inside.
inline Fixed exit_moment(Fixed part, Fixed length) {
  if (length < 2) return length;
  return std::clamp<Fixed>(static_cast<Fixed>(multiply(part, length)), 1, length - 1);
}

/// Runs a program, for every command. See policies.h for its parameters.
///
/// A step goes from one rest to the next: the start, the beginning of a loop or a transition, or a
/// stop inside one. It lets time pass, and then gives the bus a turn. Between steps, `state` may be
/// read, saved or replaced.
template <class Chance, class World, class Observer>
class Stepper : public Machine<Chance, World, Observer> {
  using Base = Machine<Chance, World, Observer>;

 public:
  using Base::chance;
  using Base::observer;
  using Base::program;
  using Base::state;
  using Base::world;

  /// The scene has a ticket.
  Stepper(const Program& code, State start, Chance draws, World outside, Observer listener)
      : Base(code, std::move(start), std::forward<Chance>(draws), std::forward<World>(outside),
             std::forward<Observer>(listener)),
        options_(code.widest_pick),
        sums_(code.widest_pick) {}

  /// The run has not ended.
  void step() {
    if (program.is_watched()) return step_watched();
    advance<false>();
  }

  void finish() {
    if (program.is_watched()) {
      while (!state.ended()) step_watched();
    } else {
      while (!state.ended()) advance<false>();
    }
  }

 private:
  using Code = FlowOp::Code;
  using Base::holds;
  using Base::run;
  using Base::spend;
  using Base::value;
  using Base::weight_of;

  /// For a look at which no road's exit part is due.
  static constexpr Fixed kNoMoment = -1;

  const CellCode& cell() const { return program.cells[state.cell]; }
  const PhaseCode& phase() const { return program.phases[state.phase]; }
  Fixed length_of(const Length& length) const {
    return program.length(length, state.actor_count());
  }

  [[gnu::noinline]] void step_watched() {
    const bool is_whole_step = advance<true>();
    if (state.ended()) {
      Base::watch(state.ending == Ending::depot ? Occasion::arrival : Occasion::end);
    } else if (is_whole_step && state.left > 0) {
      Base::watch(Occasion::rest);
    }
  }

  /// A step, but for the test of promises that follows it. False if it broke off before its turn,
  /// which a world may ask for without ending the run.
  template <bool kHasClocks>
  [[gnu::always_inline]] bool advance() {
    if (state.rest == Rest::start) return start();
    const bool loops = state.rest == Rest::loop;
    const Fixed left_before = state.left;
    if (loops && !spend(phase().work)) return false;
    if (left_before > 0) {
      if (!loops && !spend(1)) return false;
      const Fixed most = loops && phase().has_exit_parts ? time_to_exit_part() : left_before;
      if (!pass_time<kHasClocks>(most)) return false;
    }
    if (state.left == 0) {
      take_turn(
          loops ? phase().at_loop_end : program.roads[std::exchange(state.road, kNone)].arrival,
          loops);
    } else if (loops) {
      take_turn(phase().at_stop, state.left < left_before);
    }
    return true;
  }

  bool start() {
    if (!world.start(static_cast<Base&>(*this))) return false;
    const Range tickets = program.tickets;
    const auto picked = tickets.size() > 1 ? chance.range(tickets.size(), Site{}) : 0;
    take_turn(program.cells[tickets.begin + picked].entry, false);
    return true;
  }

  /// Goes to the next stop, at most `most` seconds away. Returns whether the run goes on.
  template <bool kHasClocks>
  bool pass_time(Fixed most) {
    const Fixed allowed = program.limits.max_time - state.slots[kTime];
    if (allowed <= 0) return state.end(Ending::max_time);
    const Fixed seconds = world.next_stop(program, state, std::min(most, allowed));
    state.slots[kTime] += seconds;
    state.left -= seconds;
    state.instant_moves = 0;
    if constexpr (kHasClocks) {
      for (const VarId clock : program.clocks)
        state.slots[clock] = std::min(state.slots[clock] + seconds, program.ranges[clock].high);
    }
    observer.time_passed(state, seconds);
    if (!world.stop(static_cast<Base&>(*this), seconds)) return false;
    return seconds < allowed || state.left == 0 || state.end(Ending::max_time);
  }

  Fixed time_to_exit_part() const {
    const Fixed length = length_of(phase().play);
    const Fixed now = length - state.left;
    Fixed next = length;
    for (const FlowOp& op : program.ops_from(phase().at_stop)) {
      if (op.code != Code::choose || op.id == kNone) continue;
      const Range own = program.timetables[op.id].exit_parts;
      const std::span parts(&program.exit_parts[own.begin], own.size());
      const auto later = std::ranges::partition_point(
          parts, [&](Fixed part) { return exit_moment(part, length) <= now; });
      if (later != parts.end()) next = std::min(next, exit_moment(*later, length));
    }
    return next - now;
  }

  /// Exit times are due only if the turn is `on_time`: at a known moment of a loop.
  void take_turn(FlowId first, bool on_time) {
    bool cast_changed = false;
    for (const FlowOp* op = &program.flow[first]; !state.ended(); ++op) {
      switch (op->code) {
        case Code::enter_cell: enter_cell(op->id); break;
        case Code::enter_phase: enter_phase(op->id); break;
        case Code::run: run(op->hook, op->range); break;
        case Code::require:
          if (!holds(op->id)) state.end(Ending::always_broken);
          break;
        case Code::choose:
          if (const RoadId road = choose_among(*op, on_time); road != kNone && leave_by(road, *op))
            op = &program.flow[program.roads[road].departure - 1];
          break;
        case Code::count_loop: count_loop(); break;
        case Code::let_world_act: world.each_loop(static_cast<Base&>(*this)); break;
        case Code::change_cast:
          cast_changed = (state.slots[kJoinQueue] | state.slots[kExitQueue]) != 0;
          if (cast_changed) change_cast();
          break;
        case Code::require_fit:
          if (cast_changed && !fits(state.cell)) state.end(Ending::cast_no_longer_fits);
          break;
        case Code::ignite:
          if (const PhaseId ignition = pick_ignition(); ignition != kNone)
            op = &program.flow[program.phases[ignition].entry - 1];
          break;
        case Code::begin_loop: return begin_loop();
        case Code::begin_transition: return begin_transition(op->id);
        case Code::rest: return;
        case Code::end: state.end(static_cast<Ending>(op->id));
      }
    }
  }

  void enter_cell(CellId id) {
    state.cell = id;
    state.phase = kNone;
    state.slots[kCurrentCell] = cell().symbol;
    state.slots[kCurrentPhase] = kEmptyText;
    state.slots[kCellLoops] = 0;
    state.slots[kPhaseLoops] = 0;
    observer.entered_cell(state);
  }

  void enter_phase(PhaseId id) {
    state.phase = id;
    state.slots[kCurrentPhase] = phase().symbol;
    state.slots[kPhaseLoops] = 0;
    observer.entered_phase(state);
    spend(phase().work);
  }

  void begin_loop() {
    if (state.slots[kTotalLoops] >= program.limits.max_loops) {
      state.end(Ending::max_loops);
    } else if (count_move() && begin_stretch(Rest::loop, length_of(phase().play))) {
      observer.began_loop(state);
    }
  }

  void count_loop() {
    state.slots[kCellLoops] += kOne;
    state.slots[kPhaseLoops] += kOne;
    state.slots[kTotalLoops] += kOne;
    state.roads_since_loop = 0;
    observer.finished_loop(state);
  }

  void change_cast() {
    const Fixed integrity = world.read(state, kIntegrity, kNone);
    state.slots[kIntegrity] = integrity;
    empty_queues(program, state);
    observer.emptied_queues(state, integrity);
  }

  bool count_move() {
    return ++state.instant_moves <= program.limits.max_instant_moves || state.end(Ending::spin);
  }

  bool begin_stretch(Rest kind, Fixed length) {
    if (state.slots[kTime] + length > kMaxFixed) return state.end(Ending::overflow);
    state.rest = kind;
    state.left = length;
    return true;
  }

  /// `kNone` if no road is open, or after a fault.
  [[gnu::always_inline]] RoadId choose_among(const FlowOp& op, bool on_time) {
    Fixed now = kNoMoment;
    if (op.id != kNone) {
      if (on_time) now = length_of(phase().play) - state.left;
      const Range indexed = program.timetables[op.id].due_roads;
      if (!indexed.empty() && op.moment != Moment::loop_end &&
          !std::remove_cvref_t<World>::kGuessesCandidates)
        return choose_among_due(indexed, now);
      if (!spend(indexed.size())) return kNone;
    }
    for (std::int32_t group = op.range.begin; group < op.range.end; ++group) {
      const RoadId road = choose(program.groups[group], now);
      if (road != kNone || state.ended()) return road;
    }
    return kNone;
  }

  /// The same without going through the roads that are due at other moments.
  [[gnu::noinline]] RoadId choose_among_due(Range indexed, Fixed now) {
    const std::span all(program.due_roads.data() + indexed.begin, indexed.size());
    const auto timed =
        std::ranges::partition_point(all, [](const DueRoad& one) { return one.exit_part == 0; });
    const auto moment_of = [length = length_of(phase().play)](const DueRoad& one) {
      return exit_moment(one.exit_part, length);
    };
    const auto first = std::ranges::lower_bound(timed, all.end(), now, {}, moment_of);
    due_.assign(all.begin(), timed);
    due_.insert(due_.end(), first, std::ranges::upper_bound(first, all.end(), now, {}, moment_of));
    std::ranges::sort(due_, {}, &DueRoad::candidate);
    if (!spend(std::ssize(due_))) return kNone;
    for (auto one = due_.begin(); one != due_.end();) {
      const std::int32_t group = one->group;
      world.candidates(program.groups[group]);
      std::size_t count = 0;
      for (; one != due_.end() && one->group == group; ++one) {
        if (!consider(program.candidates[one->candidate], now, count)) return kNone;
      }
      const RoadId road = pick_road(program.groups[group], count);
      if (road != kNone || state.ended()) return road;
    }
    return kNone;
  }

  /// `kNone` if none is open, or after a fault.
  [[gnu::always_inline]] RoadId choose(Group all, Fixed now) {
    const Group group = world.candidates(all);
    std::size_t count = 0;
    for (std::int32_t i = group.begin; i < group.end; ++i) {
      if (!consider(program.candidates[i], now, count)) return kNone;
    }
    return pick_road(all, count);
  }

  /// Adds it to the options if it is open. Returns whether the run goes on.
  [[gnu::always_inline]] bool consider(const Candidate& candidate, Fixed now, std::size_t& count) {
    const Fixed weight = may_take(candidate, now) ? open_weight(candidate) : 0;
    return !state.ended() && (weight == 0 || add_option(count, candidate.road, weight));
  }

  [[gnu::always_inline]] RoadId pick_road(Group all, std::size_t count) {
    const Site site{Site::Kind::road, program.candidates[all.begin].road};
    if constexpr (requires { chance.pick_pooled(site); }) {
      if (const auto index = chance.pick_pooled(site))
        return *index < count ? options_[*index] : kNone;
    }
    return count == 0 ? kNone : pick_option(count, site);
  }

  bool close(const Candidate& candidate, Verdict why, Fixed number = 0) {
    if (!state.ended()) observer.judged(state, candidate.road, why, number);
    return false;
  }

  [[gnu::always_inline]] bool may_take(const Candidate& candidate, Fixed now) {
    if (candidate.is_restricted() && !passes_restrictions(candidate, now)) return false;
    return holds(candidate.when) || close(candidate, Verdict::condition_false);
  }

  bool passes_restrictions(const Candidate& candidate, Fixed now) {
    if (candidate.exit_part != 0 &&
        (now == kNoMoment || now != exit_moment(candidate.exit_part, length_of(phase().play)))) {
      return close(candidate, Verdict::not_due);
    }
    if (candidate.is_closed_in(state.cell, state.phase))
      return close(candidate, Verdict::already_there);
    return candidate.must_fit == kNone || fits(candidate.must_fit) ||
           close(candidate, Verdict::cast_does_not_fit);
  }

  /// For a road that the bus may take: 0 if its weight or its chance closes it.
  Fixed open_weight(const Candidate& candidate) {
    const Fixed weight = weight_of(candidate.weight);
    const Fixed p = weight != 0 ? value(candidate.chance) : 0;
    if (state.ended()) return 0;
    if (weight == 0) {
      close(candidate, Verdict::no_weight);
    } else if (p < kOne && !Base::succeeds(p, program.scene->roads[candidate.road].chance)) {
      close(candidate, Verdict::chance_failed, p);
    } else if (!state.ended()) {
      observer.judged(state, candidate.road, Verdict::open, weight);
      return weight;
    }
    return 0;
  }

  bool fits(CellId id) const { return cast_fits(state, program.scene->cells[id]); }

  bool add_option(std::size_t& count, std::int32_t option, Fixed weight) {
    options_[count] = option;
    sums_[count] = weight + (count > 0 ? sums_[count - 1] : 0);
    return sums_[count++] <= kMaxFixed || state.end(Ending::overflow);
  }

  std::int32_t pick_option(std::size_t count, Site site) {
    return options_[count > 1 ? chance.pick(std::span<const Fixed>(sums_.data(), count), site) : 0];
  }

  /// `kNone` after a fault.
  PhaseId pick_ignition() {
    const Range all = cell().ignitions;
    const Site site{Site::Kind::ignition, state.cell};
    if (cell().fixed_ignitions) {
      const std::span<const Fixed> sums(&program.ignition_sums[all.begin], all.size());
      return program.ignitions[all.begin + (all.size() > 1 ? chance.pick(sums, site) : 0)].phase;
    }
    std::size_t count = 0;
    for (std::int32_t i = all.begin; i < all.end && !state.ended(); ++i) {
      const Fixed weight = weight_of(program.ignitions[i].weight);
      if (weight != 0) add_option(count, program.ignitions[i].phase, weight);
    }
    if (count == 0) state.end(Ending::no_ignition);
    return state.ended() ? kNone : pick_option(count, site);
  }

  /// Returns whether the run goes on.
  bool leave_by(RoadId id, const FlowOp& choice) {
    if (++state.roads_since_loop > program.limits.max_roads) state.end(Ending::max_roads);
    if (state.ended() || !count_move()) return false;
    if (!program.watches[index_of(Occasion::road)].empty()) [[unlikely]]
      Base::watch(Occasion::road);
    const Range triggers = program.roads[id].triggers;
    observer.took(state, id);
    for (std::int32_t i = triggers.begin; i < triggers.end; ++i)
      Base::write(program.triggers[i], 0);
    for (const FlowOp& op : program.ops_on_leaving(choice, program.roads[id].to_cell != kNone)) {
      if (!run(op.hook, op.range)) return false;
    }
    return true;
  }

  void begin_transition(RoadId id) {
    if (!begin_stretch(Rest::transition, transition_length(program.roads[id]))) return;
    state.road = id;
    observer.began_transition(state);
  }

  Fixed transition_length(const RoadCode& road) const {
    const Fixed length = length_of(road.transition);
    if (road.transition_share == 0 || state.phase == kNone) return length;
    const Int128 share = multiply(road.transition_share, length_of(phase().play));
    return std::max(length, static_cast<Fixed>(std::min<Int128>(share, Interval::kBeyond)));
  }

  /// The open roads or the ignitions of the pick at hand, with the running sums of their weights.
  std::vector<std::int32_t> options_;
  std::vector<Fixed> sums_;
  std::vector<DueRoad> due_;
};

}  // namespace animbus
