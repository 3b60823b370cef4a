#include "lint/search/witness.h"

#include <random>
#include <utility>

#include "engine/scenario_world.h"
#include "engine/stepper.h"

namespace animbus {
namespace {

/// The roundest of `values`, on the side of `now`.
Fixed round_value_in(Interval values, Fixed now) {
  for (Fixed step = kOne;; step /= 10) {
    const Fixed value = now < values.low ? values.low + modulo(-values.low, step)
                                         : values.high - modulo(values.high, step);
    if (values.contains(value)) return value;
  }
}

/// The stepper's three policies for playing a script and noting what happens.
class ScriptPlayer : public ScenarioWorld, public Unobserved {
 public:
  using Kind = Witness::Event::Kind;

  ScriptPlayer(const Script& script, std::vector<Witness::Event>& events)
      : script_(script), events_(events) {}

  void begin_step(const Script::Step& step) { step_ = step; }
  void go_off_script() {
    step_ = {};
    off_script_ = true;
  }

  bool chance(Fixed p, Site site) { return off_script_ ? below(kOne) < p : answer(site) != 0; }
  std::int64_t range(std::int64_t n, Site site) {
    return off_script_ ? below(n) : std::min(answer(site), n - 1);
  }
  std::size_t pick(std::span<const Fixed> sums, Site site) {
    if (off_script_)
      return std::upper_bound(sums.begin(), sums.end(), below(sums.back())) - sums.begin();
    std::size_t index = answer(site);
    if (site.kind == Site::Kind::road) {
      index = std::find(open_.begin(), open_.end(), step_.road) - open_.begin();
    }
    return std::min(index, sums.size() - 1);
  }

  template <class Bus>
  bool start(Bus& bus) {
    return take_turn(bus.state) && ScenarioWorld::start(bus);
  }
  Fixed next_stop(const Program& program, const State& state, Fixed most) {
    most = ScenarioWorld::next_stop(program, state, most);
    // The least time that can pass stands for "any moment", unless it would put a timeline off.
    const bool least = step_.stop == 0 && most > 1 && state.timeline.empty();
    return least ? 1 : std::min(most, step_.stop);
  }
  template <class Bus>
  bool stop(Bus& bus, Fixed seconds) {
    return take_turn(bus.state) && ScenarioWorld::stop(bus, seconds);
  }
  template <class Bus>
  bool each_loop(Bus& bus) {
    return take_turn(bus.state) && ScenarioWorld::each_loop(bus);
  }
  Group candidates(Group group) {
    open_.clear();
    return group;
  }

  void entered_cell(const State& /*state*/) { igniting_ = true; }
  void entered_phase(const State& state) {
    if (std::exchange(igniting_, false)) note({Kind::ignition, state.phase});
  }
  void time_passed(const State& state, Fixed /*seconds*/) { time_ = state.slots[kTime]; }
  void finished_loop(const State& state) { note({Kind::loop, state.phase}); }
  void judged(const State& /*state*/, RoadId road, Verdict verdict, Fixed /*number*/) {
    if (verdict == Verdict::open) open_.push_back(road);
  }
  void took(const State& /*state*/, RoadId road) {
    note({Kind::road, road});
    if (road == step_.road) step_.road = kNone;
  }
  /// Whether the step at hand has taken the road that it was to.
  bool has_kept_to_script() const { return step_.road == kNone; }
  void running(const State& /*state*/, Hook /*hook*/) { drew_ = false; }
  void wrote(const State& state, VarId variable, Fixed before, const Effect* cause) {
    if (cause == nullptr || state.slots[variable] == before) return;
    note({Kind::write, variable, state.slots[variable], kNone, cause->span, drew_});
  }
  void wrote_actor(const State& state, std::int32_t actor, std::int32_t variable, Fixed before,
                   const Effect* cause) {
    const Fixed value = state.actor(actor)[State::kActorVariables + variable];
    const auto id = static_cast<VarId>(state.slots.size()) + variable;
    if (cause != nullptr && value != before)
      note({Kind::write, id, value, actor, cause->span, drew_});
  }
  void queued_join(const State& /*state*/, Symbol type) { note({Kind::join, type}); }
  void queued_leave(const State& /*state*/, std::int32_t actor) { note({Kind::leave, actor}); }

 private:
  void note(Witness::Event event) {
    event.leg = step_.leg;
    event.time = time_;
    if (!off_script_) events_.push_back(event);
  }

  std::int64_t below(std::int64_t n) {
    return static_cast<std::int64_t>(UInt128{random_()} * static_cast<std::uint64_t>(n) >> 64U);
  }

  std::int64_t answer(Site site) {
    drew_ = true;
    note({Kind::draw});
    const auto draw =
        std::ranges::find_if(step_.draws, [&](const Script::Draw& it) { return it.site == site; });
    if (draw == step_.draws.end()) return 0;
    const std::int64_t found = draw->answer;
    step_.draws.erase(draw);
    return found;
  }

  /// Changes as little as the script allows.
  bool take_turn(State& state) {
    if (turn_ == script_.turns.size()) return true;
    for (const Script::Setting& setting : script_.turns[turn_++]) {
      if (setting.actor >= state.actor_count()) continue;
      const auto index = setting.variable - std::ssize(state.slots);
      Fixed& value = setting.actor == kNone
                         ? state.slots[setting.variable]
                         : state.actor(setting.actor)[State::kActorVariables + index];
      if (setting.values.contains(value)) continue;
      value = round_value_in(setting.values, value);
      note({Kind::input, setting.variable, value, setting.actor});
    }
    return true;
  }

  const Script& script_;
  std::vector<Witness::Event>& events_;
  Script::Step step_;
  std::size_t turn_ = 0;
  Fixed time_ = 0;
  std::vector<RoadId> open_;
  bool igniting_ = false;
  bool drew_ = false;
  bool off_script_ = false;
  /// The standard fixes its output, so every machine finds the same.
  std::mt19937_64 random_;
};

bool same_place(const State& a, const State& b) {
  const auto place = [](const MachineState& at) {
    return std::tuple(at.rest, at.cell, at.phase, at.road);
  };
  for (MachineId id = 0; id < a.machine_count(); ++id) {
    if (place(a.position(id)) != place(b.position(id))) return false;
  }
  return a.actor_count() == b.actor_count() && (!a.ended() || a.ending == b.ending);
}

}  // namespace

Witness replay_script(const Program& program, const Script& script, Afterwards afterwards) {
  Witness witness = {.holds = true, .start = script.start, .scenario = program.scenario->name};
  ScriptPlayer player(script, witness.events);
  Stepper<ScriptPlayer&, ScriptPlayer&, ScriptPlayer&> stepper(
      program, initial_state(program, script.start.cast), player, player, player);
  State& state = stepper.state;
  for (const Script::Step& step : script.steps) {
    if (state.ended()) return {};
    player.begin_step(step);
    stepper.step();
    if (!state.ended() && !player.has_kept_to_script()) return {};
  }
  if (!same_place(state, script.end)) return {};
  witness.end = state;
  if (state.ended() && state.ending == Ending::always_broken) {
    witness.broken = *std::ranges::find_if(program.scene->always, [&](ExprId condition) {
      return !stepper.quietly([&] { return stepper.evaluate(condition) != 0; });
    });
  }
  if (afterwards == Afterwards::spin) {
    player.go_off_script();
    std::int64_t moves = 0;
    for (; moves <= Limits{}.max_instant_moves && !state.ended() && !state.is_at_rest(); ++moves) {
      stepper.step();
    }
    witness.spins = moves > Limits{}.max_instant_moves;
  }
  return witness;
}

}  // namespace animbus
