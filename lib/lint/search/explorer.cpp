#include "lint/search/explorer.h"

#include <utility>

#include "engine/stepper.h"

namespace animbus {
namespace {

/// A trip ends after this many steps of each machine in which no time passes, so that a circle of
/// them shows as a cycle of states.
constexpr int kInstantSteps = 3;
/// What a replay costs before it has asked anything, and what a new state costs.
constexpr std::int64_t kReplayCost = 12;
constexpr std::int64_t kStateCost = 12;

std::vector<VarId> all_inputs(const Usage& usage) {
  std::vector<VarId> inputs;
  for (VarId id = 0; id < std::ssize(usage.variables); ++id) {
    if (usage.variables[id].input) inputs.push_back(id);
  }
  return inputs;
}

Relevance without_inputs(Relevance relevance, const Usage& usage) {
  for (std::size_t id = 0; id < relevance.variables.size(); ++id) {
    if (usage.variables[id].input) relevance.variables[id].in_core = false;
  }
  return relevance;
}

}  // namespace

Program compile_unlimited(const Scene& scene, const Scenario& scenario, std::int64_t work) {
  Program program = compile(scene, scenario);
  program.limits = {.max_roads = kNever, .max_instant_moves = kNever, .max_work = work};
  return program;
}

struct Explorer::Engine {
  Stepper<OpenWorld&, OpenWorld&, OpenWorld&> stepper;
};

Explorer::Explorer(const Scene& scene, const Usage& usage, Scenario scenario,
                   ExplorerOptions options, Sightings& sightings, Budget& budget)
    : usage_(usage),
      scenario_(std::move(scenario)),
      options_(options),
      budget_(budget),
      program_(compile_unlimited(scene, scenario_, std::max<std::int64_t>(budget.left(), 0))),
      relevance_(find_relevance(
          program_,
          {.wanted = transformed(scene.promises, [](const Promise& it) { return it.flag; }),
           .every_instruction = options.as_remote_copy,
           .inputs = all_inputs(usage)})),
      packer_(program_, without_inputs(relevance_, usage)),
      world_(program_, usage, relevance_, sightings, budget, options.timing),
      has_other_clocks_(has_other_clocks(program_, relevance_)),
      scratch_(initial_state(program_, scene.cast)),
      origin_(scratch_),
      shown_(scratch_) {
  drop_irrelevant_code(program_, relevance_);
  liveness_.emplace(program_, without_inputs(relevance_, usage), std::vector<VarId>(), true);
  engine_ = std::make_unique<Engine>(Engine{{program_, scratch_, world_, world_, world_}});
  world_.liveness = &*liveness_;
  world_.skips_reads = !options.as_remote_copy;
  budget.spend(std::ssize(scene.exprs) + std::ssize(scene.roads) + std::ssize(scene.phases));
}

Explorer::~Explorer() = default;

State Explorer::begin(const Start& start) {
  State state = initial_state(program_, start.cast);
  if (start.or_larger) state.slots[kIntegrityMax] = kMaxFixed;
  world_.inputs.forget_all();
  if (options_.as_remote_copy) world_.inputs.of(state, kRcActive).written = point(kOne);
  world_.ticket = start.ticket;
  if (world_.any_timing) world_.any_timing->reset();
  return state;
}

Vertex Explorer::add_start(const Start& start) {
  State state = begin(start);
  return intern(state, false);
}

Vertex Explorer::add_state(State state) {
  begin({cast_of(state)});
  return intern(state, false);
}

Vertex Explorer::intern(State& state, bool frozen) {
  pack(state, frozen);
  const auto [id, is_new] = store_.intern(key_);
  if (is_new && state.rest != Rest::start) budget_.spend(kStateCost);
  if (world_.any_timing) world_.any_timing->add_zone_to(static_cast<Vertex>(id), state);
  return static_cast<Vertex>(id);
}

// Also wipes from `state` what can no longer matter, so that more states are equal.
void Explorer::pack(State& state, bool frozen) {
  if (state.rest == Rest::transition && state.timeline.empty() && !program_.is_watched() &&
      state.layers.empty()) {
    state.phase = kNone;
    if (program_.roads[state.road].to_cell != kNone) state.cell = kNone;
  }
  liveness_->forget(state);
  const bool world_writes_next = state.is_at_rest() && !frozen;
  if (world_writes_next) world_.inputs.forget();
  for (std::int32_t actor = 0; actor < state.actor_count(); ++actor) {
    Fixed* words = state.actor(actor);
    if (!options_.types_matter) words[State::kActorType] = kEmptyText;
    for (std::int32_t i = State::kActorVariables; i < state.actor_words && world_writes_next; ++i) {
      if (usage_.variables[state.slots.size() + i - State::kActorVariables].input) words[i] = 0;
    }
  }
  if (!options_.types_matter) std::fill(state.joiners.begin(), state.joiners.end(), kEmptyText);

  key_.clear();
  packer_.pack(state, key_);
  pack_word(key_, state.rest == Rest::start ? world_.ticket : frozen ? 1 : 0);
  if (world_.any_timing) world_.any_timing->pack(key_);
  world_.inputs.pack(key_);
  budget_.spend(std::ssize(key_) / 4);
}

std::string_view Explorer::load(Vertex vertex, State& state) {
  std::string_view key = store_.key(vertex);
  packer_.unpack(key, state);
  return key;
}

const State& Explorer::state_at(Vertex vertex) {
  if (std::exchange(shown_vertex_, vertex) != vertex) shown_rest_ = load(vertex, shown_);
  return shown_;
}

void Explorer::travel(std::size_t leg) {
  State& state = engine_->stepper.state;
  world_.begin_replay(state);
  for (int steps = 0; steps < kInstantSteps * state.machine_count(); ++steps) {
    if (world_.script != nullptr) world_.script->steps.push_back({.leg = leg});
    engine_->stepper.step();
    if (state.ended() || state.is_at_rest()) break;
  }
  world_.end_replay();
}

// A stop that changes nothing leads nowhere new: each later moment is a trip of its own.
bool Explorer::is_idle_stop(Vertex from) {
  const Happenings& happened = world_.happened;
  if (happened.events != 0 || happened.movers != 0 || !origin_.timeline.empty()) return false;
  scratch_ = engine_->stepper.state;
  for (MachineId id = 0; id < scratch_.machine_count(); ++id) {
    MachineState& at = scratch_.position(id);
    const MachineState& before = origin_.position(id);
    if (at.length != before.length || at.stands || before.stands) return false;
    at = before;
    for (const VarId timer : {kPhaseTime, kProgress})
      scratch_.own(id, timer) = origin_.own(id, timer);
  }
  scratch_.slots[kTime] = origin_.slots[kTime];
  for (const VarId clock : program_.clocks) scratch_.slots[clock] = origin_.slots[clock];
  pack(scratch_, false);
  return key_ == store_.key(from);
}

std::optional<VarId> Explorer::timer_read_exactly() const {
  for (const VarId timer : {kTime, kPhaseTime, kProgress}) {
    if (usage_.variables[timer].read_exactly) return timer;
  }
  return std::nullopt;
}

// Whether a stop at another moment, which no condition tells apart, could have made another run.
bool Explorer::moment_matters(const State& after) const {
  if (after.ended()) return false;
  if (has_other_clocks_) {
    // A road sets all of a machine's clocks anew, but for that of a fade's source.
    const bool starts_anew =
        world_.happened.movers != 0 && after.fade.source_played == kNone && !program_.is_watched();
    if (!starts_anew || !after.layers.empty()) return true;
    if (!relevance_.variables[kTime].in_core) return false;
  }
  if (after.slots[kTime] >= relevance_.variables[kTime].fold.cutoff()) return false;
  const CellId next = after.road != kNone ? program_.roads[after.road].to_cell : kNone;
  return next == kNone || program_.cells[next].kind != CellKind::depot;
}

Coverage Explorer::expand(Vertex from, Hold hold, Effort effort,
                          const std::function<void(const Trip&)>& visit) {
  std::string_view rest = load(from, origin_);
  const Fixed word = unpack_word(rest);
  const std::string knowledge(rest);
  world_.ticket = static_cast<CellId>(word);
  world_.frozen = origin_.rest != Rest::start && word != 0;
  world_.raised = hold.raised;
  world_.holding = hold.freezes || hold.raised != kNone;
  world_.skimming = effort.skims;
  world_.begin_state();
  if (world_.any_timing) world_.any_timing->take_up(from);
  effort.habit != nullptr ? world_.choices.follow(*effort.habit) : world_.choices.begin();

  State& state = engine_->stepper.state;
  const Happenings& happened = world_.happened;
  Coverage coverage;
  do {
    state = origin_;
    std::string_view inputs = knowledge;
    if (world_.any_timing) world_.any_timing->unpack(inputs);
    world_.inputs.unpack(inputs);
    travel(0);
    budget_.spend(kReplayCost + (std::ssize(state.slots) + std::ssize(state.actors)) / 16 +
                  state.work / 8);
    if (state.ended() && state.ending == Ending::too_much_work) return coverage;
    if (happened.sampled) coverage.sampled = happened.sampled;
    if (happened.picked_moment && timer_read_exactly()) coverage.sampled = timer_read_exactly();
    if (happened.void_guess) continue;
    if (happened.picked_moment) {
      // A promise may be broken at any moment.
      if (program_.is_watched()) coverage.sampled = kTime;
      if (effort.habit == nullptr && !state.ended() && is_idle_stop(from)) continue;
      if (moment_matters(state)) coverage.sampled = kTime;
    }
    const bool goes_on = !state.ended() && (happened.events & kFlagRaised) == 0;
    const Vertex to = goes_on ? intern(state, hold.freezes) : kNone;
    visit({to, state, happened, world_.choices.answers()});
  } while (!budget_.is_spent() && world_.choices.next(effort.most_others));
  coverage.all_trips = world_.choices.is_exhausted();
  return coverage;
}

Script Explorer::script(const Start& start, std::span<const Leg> legs) {
  Script script = {.start = start};
  State& state = engine_->stepper.state;
  state = begin(start);
  world_.script = &script;
  for (std::size_t i = 0; i < legs.size() && !state.ended(); ++i) {
    world_.frozen = i > 0 && legs[i - 1].hold.freezes;
    world_.raised = legs[i].hold.raised;
    world_.holding = legs[i].hold.freezes || legs[i].hold.raised != kNone;
    world_.choices.follow(legs[i].answers);
    state.work = 0;
    travel(i);
  }
  world_.end_script();
  script.end = state;
  return script;
}

Place Explorer::place_at(Vertex vertex) {
  const State& state = state_at(vertex);
  std::string_view rest = shown_rest_;
  const MachineState& at = state.position(usage_.focus);
  if (at.rest == Rest::start) {
    const auto ticket = static_cast<CellId>(unpack_word(rest));
    return {Place::Kind::start, usage_.focus == kBus ? ticket : scene().layers[usage_.focus - 1]};
  }
  if (at.rest != Rest::loop) return {Place::Kind::road, at.road};
  if (at.fade.left == 0) return {Place::Kind::loop, at.phase};
  const Road& road = scene().roads[at.fade.road];
  const bool is_first_loop = road.fade_share == 0 && road.offset == kNone &&
                             !scene().phases[at.phase].is_live() &&
                             road.fade - at.fade.left <= at.length - at.left;
  return {Place::Kind::loop, at.phase, at.fade.road, is_first_loop ? 0 : kManyFadingLoops};
}

Box Explorer::box_at(Vertex vertex, BoxSpace& space, bool all_that_it_stands_for) {
  state_at(vertex);
  const InTurn in_focus(shown_, usage_.focus);
  const State& state = shown_;
  std::string_view rest = shown_rest_;
  unpack_word(rest);
  world_.inputs.unpack(rest);
  Box box = space.anywhere();
  for (VarId id = 0; id < std::ssize(state.slots); ++id) {
    const bool known =
        relevance_.variables[id].in_core || id == kCurrentCell || id == kCurrentPhase;
    if (!known || usage_.variables[id].changes_outside() || is_point(space.declared(id))) continue;
    const Fixed value = state.slots[id];
    const Fold& fold = relevance_.variables[id].fold;
    // A value that has been folded decides as the true one does, but words must hold for both.
    const Interval values = !all_that_it_stands_for                    ? point(value)
                            : value >= liveness_->cutoff_in(state, id) ? Interval{.low = value}
                                                                       : fold.undo(value);
    space.set(box, id, overlap(space.declared(id), values));
  }
  space.settle_sums(box);
  const Length* length = state.rest == Rest::loop         ? &program_.phases[state.phase].play
                         : state.rest == Rest::transition ? &program_.roads[state.road].transition
                                                          : nullptr;
  if (length != nullptr) {
    // A box holds the time at which its loop or transition began.
    const Fixed played = program_.length(*length, state.actor_count()) - state.left;
    space.pass_time(box, point(-std::max<Fixed>(played, 0)));
    if (program_.is_plain) space.set(box, kTime, clamped(space.get(box, kTime), {0, kMaxFixed}));
  }
  space.set(box, kRcActive, world_.inputs.of(state, kRcActive).values());
  for (std::int32_t i = 0; i < std::ssize(scene().actor_variables); ++i) {
    const auto id = static_cast<VarId>(state.slots.size()) + i;
    const VariableUse& use = relevance_.actor_variables[i];
    if (!use.in_core || usage_.variables[id].changes_outside() || space.slot_of(id) == kNone ||
        is_point(space.declared(id)))
      continue;
    space.set(box, id, point(scene().actor_variables[i].start));
    for (std::int32_t actor = 0; actor < state.actor_count(); ++actor) {
      const Fixed value = state.actor(actor)[State::kActorVariables + i];
      const Interval own = all_that_it_stands_for ? use.fold.undo(value) : point(value);
      Interval& values = box.slots[space.slot_of(id, actor)];
      values = actor <= space.actors_apart() ? own : hull(values, own);
    }
  }
  if (options_.types_matter) space.set_cast(box, cast_of(state));
  return box;
}

}  // namespace animbus
