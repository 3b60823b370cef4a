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

/// The rules of a run, for every command. See policies.h for its parameters.
///
/// A step goes from one rest to the next: the start, the beginning of a loop or a transition, or a
/// stop inside one. Between steps, `state` may be read, saved or replaced.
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
    if (state.rest == Rest::loop) {
      go_on_looping();
    } else if (state.rest == Rest::transition) {
      go_on_travelling();
    } else {
      start();
    }
  }

  void finish() {
    while (!state.ended()) step();
  }

 private:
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

  void start() {
    if (!world.start(static_cast<Base&>(*this))) return;
    const Range tickets = program.tickets;
    const auto picked = tickets.size() > 1 ? chance.range(tickets.size(), Site{}) : 0;
    if (!enter_cell(tickets.begin + static_cast<CellId>(picked))) return;
    if (!take_a_road(cell().roads, kFullLook, kNoMoment)) state.end(Ending::no_road_from_ticket);
  }

  void go_on_travelling() {
    if (state.left > 0 && !(spend(1) && pass_time(state.left))) return;
    if (state.left > 0) return;
    const RoadCode& road = program.roads[std::exchange(state.road, kNone)];
    if (road.to_phase != kNone) {
      enter_phase(road.to_phase);
    } else if (enter_cell(road.to_cell)) {
      if (cell().kind == CellKind::depot) {
        state.end(Ending::depot);
      } else if (const PhaseId ignition = pick_ignition(); ignition != kNone) {
        enter_phase(ignition);
      }
    }
  }

  void go_on_looping() {
    if (!spend(phase().work)) return;
    const Fixed left_before = state.left;
    if (left_before > 0) {
      if (!pass_time(phase().has_exit_parts ? time_to_exit_part() : left_before)) return;
      if (state.left > 0) {
        if (phase().looks_at_once)
          look(kImmediateLook, state.left < left_before ? moment() : kNoMoment);
        return;
      }
    }
    finish_loop();
  }

  /// Goes to the next stop, at most `most` seconds away. Returns whether the run goes on.
  bool pass_time(Fixed most) {
    const Fixed allowed = program.limits.max_time - state.slots[kTime];
    if (allowed <= 0) return state.end(Ending::max_time);
    const Fixed seconds = world.next_stop(program, state, std::min(most, allowed));
    state.slots[kTime] += seconds;
    state.left -= seconds;
    state.instant_moves = 0;
    observer.time_passed(state, seconds);
    if (!world.stop(static_cast<Base&>(*this), seconds)) return false;
    return seconds < allowed || state.left == 0 || state.end(Ending::max_time);
  }

  /// How far into its loop the bus is, if any road cares.
  Fixed moment() const {
    return phase().has_exit_parts ? length_of(phase().play) - state.left : kNoMoment;
  }

  Fixed time_to_exit_part() const {
    const Fixed length = length_of(phase().play);
    const Fixed now = length - state.left;
    Fixed next = length;
    for (const Roads* list : {&program.from_any, &cell().roads, &cell().from_any, &phase().roads}) {
      const std::span parts(program.exit_parts.data() + list->exit_parts.begin,
                            list->exit_parts.size());
      const auto later = std::ranges::partition_point(
          parts, [&](Fixed part) { return exit_moment(part, length) <= now; });
      if (later != parts.end()) next = std::min(next, exit_moment(*later, length));
    }
    return next - now;
  }

  bool enter_cell(CellId id) {
    state.cell = id;
    state.phase = kNone;
    state.slots[kCurrentCell] = cell().symbol;
    state.slots[kCurrentPhase] = kEmptyText;
    state.slots[kCellLoops] = 0;
    state.slots[kPhaseLoops] = 0;
    observer.entered_cell(state);
    return run(Hook::cell_enter, cell().hooks.on_enter);
  }

  void enter_phase(PhaseId id) {
    state.phase = id;
    state.slots[kCurrentPhase] = phase().symbol;
    state.slots[kPhaseLoops] = 0;
    observer.entered_phase(state);
    if (!spend(phase().work) || !run(Hook::phase_enter, phase().hooks.on_enter)) return;
    if (!phase().looks_at_once || !look(kImmediateLook, kNoMoment)) begin_loop();
  }

  void begin_loop() {
    if (state.slots[kTotalLoops] >= program.limits.max_loops) {
      state.end(Ending::max_loops);
    } else if (count_move() && begin_stretch(Rest::loop, length_of(phase().play))) {
      observer.began_loop(state);
    }
  }

  void finish_loop() {
    state.slots[kCellLoops] += kOne;
    state.slots[kPhaseLoops] += kOne;
    state.slots[kTotalLoops] += kOne;
    state.roads_since_loop = 0;
    observer.finished_loop(state);
    if (run(Hook::phase_loop, phase().hooks.on_loop) &&
        run(Hook::cell_loop, cell().hooks.on_loop) && world.each_loop(static_cast<Base&>(*this))) {
      const bool queued = (state.slots[kJoinQueue] | state.slots[kExitQueue]) != 0;
      if (queued && !change_cast()) return;
      // The cast fitted when the bus came, so only a change can strand it.
      if (!look(kFullLook, moment(), queued && cell().has_requires)) begin_loop();
    }
  }

  bool change_cast() {
    const Fixed integrity = world.read(state, kIntegrity, kNone);
    state.slots[kIntegrity] = integrity;
    const bool goes_on = empty_queues(program, state);
    observer.emptied_queues(state, integrity);
    return goes_on;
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

  /// Returns whether the bus has left the phase, by a road or by ending.
  bool look(Look kind, Fixed now, bool may_not_fit = false) {
    const CellCode& stage = cell();
    const PhaseCode& own = phase();
    if (!run(Hook::phase_update, own.hooks.on_update)) return true;
    if (!run(Hook::cell_update, stage.hooks.on_update)) return true;
    if (!holds(program.always)) return !state.end(Ending::always_broken);
    if (take_a_road(program.from_any, kind, now) || take_a_road(stage.roads, kind, now))
      return true;
    if (may_not_fit && !fits(state.cell)) return !state.end(Ending::cast_no_longer_fits);
    return take_a_road(stage.from_any, kind, now) || take_a_road(own.roads, kind, now);
  }

  /// Returns whether a road was taken, or the run has ended.
  [[gnu::always_inline]] bool take_a_road(const Roads& roads, Look kind, Fixed now) {
    if (!roads.due_roads.empty()) [[unlikely]] {
      if (kind == kImmediateLook && !std::remove_cvref_t<World>::kGuessesCandidates)
        return take_a_due_road(roads.due_roads, now);
      if (!spend(roads.due_roads.size())) return true;
    }
    const RoadList list = roads.at[kind];
    for (std::int32_t group = list.begin; group < list.end; ++group) {
      const RoadId road = choose(program.groups[group], now);
      if (road != kNone) take(road);
      if (road != kNone || state.ended()) return true;
    }
    return false;
  }

  /// The same for an immediate look, without going through the roads that are due at other moments.
  [[gnu::noinline]] bool take_a_due_road(Range indexed, Fixed now) {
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
    if (!spend(std::ssize(due_))) return true;
    for (auto one = due_.begin(); one != due_.end();) {
      const std::int32_t group = one->group;
      world.candidates(program.groups[group]);
      std::size_t count = 0;
      for (; one != due_.end() && one->group == group; ++one) {
        if (!consider(program.candidates[one->candidate], now, count)) return true;
      }
      const RoadId road = pick_road(program.groups[group], count);
      if (road != kNone) take(road);
      if (road != kNone || state.ended()) return true;
    }
    return false;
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
    if (count == 0) return kNone;
    return pick_option(count, {Site::Kind::road, program.candidates[all.begin].road});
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
    if (candidate.closed_in_cell == state.cell ||
        (candidate.closed_in_phase == state.phase && state.phase != kNone)) {
      return close(candidate, Verdict::already_there);
    }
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

  void take(RoadId id) {
    if (++state.roads_since_loop > program.limits.max_roads) state.end(Ending::max_roads);
    if (state.ended() || !count_move()) return;
    const RoadCode& road = program.roads[id];
    observer.took(state, id);
    for (std::int32_t i = road.triggers.begin; i < road.triggers.end; ++i) {
      Base::write(program.triggers[i], 0);
    }
    if (state.phase != kNone && !run(Hook::phase_exit, phase().hooks.on_exit)) return;
    if (road.to_cell != kNone && !run(Hook::cell_exit, cell().hooks.on_exit)) return;
    if (!run(Hook::road, road.effects)) return;
    if (!begin_stretch(Rest::transition, transition_length(road))) return;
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
