#include "lint/search/open_world.h"

#include <utility>

// How an `OpenWorld` answers the stepper. What it does with inputs is in open_world_inputs.cpp.

#include "engine/timing.h"

namespace animbus {
namespace {

/// A priority with this many roads is guessed at, so that its roads add up and do not multiply.
constexpr std::int32_t kWidePriority = 4;
/// A random number with no more values than this gets each in turn.
constexpr std::int64_t kFewDraws = 32;
constexpr std::size_t kMarksPerExpr = 3;
/// A wider one is tried at so many even steps.
constexpr std::int32_t kDrawSteps = 20;

}  // namespace

bool has_other_clocks(const Program& program, const Relevance& relevance) {
  if (program.is_plain) return false;
  const Scene& scene = *program.scene;
  const bool fades = std::ranges::any_of(scene.roads, &Road::fades);
  for (PhaseId id = 0; id < std::ssize(scene.phases); ++id) {
    if (has_source_clock(program, id) || (fades && scene.phases[id].is_live())) return true;
  }
  return !scene.layers.empty() || relevance.variables[kPhaseTime].in_core ||
         relevance.variables[kProgress].in_core;
}

OpenWorld::OpenWorld(const Program& program, const Usage& usage, const Relevance& relevance,
                     Sightings& sightings, Budget& budget, Timing timing)
    : inputs(*program.scene),
      program_(program),
      usage_(usage),
      relevance_(relevance),
      sightings_(sightings),
      budget_(budget),
      bearings_(program.nodes.size()),
      comparisons_(program, budget),
      scenario_leaves_(cast_changes_of(*program.scenario).leaves),
      marks_(kMarksPerExpr * program.nodes.size() + program.candidates.size()) {
  const Scene& scene = *program.scene;
  for (VarId id = 0; id < std::ssize(scene.variables); ++id) {
    is_open_.push_back(usage.variables[id].input && relevance.variables[id].in_core ? 1 : 0);
  }
  for (std::int32_t index = 0; index < std::ssize(scene.actor_variables); ++index) {
    const Variable& declared = scene.actor_variables[index];
    const VariableRole& role = usage.variables[scene.variables.size() + index];
    if (!role.input || !relevance.actor_variables[index].in_core) continue;
    const bool boolean = declared.type == Type::boolean;
    const Interval range = {declared.min, declared.max};
    actor_inputs_.push_back({index,
                             sample_values(range, role.thresholds, boolean || declared.whole),
                             boolean || !(role.read_exactly || role.written)});
  }
  if (relevance.variables[kTime].in_core) time_cutoff_ = relevance.variables[kTime].fold.cutoff();
  if (!scene.promises.empty()) promise_ = &scene.promises.front();
  if (promise_ != nullptr && promise_->age != kNone) time_cutoff_ = kNever;
  if (has_other_clocks(program, relevance)) time_cutoff_ = kNever;
  find_bearings();
  if (timing == Timing::sampled) return;
  any_timing.emplace(program, [this](std::int32_t question, std::int32_t options) {
    append(happened.readings, std::array{question, choose_freely({}, options)});
    return happened.readings.back();
  });
}

void OpenWorld::find_bearings() {
  std::vector<TestId> pending;
  for (const Candidate& candidate : program_.candidates) {
    const bool opens = candidate.weight.is_constant() && candidate.weight.constant > 0 &&
                       candidate.chance.is_constant() && candidate.chance.constant >= kOne;
    for (pending = {candidate.when}; !pending.empty();) {
      const TestId at = pending.back();
      pending.pop_back();
      if (at < 0) continue;
      const Test& test = program_.tests[at];
      if (test.expr != kNone) {
        if (bearings_[test.expr].road == candidate.road) continue;
        const Road& road = program_.scene->roads[candidate.road];
        const VariableRole* role =
            test.variable != kNone ? &usage_.variables[test.variable] : nullptr;
        const bool reads_alone = role != nullptr && role->reads == 1 && !role->written &&
                                 test.variable != kRcActive && !road.immediate &&
                                 program_.is_plain && program_.timeline.steps.empty();
        bearings_[test.expr] = {candidate.road,
                                at,
                                reads_alone,
                                {test.no == kFails, test.yes == kFails},
                                {opens && test.no == kHolds, opens && test.yes == kHolds}};
      }
      pending.insert(pending.end(), {test.yes, test.no});
    }
  }
}

void OpenWorld::begin_replay(State& state) {
  state_ = &state;
  closes_in_vain_ = false;
  guess_ = Guess::nothing;
  happened.roads.clear();
  happened = {.roads = std::move(happened.roads)};
  const OpenInputs::Knowledge* known = inputs.find(kIntegrity);
  full_integrity_ = known == nullptr            ? state.slots[kIntegrityMax]
                    : is_point(known->values()) ? known->values().low
                                                : state.slots[kIntegrityMax] + known->offset;
}

void OpenWorld::end_replay() {
  const auto event_of = [&](Ending ending) -> Events {
    switch (ending) {
      case Ending::depot: return kArrival;
      case Ending::no_integrity: return full_integrity_ <= 0 ? kDefeat : kWear;
      case Ending::interrupted: return kDefeat;
      case Ending::no_actor_left: return scenario_leaves_ ? kWear : kDefeat;
      case Ending::always_broken: return kBrokenAlways;
      default: return outcome_of(ending) == Outcome::stranded ? kStranding : kFault;
    }
  };
  if (state_->ended()) happened.events |= event_of(state_->ending);
  if (promise_ == nullptr) return;
  const bool is_left_owed = promise_->kind == Promise::Kind::eventually &&
                            state_->slots[promise_->active] != 0 &&
                            (happened.events & kEndsByTheScene) != 0;
  if (is_left_owed || state_->slots[promise_->flag] != 0) happened.events |= kFlagRaised;
}

Prospect OpenWorld::promise_of(std::size_t mark, RoadId road) {
  budget_.spend(1);
  const std::uint32_t last = std::exchange(marks_[mark], epoch_);
  const bool wanted = !skimming || (road != kNone && !sightings_.reach.roads[road]);
  return (wanted ? last != epoch_ : last == 0) ? Prospect::much : Prospect::little;
}

Prospect OpenWorld::promise_of_guess(std::int32_t candidate) {
  const Candidate& it = program_.candidates[candidate];
  int steps = kLookAhead;
  const bool already_there = it.closed_in_cell == state_->cell ||
                             (it.closed_in_phase == state_->phase && state_->phase != kNone);
  const std::optional<bool> holds = already_there ? false : foregone_answer(it.when, steps);
  // A road that is never taken needs all its verdicts, to explain why.
  if (skips_reads && holds == false && sightings_.reach.roads[it.road]) return Prospect::none;
  const Prospect promise = promise_of(kMarksPerExpr * bearings_.size() + candidate, it.road);
  // A road that the inputs have opened already is how a circle closes.
  return holds == true && it.when != kHolds ? Prospect::much : promise;
}

std::int32_t OpenWorld::choose_freely(Matter matter, std::size_t options) {
  return choices.choose(matter, static_cast<std::int32_t>(options), [&](std::int32_t /*answer*/) {
    budget_.spend(1);
    return Prospect::much;
  });
}

std::int32_t OpenWorld::choose_at(ExprId expr, std::size_t options) {
  if (expr == kNone) return choose_freely({}, options);
  return choices.choose({.id = expr}, static_cast<std::int32_t>(options), [&](std::size_t answer) {
    return promise_of(kMarksPerExpr * expr + answer % kMarksPerExpr, bearings_[expr].road);
  });
}

std::int32_t OpenWorld::choose_amount(ExprId expr, std::size_t count,
                                      const std::function<bool(std::int32_t)>& is_usual) {
  std::size_t usual = 0;
  return choices.choose(
      {Matter::Kind::amount, expr}, static_cast<std::int32_t>(count), [&](std::int32_t answer) {
        if (!is_usual(answer)) return Prospect::none;
        return promise_of(kMarksPerExpr * expr + ++usual % kMarksPerExpr, bearings_[expr].road);
      });
}

std::int64_t OpenWorld::noted(Site site, std::int64_t answer) {
  happened.drew = true;
  if (script != nullptr) script->steps.back().draws.push_back({site, answer});
  return answer;
}

bool OpenWorld::chance(Fixed /*p*/, Site site) {
  if (guess_ != Guess::nothing) return noted(site, guess_ == Guess::this_one ? 1 : 0) != 0;
  return noted(site, choose_at(site.id, 2)) != 0;
}

std::size_t OpenWorld::pick(std::span<const Fixed> sums, Site site) {
  return noted(site, choose_freely({.id = -2 - site.id}, sums.size()));
}

std::int64_t OpenWorld::range(std::int64_t n, Site site) {
  if (site.kind == Site::Kind::ticket) return noted(site, ticket - program_.tickets.begin);
  if (n <= kFewDraws)
    return noted(site, choose_amount(site.id, n, [](std::int32_t /*answer*/) { return true; }));
  if (const auto* firsts = relevance_.classes_of(site))
    return noted(site, (*firsts)[choose_at(site.id, firsts->size())]);
  happened.sampled = kNone;
  const std::int32_t step = choose_amount(
      site.id, kDrawSteps + 1, [](std::int32_t answer) { return answer % (kDrawSteps / 2) == 0; });
  return noted(site, static_cast<std::int64_t>(Int128{n - 1} * step / kDrawSteps));
}

Group OpenWorld::candidates(Group group) {
  if (group.size() < kWidePriority) return group;
  const std::int32_t answer = choices.choose({}, group.size() + 1, [&](std::int32_t number) {
    return promise_of_guess(group.begin + number - 1);
  });
  guess_ = answer == 0 ? Guess::all_closed : Guess::this_one;
  if (answer != 0) group = {group.begin + answer - 1, group.begin + answer};
  guessed_ = group.size();
  return group;
}

void OpenWorld::judged(const State& /*state*/, RoadId road, Verdict verdict, Fixed /*number*/) {
  budget_.spend(1);
  sightings_.verdicts[road] |= Sightings::bit(verdict);
  const bool open = verdict == Verdict::open;
  const bool wrong = guess_ != Guess::nothing && open != (guess_ == Guess::this_one);
  if (wrong || (closes_in_vain_ && verdict == Verdict::condition_false)) {
    happened.void_guess = true;
    state_->end(Ending::interrupted);
  }
  closes_in_vain_ = false;
  if (guess_ != Guess::nothing && --guessed_ == 0) guess_ = Guess::nothing;
}

void OpenWorld::took(const State& state, RoadId road) {
  if (script != nullptr) script->steps.back().road = road;
  happened.movers |= 1U << std::min(state.machine, 31);
  sight(state, &Reach::roads, road);
  if (state.machine != usage_.focus) return;
  happened.roads.push_back(road);
  happened.events |= kRoadTaken;
}

}  // namespace animbus
