#include "run/sync/bus_events.h"

#include "engine/scenario_world.h"
#include "engine/stepper.h"
#include "run/sim/seeded_chance.h"

namespace animbus {
namespace {

/// All three policies of the bus. It passes draws and the scenario on unchanged, and takes notes.
class Reporter : public ScenarioWorld, public Unobserved {
 public:
  Reporter(const Program& program, Topics topics, std::vector<BusEvent>& ready)
      : topics_(std::move(topics)), ready_(ready), held_at_(program.ranges.size()) {}

  void begin(std::uint64_t seed, std::uint64_t run) {
    draws_ = SeededChance(seed, run);
    now_ = 0;
    actors_held_at_ = kNever;
    std::fill(held_at_.begin(), held_at_.end(), kNever);
    prompt_.clear();
    held_.clear();
    open_roads_.clear();
  }

  /// Hands on the news of the moment that is over.
  void close_moment() {
    for (std::vector<BusEvent>* list : {&prompt_, &held_}) {
      if (list->empty()) continue;
      ready_.insert(ready_.end(), list->begin(), list->end());
      list->clear();
    }
  }

  bool chance(Fixed p, Site site) {
    const bool succeeds = draws_.chance(p, site);
    note_pick(site, succeeds ? 1 : 0);
    return succeeds;
  }
  std::size_t pick(std::span<const Fixed> sums, Site site) {
    const std::size_t index = draws_.pick(sums, site);
    note_pick(site, site.kind == Site::Kind::road ? open_roads_[index] : static_cast<Fixed>(index));
    return index;
  }
  std::int64_t range(std::int64_t n, Site site) {
    const std::int64_t value = draws_.range(n, site);
    note_pick(site, value);
    return value;
  }

  template <class Bus>
  bool start(Bus& bus) {
    return as_scenario([&] { return ScenarioWorld::start(bus); });
  }
  template <class Bus>
  bool stop(Bus& bus, Fixed seconds) {
    return as_scenario([&] { return ScenarioWorld::stop(bus, seconds); });
  }
  /// What the player does here answers the scene's moves, so a copy must not get it before its own.
  template <class Bus>
  Reaction react(Bus& bus) {
    in_scenario_ = is_reacting_ = true;
    const Reaction reaction = ScenarioWorld::react(bus);
    in_scenario_ = is_reacting_ = false;
    return reaction;
  }
  template <class Bus>
  bool each_loop(Bus& bus) {
    return as_scenario([&] { return ScenarioWorld::each_loop(bus); });
  }

  void time_passed(const State& state, Fixed /*seconds*/) {
    close_moment();
    now_ = state.slots[kTime];
  }
  void entered_cell(const State& state) { entered_phase(state); }
  void entered_phase(const State& state) {
    if (topics_.phases)
      note({.kind = BusEvent::Kind::phase, .id = state.phase, .machine = state.machine});
  }
  void judged(const State& /*state*/, RoadId road, Verdict verdict, Fixed /*number*/) {
    if (verdict == Verdict::open) open_roads_.push_back(road);
  }
  void took(const State& /*state*/, RoadId /*road*/) { open_roads_.clear(); }

  void wrote(const State& state, VarId variable, Fixed before, const Effect* cause) {
    const Fixed value = state.slots[variable];
    if (topics_.variables.empty() || value == before) return;
    if (!topics_.variables[variable] && !in_scenario_) return;
    const bool gradual = in_scenario_ && cause == nullptr && now_ > 0;
    note_write({.kind = BusEvent::Kind::write, .gradual = gradual, .id = variable, .value = value},
               held_at_[variable]);
  }
  void wrote_actor(const State& state, std::int32_t actor, std::int32_t variable, Fixed /*before*/,
                   const Effect* /*cause*/) {
    if (!topics_.actor_writes) return;
    const Fixed value = state.actor(actor)[State::kActorVariables + variable];
    note_write(
        {.kind = BusEvent::Kind::actor_write, .id = variable, .actor = actor, .value = value},
        actors_held_at_);
  }

  void queued_join(const State& /*state*/, Symbol type) {
    if (topics_.cast && in_scenario_) note({.kind = BusEvent::Kind::join, .id = type});
  }
  void queued_leave(const State& /*state*/, std::int32_t actor) {
    if (topics_.cast && in_scenario_) note({.kind = BusEvent::Kind::leave, .actor = actor});
  }
  void emptied_queues(const State& state, Fixed integrity_before) {
    // With nobody left integrity is 0, which a copy would take for a crash.
    if (!topics_.cast || state.actor_count() == 0) return;
    note_write({.kind = BusEvent::Kind::boarded, .value = state.actor_count()}, actors_held_at_);
    wrote(state, kIntegrity, integrity_before, nullptr);
    for (std::int32_t actor = 0; actor < state.actor_count(); ++actor) {
      for (std::int32_t id = 0; id < state.actor_words - State::kActorVariables; ++id) {
        wrote_actor(state, actor, id, 0, nullptr);
      }
    }
  }

 private:
  template <class Work>
  bool as_scenario(Work work) {
    in_scenario_ = true;
    const bool goes_on = work();
    in_scenario_ = false;
    return goes_on;
  }

  void note(BusEvent event, bool held_back = false) {
    held_back |= topics_.hold_back && is_reacting_;
    event.by_scenario = in_scenario_;
    event.held_back = held_back;
    event.time = held_back ? now_ + 1 : now_;
    (held_back ? held_ : prompt_).push_back(event);
  }

  /// Once a write is held back, so are those that build on it in the same moment.
  void note_write(const BusEvent& event, Fixed& held_at) {
    if (!in_scenario_) held_at = now_;
    note(event, topics_.hold_back && held_at == now_);
  }

  void note_pick(Site site, Fixed value) {
    if (topics_.picks && !in_scenario_)
      note({.kind = BusEvent::Kind::pick, .site = site, .value = value});
  }

  Topics topics_;
  std::vector<BusEvent>& ready_;
  SeededChance draws_{0, 0};
  Fixed now_ = 0;
  bool in_scenario_ = false;
  bool is_reacting_ = false;
  std::vector<BusEvent> prompt_;
  std::vector<BusEvent> held_;
  /// By `VarId`: when the scene last wrote it.
  std::vector<Fixed> held_at_;
  Fixed actors_held_at_ = kNever;
  std::vector<RoadId> open_roads_;
};

}  // namespace

class BusEvents::Bus {
 public:
  Bus(const Program& program, std::uint64_t seed, Topics topics, std::vector<BusEvent>& ready)
      : seed_(seed),
        start_(initial_state(program)),
        reporter_(program, std::move(topics), ready),
        stepper_(program, start_, reporter_, reporter_, reporter_) {}

  void begin(std::uint64_t run) {
    stepper_.state = start_;
    reporter_.begin(seed_, run);
  }

  /// Returns false if the run had ended.
  bool step() {
    if (stepper_.state.ended()) return false;
    stepper_.step();
    if (stepper_.state.ended()) reporter_.close_moment();
    return true;
  }

 private:
  std::uint64_t seed_;
  State start_;
  Reporter reporter_;
  Stepper<Reporter&, Reporter&, Reporter&> stepper_;
};

BusEvents::BusEvents(const Program& program, std::uint64_t seed, Topics topics)
    : bus_(std::make_unique<Bus>(program, seed, std::move(topics), ready_)) {}
BusEvents::~BusEvents() = default;

void BusEvents::begin(std::uint64_t run) {
  ready_.clear();
  read_ = 0;
  bus_->begin(run);
}

bool BusEvents::refill() {
  ready_.clear();
  read_ = 0;
  while (ready_.empty()) {
    if (!bus_->step()) return false;
  }
  return true;
}

}  // namespace animbus
