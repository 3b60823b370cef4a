#include "run/tape/lower/schedule.h"

namespace animbus::tape {
namespace {

/// At each stop, a *round* offers every machine a turn, in order. One that moves makes all the
/// others due again, so the round begins anew. The stepper gives each of those turns; a tape leaves
/// out those that would find nothing:
///
/// - A machine takes the offer only if its `alarm` has gone off. After a turn, that is set to its
///   `wake`; for a restless one, and by a change that it listens to, to 0.
/// - The last mover takes none, as on the stepper.
/// - After a move the round just goes on, unless an earlier machine is restless or may have been
/// stirred.
///
/// So a machine whose alarm is later than now has nothing to do until then, unless it is told of a
/// change, or its pace is stale. Idle loops are skipped on the strength of that.
class MachinesWriter final : public ScheduleWriter {
 public:
  MachinesWriter(const Program& code, State start)
      : ScheduleWriter(code, std::move(start)),
        round_(out.later([this] { write_round(); })),
        last_mover_(out.word(kNone)) {
    std::int64_t work = scene.machine_count();
    for (MachineId id = 0; id < scene.machine_count(); ++id) work += add_seat(id);
    const bool is_fixed =
        std::ranges::all_of(seats_, [](const Seat& one) { return one.work.is_constant(); });
    round_work_ = is_fixed ? work : out.word(work);
    for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
      const RoadCode& road = program.roads[id];
      if (road.transition.seconds > 0 || road.transition_share > 0)
        seats_[scene.machine_of(scene.roads[id])].transitions.push_back(id);
    }
  }

 private:
  struct Seat {
    /// Where it rests: at its start, in each of its phases, and in each of `transitions`.
    Value place;
    std::vector<RoadId> transitions;
    Label turn;
    /// The round goes on with the next machine.
    Label after;
    bool follows_a_restless_one = false;
    /// Its part of the work of a round.
    Value work;
  };

  /// Returns what it always adds to the work of a round.
  std::int64_t add_seat(MachineId id) {
    const bool is_so =
        id > 0 && (seats_.back().follows_a_restless_one || listeners_.restless(id - 1).looks);
    seats_.push_back({.place = out.word(0),
                      .turn = out.later([this, id] { give_turn(id); }),
                      .after = out.later([this, id] { offer_turn(id + 1); }),
                      .follows_a_restless_one = is_so});
    std::int64_t most = 0;
    for (PhaseId phase = phases_of_[id].begin; phase < phases_of_[id].end; ++phase)
      most = std::max(most, work_in(phase));
    // A bound is cheaper than a count, but a rough one would give up on runs that are within the
    // limit.
    constexpr std::int64_t kLittleWork = 16;
    seats_.back().work = most <= kLittleWork ? most : out.word(0);
    return seats_.back().work.is_constant() ? most : 0;
  }

  Seat& seat() { return seats_[here.machine]; }

  void write_round() {
    out.set(is_stirred_, 0);
    offer_turn(kBus);
  }

  void offer_turn(MachineId id) {
    if (id == scene.machine_count()) return come_to_rest();
    out.branch(machines_[id].alarm > time, seats_[id].after, seats_[id].turn);
  }

  void give_turn(MachineId id) {
    here = {.machine = id};
    out.jump_if(same(last_mover_, id), seat().after);
    std::vector<Label> places = {id == kBus ? give_up_ : entering_cell(scene.layers[id - 1])};
    for (PhaseId phase = phases_of_[id].begin; phase < phases_of_[id].end; ++phase) {
      places.push_back(
          piece({kLoopRest, phase}, {id, scene.phases[phase].stage, phase, Moment::stop}, [this] {
            out.jump_if(same(own().until, time), ending_loop());
            take_turn(program.phases[here.phase].at_stop);
          }));
    }
    for (const RoadId road : seat().transitions) {
      places.push_back(piece({kTransitionRest, road}, here, [this, road] {
        out.when(same(own().until, time), [&] { arrive(road); });
        out.set(own().alarm, own().until);
        out.jump(seat().after);
      }));
    }
    out.jump_by(seat().place, places);
  }

  void come_to_rest() {
    const Label all_due = out.later([this] {
      out.set(last_mover_, kNone);
      out.jump(round_);
    });
    here = {};
    let_world_react(all_due);
    clear_used_triggers(false);
    for_each_machine([&] { if_pace_is_stale([&] { follow_pace_anywhere(); }); });
    const auto first_wake = [&] {
      Value soonest = machines_[kBus].wake;
      for (const MachineWords& words : std::span(machines_).subspan(1))
        soonest = out.min(soonest, words.wake);
      return soonest;
    };
    pass_time(first_wake, [&] { for_each_machine([&] { end_first_frame(); }); });
    out.jump(all_due);
  }

  void for_each_machine(const Body& body) {
    for (MachineId id = 0; id < scene.machine_count(); ++id) {
      here = {.machine = id};
      body();
    }
    here = {};
  }

  void follow_pace_anywhere() {
    out.when(same(own().is_in_transition, 0), [&] {
      in_its_phase(kFollowPace, [this] {
        if (!scene.phases[here.phase].is_live()) return;
        follow_pace();
        out.set(own().alarm, out.min(set_wake(), own().alarm));
      });
    });
  }

  void set_alarm(Value wake) {
    if (listeners_.restless(here.machine).looks) return out.set(own().alarm, 0);
    // A new fade tries no road until the next stop, unless it waits for the end of its first frame.
    const bool may_be_new = may_be_fading() && scene.frame == 0;
    out.set(own().alarm,
            may_be_new ? out.select(same(own().faded_at, time), out.add(time, 1), wake) : wake);
  }

  Value set_wake() {
    const Value wake = find_wake();
    out.set(own().wake, wake);
    return wake;
  }

  void rest_in_same_loop() override {
    out.when(own().wake <= time, [&] { set_wake(); });
    set_alarm(own().wake);
    out.jump(seat().after);
  }

  void rest_in_new_loop() override {
    out.jump(piece({kMoved, here.phase}, here, [this] {
      out.set(seat().place, 1 + here.phase - phases_of_[here.machine].begin);
      if (!seat().work.is_constant()) {
        out.add_to(round_work_, out.subtract(work_in(here.phase), seat().work));
        out.set(seat().work, work_in(here.phase));
      }
      set_alarm(set_wake());
      end_move();
    }));
  }

  void rest_in_transition(RoadId id) override {
    const auto index =
        std::ranges::lower_bound(seat().transitions, id) - seat().transitions.begin();
    out.set(seat().place, 1 + phases_of_[here.machine].size() + index);
    out.set(own().wake, own().until);
    out.set(own().alarm, own().until);
    end_move();
  }

  void end_move() {
    out.set(last_mover_, here.machine);
    charge(round_work_);
    if (here.machine == kBus) return out.jump(seat().after);
    if (seat().follows_a_restless_one) return out.jump(round_);
    out.branch(same(is_stirred_, 0), seat().after, round_);
  }

  Value work_of_a_round() override { return round_work_; }

  std::vector<Value> words_of_turns() const override {
    std::vector<Value> words = {last_mover_, is_stirred_, round_work_};
    for (const Seat& one : seats_) append(words, std::array{one.place, one.work});
    return words;
  }

  void meet_limit() override {
    out.unwind();
    out.set(last_mover_, kNone);
    out.set(is_stirred_, 1);
    for (MachineId id = 0; id < scene.machine_count(); ++id)
      out.jump_if(same(machines_[id].until, time), seats_[id].turn);
    out.jump(ending(Ending::max_time));
  }

  Label round_;
  std::vector<Seat> seats_;
  /// It is not due again until another has moved.
  Value last_mover_;
  Value round_work_;
};

}  // namespace

std::optional<TapedRun> lower_machines(const Program& program, State start, std::size_t most_ops) {
  return MachinesWriter(program, std::move(start)).write(most_ops);
}

}  // namespace animbus::tape
