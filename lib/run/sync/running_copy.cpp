#include "engine/stepper.h"
#include "run/sync/copy.h"
#include "run/sync/inbox.h"
#include "run/sync/pick_book.h"

namespace animbus {
namespace {

/// All three policies of the copy: packets are its world and its source of chance.
///
/// A copy that lacks something holds its picture until the packet comes, and then makes up the
/// time. So its own clock never waits: it is given the answer at once, and nothing that it does
/// from then on is shown before that packet's arrival.
class Follower : public StillWorld, public Unobserved {
 public:
  explicit Follower(const CopySetup& setup)
      : setup_(setup),
        inbox_(setup),
        picks_(setup.program, setup.seed, setup.link, setup.packets) {}

  void begin(const RunPlan& plan) {
    run_ = plan.run;
    bus_end_ = plan.end;
    inbox_.begin(run_);
    picks_.begin(run_);
    now_ = held_until_ = setup_.link.join_at;
    first_arrival_ = setup_.packets.carrying(now_).arrival;
    idle_ = false;
    open_roads_.clear();
  }

  Fixed now() const { return now_; }
  /// When what the copy does now is shown.
  Fixed shown_at() const { return std::max(now_, held_until_); }
  void note_need(VarId variable) { inbox_.note_need(variable, now_); }

  bool chance(Fixed /*p*/, Site site) { return told(site, 2) == 1; }
  std::int64_t range(std::int64_t n, Site site) { return told(site, n); }
  std::size_t pick(std::span<const Fixed> sums, Site site) {
    if (site.kind != Site::Kind::road) return told(site, std::ssize(sums));
    const auto road = std::find(open_roads_.begin(), open_roads_.end(), ask(site).value_or(kNone));
    return road != open_roads_.end() ? road - open_roads_.begin() : guess();
  }

  /// The opening values are repeated until they arrive, and the copy waits when it first needs one.
  template <class Bus>
  bool start(Bus& bus) {
    bus.state.slots[kRcActive] = kOne;
    if (first_arrival_ == kNever) return true;
    const bool about_cast = receive(bus, setup_.packets.departure_at(now_));
    if (about_cast || bus.state.ended()) wait_until(first_arrival_);
    return !bus.state.ended();
  }

  Fixed next_stop(const Program& /*program*/, const State& /*state*/, Fixed most) {
    const Fixed unheard = now_ - setup_.link.delay + 1;
    coming_ = setup_.packets.carrying(idle_ ? std::max(unheard, inbox_.next_news()) : unheard);
    return coming_.arrives() ? std::min(most, coming_.arrival - now_) : most;
  }

  template <class Bus>
  bool stop(Bus& bus, Fixed /*seconds*/) {
    if (now_ != coming_.arrival) return true;
    receive(bus, coming_.sent);
    idle_ = setup_.link.skip_idle_packets;
    return !bus.state.ended();
  }

  bool test(State& state, VarId variable, Interval within, ExprId expr) {
    return within.contains(read(state, variable, expr));
  }
  Fixed read(State& state, VarId variable, ExprId /*expr*/) {
    if (variable == kTime || variable == kPhaseTime || variable == kProgress) idle_ = false;
    if (now_ < first_arrival_ && setup_.layout.holds[variable]) wait_until(first_arrival_);
    note_need(variable);
    return state.slots[variable];
  }
  bool writes_itself(State& state, const Instruction& write, Fixed operand) {
    const VarId id = write.variable;
    if (!setup_.program.scene->variables[id].trigger || !setup_.layout.holds[id]) return false;
    idle_ = false;
    return operand != 0 && inbox_.fired_already(id, state);
  }

  void time_passed(const State& /*state*/, Fixed seconds) { now_ += seconds; }
  void entered_cell(const State& state) { entered_phase(state); }
  void entered_phase(const State& state) {
    idle_ = false;
    setup_.screens.copy_enters(shown_at(), state.machine, state.phase);
  }
  void judged(const State& /*state*/, RoadId road, Verdict verdict, Fixed /*number*/) {
    if (verdict == Verdict::open) open_roads_.push_back(road);
  }
  void took(const State& /*state*/, RoadId /*road*/) {
    idle_ = false;
    open_roads_.clear();
  }
  void finished_loop(const State& /*state*/) { idle_ = false; }
  void wrote(const State& state, VarId variable, Fixed before, const Effect* /*cause*/) {
    if (state.slots[variable] != before) idle_ = false;
  }
  void wrote_actor(const State& /*state*/, std::int32_t /*actor*/, std::int32_t /*variable*/,
                   Fixed /*before*/, const Effect* /*cause*/) {
    idle_ = false;
  }
  void queued_join(const State& /*state*/, Symbol /*type*/) { idle_ = false; }
  void queued_leave(const State& /*state*/, std::int32_t /*actor*/) { idle_ = false; }
  void emptied_queues(const State& /*state*/, Fixed /*integrity_before*/) {
    inbox_.copy_emptied_queues();
  }

 private:
  /// Returns whether the packet had news of the cast.
  template <class Bus>
  bool receive(Bus& bus, Fixed sent) {
    State& state = bus.state;
    const bool about_cast = inbox_.open(sent, shown_at(), state);
    inbox_.write_actors(state);
    bus.spend(std::ssize(setup_.layout.variables) + state.actor_count());
    for (const VarId id : setup_.layout.variables) {
      const Fixed value = inbox_.take_value(id, state);
      if (state.ended() || value == state.slots[id]) continue;
      const Fixed before = state.slots[id];
      bus.write(id, value);
      if (state.slots[id] == before) continue;
      setup_.screens.tell(shown_at(), SyncEvent::Kind::write, id, state.slots[id]);
    }
    return about_cast;
  }

  void wait_until(Fixed time) {
    if (time <= shown_at()) return;
    setup_.screens.tell(shown_at(), SyncEvent::Kind::wait, kNone, time);
    held_until_ = time;
  }

  std::optional<Fixed> ask(Site site) {
    idle_ = false;
    const PickBook::Answer answer = picks_.take(site, now_);
    wait_until(answer.known_at);
    return answer.value;
  }

  /// One of `0..choices-1`.
  std::int64_t told(Site site, std::int64_t choices) {
    const Fixed value = ask(site).value_or(choices);
    return value < choices ? value : guess();
  }

  /// The first of the choices: a chance fails, and a number is its lowest.
  std::int64_t guess() {
    if (held_until_ == kNever) return 0;
    // Once the bus is over, no pick is to be expected of it.
    if (now_ <= bus_end_) setup_.tally.guesses.add(run_, now_);
    setup_.screens.tell(shown_at(), SyncEvent::Kind::guess);
    return 0;
  }

  CopySetup setup_;
  Inbox inbox_;
  PickBook picks_;

  std::uint64_t run_ = 0;
  Fixed bus_end_ = 0;
  /// On the bus's clock.
  Fixed now_ = 0;
  Fixed held_until_ = 0;
  Fixed first_arrival_ = 0;
  Packet coming_;
  /// Nothing has changed since the last packet, so another of the same would change nothing.
  bool idle_ = false;
  std::vector<RoadId> open_roads_;
};

class RunningCopy : public Copy {
 public:
  explicit RunningCopy(const CopySetup& setup)
      : setup_(setup),
        program_(setup.program),
        start_(initial_state(program_)),
        follower_(setup),
        stepper_(program_, start_, follower_, follower_, follower_) {
    program_.limits.max_loops = kNever;
  }

  Fate follow(const RunPlan& plan) override {
    // One tick more, so that a packet which arrives at the horizon is looked at.
    program_.limits.max_time = plan.horizon - setup_.link.join_at + 1;
    follower_.begin(plan);
    State& state = stepper_.state;
    state = start_;
    while (!state.ended() && follower_.shown_at() <= plan.horizon) stepper_.step();
    if (state.ended() && state.ending == Ending::too_much_work) {
      refuse_copys_work(plan.run, program_.limits.max_work);
    }
    const Fate fate = has_ended(plan) ? fate_of(state) : Fate{};
    if (has_ended(plan)) setup_.screens.copy_ends(follower_.shown_at(), fate);
    if (fate != plan.fate) blame_ending(plan.fate.outcome);
    return fate;
  }

 private:
  /// What a copy does after the bus was cut off says nothing: the bus might have done it too.
  bool has_ended(const RunPlan& plan) const {
    if (!stepper_.state.ended() || follower_.shown_at() > plan.horizon) return false;
    if (plan.fate.outcome != Outcome::timeout || follower_.now() < plan.end) return true;
    return follower_.now() == plan.end && stepper_.state.slots[kTotalLoops] <= plan.loops;
  }

  void blame_ending(Outcome of_bus) {
    if (of_bus == Outcome::crashed) follower_.note_need(kIntegrity);
    if (of_bus == Outcome::interrupted) follower_.note_need(kInterrupted);
  }

  CopySetup setup_;
  /// The bus's, with limits of its own.
  Program program_;
  State start_;
  Follower follower_;
  Stepper<Follower&, Follower&, Follower&> stepper_;
};

}  // namespace

std::unique_ptr<Copy> running_copy(const CopySetup& setup) {
  return std::make_unique<RunningCopy>(setup);
}

Fate fate_of(const State& state) {
  return {state.outcome(), state.ending == Ending::depot ? state.cell : kNone};
}

}  // namespace animbus
