#pragma once

#include "engine/chooser.h"

namespace animbus {

/// Follows the ops of a turn, which takes no time, for the machine at hand.
template <class Chance, class World, class Observer>
class TurnTaker : public Chooser<Chance, World, Observer> {
  using Base = Chooser<Chance, World, Observer>;

 public:
  using Base::Base;
  using Base::observer;
  using Base::program;
  using Base::state;
  using Base::world;

 protected:
  using Base::length_of;
  using Base::phase;

  /// What a world is given to act on.
  Interpreter<Chance, World, Observer>& bus() { return *this; }

  /// Exit times are due only if the turn is `on_time`: at a known moment of a loop.
  void take_turn(FlowId first, bool on_time) {
    bool cast_changed = false;
    const FlowOp* op = &program.flow[first];
    for (; !state.ended(); ++op) {
      switch (op->code) {
        case Code::enter_cell: enter_cell(op->id); break;
        case Code::enter_phase: enter_phase(op->id); break;
        case Code::run: Base::run(op->hook, op->range); break;
        case Code::require: require(op->id); break;
        case Code::choose:
          if (const RoadId road = Base::choose_among(*op, on_time);
              road != kNone && leave_by(road, *op))
            op = &program.flow[program.roads[road].departure - 1];
          break;
        case Code::count_loop: count_loop(); break;
        case Code::let_world_act: world.each_loop(bus()); break;
        case Code::change_cast:
          cast_changed = (state.slots[kJoinQueue] | state.slots[kExitQueue]) != 0;
          if (cast_changed) change_cast();
          break;
        case Code::require_fit:
          if (cast_changed && !Base::fits(state.cell)) op = leave_or_strand(op);
          break;
        case Code::unless_held: op += state.fade.held > 0 ? 1 : 0; break;
        case Code::if_fading:
          if (state.fade.left > 0) op = look_in_fade(op, on_time, cast_changed);
          break;
        case Code::ignite:
          if (const PhaseId ignition = Base::pick_ignition(); ignition != kNone)
            op = &program.flow[program.phases[ignition].entry - 1];
          break;
        case Code::begin_loop: return begin_loop();
        case Code::begin_transition: return begin_transition(op->id);
        case Code::rest: return;
        case Code::end: state.end(static_cast<Ending>(op->id));
      }
    }
  }

  /// Of a loop of the phase at hand, as things are now. It means nothing after a fault.
  struct Pace {
    Fixed length = 0;
    bool stands = false;
  };
  Pace pace() {
    const Phase& it = program.scene->phases[state.phase];
    Int128 length = length_of(phase().play);
    if (it.live_length != kNone) length = divide(Base::evaluate(it.live_length), it.speed);
    if (length < 0) state.end(Ending::negative_length, it.live_length);
    const Fixed speed = it.live_speed != kNone ? Base::evaluate(it.live_speed) : kOne;
    // A loop too long for any run to finish stands as well.
    if (speed <= 0 || length > kMaxFixed / 2) return {kOne, true};
    if (speed != kOne && length > 0)
      length = std::max<Int128>(divide(static_cast<Fixed>(length), speed), 1);
    return length > kMaxFixed / 2 ? Pace{kOne, true} : Pace{static_cast<Fixed>(length)};
  }

 private:
  using Code = FlowOp::Code;

  void enter_cell(CellId id) {
    state.cell = id;
    state.phase = kNone;
    state.slots[kCurrentCell] = Base::cell().symbol;
    state.slots[kCurrentPhase] = kEmptyText;
    for (const VarId cleared : {kCellLoops, kPhaseLoops, kPhaseTime, kProgress})
      state.slots[cleared] = 0;
    observer.entered_cell(state);
  }

  void enter_phase(PhaseId id) {
    state.phase = id;
    state.slots[kCurrentPhase] = phase().symbol;
    state.slots[kPhaseLoops] = 0;
    if (!program.is_plain) [[unlikely]] {
      state.slots[kPhaseTime] = 0;
      set_progress(state.offset);
    }
    observer.entered_phase(state);
    Base::spend(phase().work);
  }

  void set_progress(Fixed part) {
    if (program.keeps_progress) state.slots[kProgress] = part;
  }

  void require(TestId condition) {
    const InTurn as_bus(state, kBus);
    if (!Base::holds(condition)) state.end(Ending::always_broken);
  }

  void begin_loop() {
    if (state.slots[kTotalLoops] >= program.limits.max_loops && state.machine == kBus) {
      state.end(Ending::max_loops);
    } else if (count_move() && begin_stretch(Rest::loop, program.is_plain ? length_of(phase().play)
                                                                          : time_loop())) {
      observer.began_loop(state);
    }
  }

  /// Returns how long the loop that begins is to last.
  [[gnu::noinline]] Fixed time_loop() {
    const Pace now = is_live() ? pace() : Pace{length_of(phase().play)};
    const Fixed offset = std::exchange(state.offset, 0);
    state.length = now.length;
    state.stands = now.stands && offset < kOne;
    state.is_on_time = false;
    set_progress(offset);
    return now.length - share_of(offset, now.length);
  }

  bool is_live() const { return program.scene->phases[state.phase].is_live(); }

  void count_loop() {
    state.slots[kCellLoops] += kOne;
    state.slots[kPhaseLoops] += kOne;
    if (state.machine == kBus) {
      state.slots[kTotalLoops] += kOne;
      state.roads_since_loop = 0;
    }
    if (!program.is_plain) [[unlikely]]
      set_progress(kOne);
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
    if (state.slots[kTime] + length > kMaxFixed) state.end(Ending::overflow);
    if (state.ended()) return false;
    state.rest = kind;
    state.left = length;
    return true;
  }

  /// Like the next, it returns the op before the one to go on with.
  [[gnu::noinline]] const FlowOp* leave_or_strand(const FlowOp* op) {
    const RoadId road = Base::choose_among(*op, false);
    if (road == kNone) state.end(Ending::cast_no_longer_fits);
    return depart(road, op);
  }

  [[gnu::noinline]] const FlowOp* look_in_fade(const FlowOp* op, bool on_time, bool cast_changed) {
    const bool tries_roads = !state.fade.is_new && state.fade.held == 0;
    for (const FadeList& list : lists_in_fade(program, state.fade.road, state.fade.source)) {
      const RoadId road = tries_roads ? Base::choose_in_fade(list, op->moment, on_time) : kNone;
      if (road != kNone || state.ended()) return depart(road, op);
      if (list.whose == FadeList::Whose::scene && cast_changed && !Base::fits(state.cell)) {
        state.end(Ending::cast_no_longer_fits);
        return op;
      }
    }
    const FlowOp* const first = op + 1;
    while (!op[1].is_last()) ++op;
    observer.stayed_in_fade(state, std::span(first, op + 1), on_time);
    return op;
  }

  [[gnu::noinline]] const FlowOp* depart(RoadId road, const FlowOp* choice) {
    if (road == kNone || !leave_by(road, *choice)) return choice;
    return &program.flow[program.roads[road].departure - 1];
  }

  /// Returns whether the run goes on.
  [[gnu::always_inline]] bool leave_by(RoadId id, const FlowOp& choice) {
    if (state.machine == kBus && ++state.roads_since_loop > program.limits.max_roads)
      state.end(Ending::max_roads);
    if (state.ended() || !count_move()) return false;
    if (!program.watches[index_of(Occasion::road)].empty() || observer.is_measuring()) [[unlikely]]
      Base::watch(Occasion::road);
    observer.took(state, id);
    if (!program.is_plain && !prepare_entrance(id)) [[unlikely]]
      return false;
    const Range triggers = program.roads[id].triggers;
    for (std::int32_t i = triggers.begin; i < triggers.end; ++i) use(program.triggers[i]);
    for (const FlowOp& op : program.ops_on_leaving(choice, program.roads[id].to_cell != kNone)) {
      if (!Base::run(op.hook, op.range)) return false;
    }
    return true;
  }

  void use(VarId trigger) {
    if (!state.layers.empty()) [[unlikely]]
      return state.note_use(trigger);
    const Fixed before = std::exchange(state.slots[trigger], 0);
    observer.wrote(state, trigger, before, nullptr);
  }

  /// Settles the offset and the fade with which a road enters its target. Returns whether the run
  /// goes on.
  [[gnu::noinline]] bool prepare_entrance(RoadId id) {
    const Road& road = program.scene->roads[id];
    const Fixed offset =
        world.offset(state, id, std::clamp<Fixed>(Base::value(program.roads[id].offset), 0, kOne));
    Fade fade;
    if (road.fades()) {
      fade = state.fade.left > 0 ? state.fade : fade_from_here();
      fade.left = std::max(road.fade, share_of(road.fade_share, fade.source_length));
      fade.held = std::min(program.scene->frame, fade.left);
      fade.road = id;
      fade.is_new = true;
    }
    state.fade = fade.left > 0 ? fade : Fade();
    state.offset = offset;
    return !state.ended();
  }

  Fade fade_from_here() {
    Fade fade;
    if (!program.keeps_source_lengths) return fade;
    const Pace now = present_pace();
    fade.source_length = now.length;
    if (!is_kept_as_source(program, state.phase)) return fade;
    fade.source = state.phase;
    if (now.stands || now.length == 0 || !has_source_clock(program, state.phase)) return fade;
    const Fixed in_loop = state.rest != Rest::loop ? share_of(state.offset, now.length)
                          : state.left > 0         ? now.length - state.left
                                                   : 0;
    fade.source_played = share_of(state.slots[kPhaseLoops], now.length) + in_loop;
    return fade;
  }

  /// The phase may have been entered in this turn, and have no loop yet.
  Pace present_pace() {
    if (!program.is_plain && state.rest == Rest::loop) return {state.length, state.stands};
    return is_live() ? pace() : Pace{length_of(phase().play)};
  }

  void begin_transition(RoadId id) {
    const RoadCode& road = program.roads[id];
    Fixed length = length_of(road.transition);
    if (road.transition_share != 0 && state.phase != kNone)
      length = std::max(length, share_of(road.transition_share, present_pace().length));
    if (!begin_stretch(Rest::transition, length)) return;
    state.road = id;
    state.length = 0;
    state.stands = false;
    observer.began_transition(state);
  }
};

}  // namespace animbus
