#pragma once

#include <algorithm>

#include "engine/turn_taker.h"

namespace animbus {

/// Runs a program, for every command. See policies.h for its parameters.
///
/// A step lets time pass if the run is at rest, and gives turns to the machines that are due, until
/// one has done more than a look that found nothing. So it finishes at most one loop, enters at
/// most one phase and takes at most one road. Between steps, `state` may be read, saved or
/// replaced.
template <class Chance, class World, class Observer>
class Stepper : public TurnTaker<Chance, World, Observer> {
  using Base = TurnTaker<Chance, World, Observer>;

 public:
  using Base::Base;
  using Base::chance;
  using Base::observer;
  using Base::program;
  using Base::state;
  using Base::world;

  /// The run has not ended.
  void step() {
    if (!program.is_plain) return step_machines();
    if (is_watched()) return step_watched();
    advance<false>();
  }

  void finish() {
    if (program.is_plain && !is_watched()) {
      while (!state.ended()) advance<false>();
    } else {
      while (!state.ended()) step();
    }
  }

 private:
  using Base::bus;
  using Base::phase;
  using Base::spend;
  using Base::take_turn;

  bool is_watched() const { return program.is_watched() || observer.is_measuring(); }

  [[gnu::noinline]] void step_watched() {
    const bool is_whole_step = advance<true>();
    make_test(is_whole_step && state.left > 0);
  }

  void make_test(bool is_at_rest) {
    if (state.ended()) {
      Base::watch(state.ending == Ending::depot ? Occasion::arrival : Occasion::end);
    } else if (is_at_rest) {
      Base::watch(Occasion::rest);
    }
  }

  /// A step of a plain program, but for the test that follows it. False if it broke off
  /// before its turn, which a world may ask for without ending the run.
  template <bool kHasClocks>
  [[gnu::always_inline]] bool advance() {
    if (state.rest == Rest::start) return start();
    const bool loops = state.rest == Rest::loop;
    const Fixed left_before = state.left;
    if (loops && !spend(phase().work)) return false;
    if (left_before > 0) {
      if (!loops && !spend(1)) return false;
      Fixed most = left_before;
      if (loops && phase().has_exit_parts) {
        const Fixed length = Base::length_of(phase().play);
        most = time_to_exit_part(program, state.phase, length, length - left_before);
      }
      const auto move_on = [&](Fixed seconds) { state.left -= seconds; };
      if (!pass_time<kHasClocks>(most, move_on, [] { return true; })) return false;
      if (state.left > 0 && is_out_of_time()) return state.end(Ending::max_time);
    }
    go_on(state.left < left_before);
    return true;
  }

  bool start() {
    if (!world.start(bus())) return false;
    const Range tickets = program.tickets;
    const auto picked = tickets.size() > 1 ? chance.range(tickets.size(), Site{}) : 0;
    take_turn(program.cells[tickets.begin + picked].entry, false);
    return true;
  }

  /// The turn of a machine that has started.
  [[gnu::always_inline]] void go_on(bool on_time) {
    const bool loops = state.rest == Rest::loop;
    if (state.left == 0) {
      take_turn(
          loops ? phase().at_loop_end : program.roads[std::exchange(state.road, kNone)].arrival,
          loops);
    } else if (loops) {
      take_turn(phase().at_stop, on_time);
    }
  }

  bool is_out_of_time() const { return state.slots[kTime] >= program.limits.max_time; }

  /// Goes to the next stop, at most `most` seconds away. Returns whether the run goes on.
  template <bool kHasClocks, class MoveOn, class BeforeWorld>
  [[gnu::always_inline]] bool pass_time(Fixed most, MoveOn move_on, BeforeWorld before_world) {
    const Fixed allowed = program.limits.max_time - state.slots[kTime];
    if (allowed <= 0) return state.end(Ending::max_time);
    const Fixed seconds = world.next_stop(program, state, std::min(most, allowed));
    // Only a clock that stands lets so much pass.
    if (kHasClocks && seconds > kMaxFixed - state.slots[kTime])
      return state.end(Ending::standstill);
    state.slots[kTime] += seconds;
    move_on(seconds);
    state.instant_moves = 0;
    if constexpr (kHasClocks) {
      for (const VarId clock : program.clocks)
        state.slots[clock] = std::min(state.slots[clock] + seconds, program.ranges[clock].high);
    }
    observer.time_passed(state, seconds);
    return before_world() && world.stop(bus(), seconds);
  }

  /// A step of any other program.
  [[gnu::noinline]] void step_machines() {
    bool goes_on = !state.is_at_rest() || stop_all();
    Turn turn = Turn::idle;
    for (MachineId id = 0; goes_on && turn == Turn::idle && id < state.machine_count(); ++id) {
      if (!state.position(id).needs_turn()) continue;
      turn = give_turn(id);
      goes_on = turn != Turn::broken_off && !state.ended();
    }
    // A machine that has moved makes any other due.
    const bool none_is_due =
        goes_on && (turn == Turn::idle || (state.layers.empty() && state.left > 0));
    const bool rests = none_is_due && !(program.timeline.reacts && world_reacts());
    if (rests || state.ended()) clear_used_triggers();
    if (rests) come_to_rest();
    if (is_watched()) make_test(rests);
  }

  [[gnu::noinline]] bool world_reacts() {
    const Reaction reaction = world.react(bus());
    if (reaction == Reaction::look_again) make_all_due();
    if (reaction == Reaction::none) state.instant_steps = 0;
    return reaction != Reaction::none;
  }

  bool stop_all() {
    if (!spend(state.machine_count())) return false;
    const bool stands_in_vain = state.stands && program.limits.max_time == kNever &&
                                ++state.roads_since_loop > program.limits.max_roads;
    if (stands_in_vain) return state.end(Ending::standstill);
    const Fixed most = time_to_any_stop(program, state);
    first_frames_.clear();
    const auto move_on = [&](Fixed seconds) {
      for (MachineId id = 0; id < state.machine_count(); ++id) {
        if (pass_time_for(program, state, id, world.seconds_for(id, seconds)))
          first_frames_.push_back(id);
      }
    };
    if (!pass_time<true>(most, move_on, [&] { return end_first_frames(); })) return false;
    if (is_out_of_time()) return state.first_due() != kNone || state.end(Ending::max_time);
    make_all_due();
    return true;
  }

  bool end_first_frames() {
    return std::ranges::all_of(first_frames_, [&](MachineId id) {
      const InTurn machine(state, id);
      return Base::run(Hook::first_frame, phase().on_first_frame);
    });
  }

  void make_all_due() {
    state.is_due = true;
    make_others_due();
  }

  void make_others_due() {
    for (Parked& other : state.layers) other.position.is_due = true;
  }

  enum class Turn : std::uint8_t { idle, moved, broken_off };

  /// A machine with no time left is still in its turn, and stays the first that is due.
  Turn give_turn(MachineId id) {
    if (MachineState& at = state.position(id); has_nothing_to_do(at)) {
      at.is_due = false;
      if (at.rest == Rest::loop) spend(program.phases[at.phase].work);
      return Turn::idle;
    }
    const InTurn machine(state, id);
    const bool only_looks = state.left > 0;
    const Rest before = state.rest;
    state.is_due = false;
    if (before == Rest::start && id == kBus) {
      if (!start()) return Turn::broken_off;
    } else if (before == Rest::start) {
      take_turn(program.cells[program.scene->layers[id - 1]].entry, false);
    } else if (before != Rest::loop || spend(phase().work)) {
      go_on(state.is_on_time && !state.stands);
    }
    if (only_looks && state.rest == before) return Turn::idle;
    if (state.left > 0) make_others_due();
    return Turn::moved;
  }

  bool has_nothing_to_do(const MachineState& at) const {
    return at.left > 0 &&
           (at.rest != Rest::loop || program.flow[program.phases[at.phase].at_stop].is_last());
  }

  /// A run that has ended keeps those that the bus still sees.
  void clear_used_triggers() {
    std::vector<std::pair<VarId, MachineId>>& used = state.used_triggers;
    if (state.ended()) std::erase_if(used, [](const auto& use) { return use.second != kBus; });
    while (!used.empty()) Base::write(used.front().first, 0);
  }

  void come_to_rest() {
    for (MachineId id = 0; id < state.machine_count() && !state.ended(); ++id) {
      MachineState& at = state.position(id);
      at.is_on_time = false;
      if (at.rest == Rest::loop && program.scene->phases[at.phase].is_live()) follow_pace(id);
    }
  }

  /// Keeps the part of the loop that is left, as its length changes.
  void follow_pace(MachineId id) {
    const InTurn machine(state, id);
    const auto [length, stands] = Base::pace();
    state.stands = stands;
    if (stands || state.ended() || length == state.length) return;
    const Fixed whole = std::max<Fixed>(length, 1);
    const Int128 left = divide_rounded(Int128{state.left} * whole, Int128{state.length});
    state.left = std::max<Fixed>(static_cast<Fixed>(left), 1);
    state.length = whole;
  }

  /// The machines whose first frame ends at the stop at hand.
  std::vector<MachineId> first_frames_;
};

}  // namespace animbus
