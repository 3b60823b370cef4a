#include "lint/analysis.h"

#include "lint/all_timings.h"
#include "lint/climb.h"
#include "lint/gaps.h"
#include "lint/inquiry.h"
#include "lint/rules/table.h"

// Each step is taken only for the questions that those before it leave open:
// 1. The ranges, with one box for each place, prove most dead roads.
// 2. A search, the nearest states first, supplies the witnesses, and proves the rest if it sees
//    every state. It holds an input that is only compared as a range, which is divided when a
//    condition reads it, so roads that wait for different inputs add to the work and do not
//    multiply it.
// 3. Finer ranges keep runs apart by bands of each variable, and follow single actors, remainders
//    and sums such as `time - last_shot`.
// 4. To rule out a softlock, each zone needs inputs and luck that take all of it nearer to a way
//    out. Going round counts if each round brings some variable nearer to a bound.
// 5. Long runs, with seeded luck and mostly extreme inputs, make for what is left. A state that
//    they find is stuck only once the ranges, started from there, prove it.

namespace animbus {
namespace {

/// A scene gets the budget once for each so many roads and phases, up to a limit.
constexpr std::int64_t kPartsPerBudget = 400;
constexpr std::int64_t kMostBudgets = 6;
/// The range analysis gets so many times that, and some more for each road and phase.
constexpr std::int64_t kRangeBudgets = 3;
constexpr std::int64_t kRangeUnitsPerPart = 150;
/// In a larger scene even the first rung of the ladder would not fit.
constexpr std::int64_t kMostPartsToRefine = 10'000;
constexpr std::uint64_t kLargestBudget = std::uint64_t{1} << 52U;

std::int64_t parts_of(const Scene& scene) {
  return std::ssize(scene.roads) + std::ssize(scene.phases);
}

std::size_t count_of(const Reach& reach) {
  std::size_t count = 0;
  for (const std::vector<bool>* set : {&reach.cells, &reach.phases, &reach.roads}) {
    count += std::count(set->begin(), set->end(), true);
  }
  return count;
}

}  // namespace

bool may_retrigger(const Scene& scene, RoadId road) {
  const Road& it = scene.roads[road];
  if (!it.from_any || !it.self || !it.immediate) return false;
  return it.chance == kNone ||
         (scene.exprs[it.chance].op == Op::constant && scene.exprs[it.chance].value >= kOne);
}

Analysis::Analysis(const Scene& of, Question question)
    : scene(of),
      program(compile(scene, scene.scenarios.front())),
      graph(scene),
      usage(scene, question.focus),
      casts(scene, usage),
      aim(scene, question.focus),
      question_(std::move(question)),
      search_units_(static_cast<std::int64_t>(std::min(question_.budget, kLargestBudget)) *
                    std::min(1 + parts_of(scene) / kPartsPerBudget, kMostBudgets)),
      range_units_(kRangeBudgets * search_units_ + kRangeUnitsPerPart * parts_of(scene)),
      search_budget_(search_units_),
      range_budget_(range_units_),
      possible_(scene),
      proved_by_search_(scene.roads.size()),
      seen_(scene),
      declared_(declared_runs(scene, usage, casts)),
      proofs_(scene.roads.size()) {
  using Kind = Question::Kind;
  follow_ranges();
  if (question_.any_cast) {
    const std::vector<Start> starts = casts.starts(scene, usage, has_all_starts_);
    for (DeclaredRuns& runs : declared_) runs.starts = starts;
    has_all_starts_ &= search_proves();
  }
  if (question_.kind != Kind::roads) {
    const bool asks_for_harm = question_.kind != Kind::glance && needs_every_state();
    if (asks_for_harm) {
      traps_ = inquire(*this, [&] { search_declared_runs(true); });
    } else {
      search_declared_runs(question_.kind == Kind::glance);
    }
    may_miss_witnesses_ = asks_for_harm && (!has_seen_every_state() || !search_proves());
  }
  const bool asks_for_reach = question_.kind == Kind::everything || question_.kind == Kind::roads;
  if (asks_for_reach && !has_seen_enough()) search_all_casts();
  // What is left to do with the ranges is to explain findings.
  renew_range_budget();
}

void Analysis::follow_ranges() {
  ranges_ = std::make_unique<Ranges>(program, usage, graph, range_budget_);
  ranges_->add_starts(ranges_->space().at_start());
  possible_ = ranges_->follow()
                  ? ranges_->reach()
                  : reach_by_roads(scene, graph, first_cells(scene, usage), closed_anywhere());
  possible_count_ = count_of(possible_);
  spent_ += range_units_ - range_budget_.left();
}

const std::vector<bool>& Analysis::closed_anywhere() {
  if (closed_anywhere_.size() != scene.roads.size()) {
    Budget budget(range_units_);
    closed_anywhere_ = Ranges(program, usage, graph, budget).stepper().roads_closed_anywhere();
  }
  return closed_anywhere_;
}

Box Analysis::at_looks(RoadId road) {
  if (range_budget_.left() > range_units_ / 2) {
    Box box = ranges_for(road).at_looks(road);
    if (!range_budget_.is_spent()) return box;
  }
  return ranges_for(road).space().anywhere();
}

bool Analysis::needs_every_state() {
  if (question_.every_state) return true;
  if (scene.origin->has_only_phases) return false;
  if (!scene.endless || !scene.layers.empty() || question_.kind != Question::Kind::everything)
    return true;
  for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
    if (possible_.roads[id] && may_retrigger(scene, id)) return true;
  }
  return ranges_leave_doubts(*this);
}

bool Analysis::has_seen_enough() const {
  if (question_.kind != Question::Kind::roads) return seen_.count == possible_count_;
  return std::ranges::all_of(
      question_.roads, [&](RoadId id) { return seen_.reach.roads[id] || !possible_.roads[id]; });
}

std::unique_ptr<Explorer> Analysis::make_explorer(const Scenario& scenario, bool as_remote_copy,
                                                  Sightings& sightings, Timing timing) {
  const ExplorerOptions options = {as_remote_copy,
                                   casts.types_matter || cast_changes_of(scenario).any(), timing};
  return std::make_unique<Explorer>(scene, usage, scenario, options, sightings, search_budget_);
}

std::size_t Analysis::most_actors(const std::vector<Start>& starts) const {
  std::size_t most = casts.horizon;
  for (const Start& start : starts) most = std::max(most, start.cast.size());
  return most + 2;
}

bool Analysis::search_proves() const {
  if (usage.by_scenarios.any() && !casts.blind) return false;
  // The search writes whole numbers to such an input; it could miss a fraction that was left there.
  for (VarId id = kBuiltinCount; id < std::ssize(usage.variables); ++id) {
    const VariableRole& role = usage.variables[id];
    if (role.input && role.read && variable_at(scene, id).whole && !role.whole) return false;
  }
  return true;
}

bool Analysis::has_witnessed(Event event) const {
  return std::ranges::any_of(
      searches_, [&](const StateGraph& search) { return (search.events() & event) != 0; });
}

bool Analysis::strands_in(CellId cell) const {
  return std::ranges::any_of(searches_,
                             [&](const StateGraph& search) { return search.strands_in(cell); });
}

bool Analysis::has_seen_every_state() const {
  return has_all_starts_ && std::ranges::all_of(searches_, &StateGraph::is_exhaustive);
}

std::string Analysis::describe_gaps() {
  const auto unfinished = std::ranges::find_if_not(searches_, &StateGraph::is_exhaustive);
  return unfinished != searches_.end() ? cause_of_gaps(*unfinished, usage)
                                       : std::string(kNotEveryCast);
}

void Analysis::search_declared_runs(bool every_state) {
  const auto enough = [&] { return !every_state && has_seen_enough(); };
  for (const DeclaredRuns& runs : declared_) {
    if (runs.starts.empty()) continue;
    // Scenarios that are alike must not multiply the work, nor the first take all of it.
    renew_budget(searches_.empty() ? 1 : std::ssize(declared_));
    searches_.emplace_back(make_explorer(runs.scenario, false, seen_), runs.starts,
                           most_actors(runs.starts), search_budget_, enough);
  }
}

std::vector<StateGraph*> Analysis::unfinished_searches() {
  std::vector<StateGraph*> found;
  for (std::deque<StateGraph>* list : {&searches_, &other_casts_}) {
    for (StateGraph& search : *list) {
      if (!search.is_exhaustive()) found.push_back(&search);
    }
  }
  return found;
}

void Analysis::search_all_casts() {
  const auto enough = [&] { return has_seen_enough(); };
  const auto wander = [&](StateGraph& search) {
    if (!can_look_closer() || (!search.gaps().out_of_budget && !search.gaps().sampled)) return;
    renew_budget(2 * std::ssize(declared_));
    wanderer(search).wander(enough);
  };
  bool is_too_large = false;
  for (StateGraph& search : searches_) {
    if (!enough()) wander(search);
    is_too_large |= search.gaps().out_of_budget;
  }
  if (enough()) return;

  bool proved = false;
  const std::vector<Start> starts = casts.starts(scene, usage, proved);
  std::string gap = proved && search_proves() ? "" : std::string(kNotEveryCast);
  if (is_too_large) gap = describe_gaps();
  std::int64_t left = is_too_large ? search_units_ / 4 : search_units_;
  for (const DeclaredRuns& runs : declared_) {
    // More casts would only be more work.
    if (is_too_large && casts.blind) break;
    if (left < 0 && gap.empty()) gap = kSpentBudget;
    if (left < 0) break;
    renew_budget().spend(search_units_ - left);
    count_work(left - search_units_);
    StateGraph& search =
        other_casts_.emplace_back(make_explorer(runs.scenario, false, seen_), starts,
                                  most_actors(starts), search_budget_, enough);
    left = search_budget_.left();
    if (!enough()) wander(search);
    if (enough()) return;
    if (!search.is_exhaustive() && !is_too_large) gap = cause_of_gaps(search, usage);
  }
  if (gap.empty()) {
    for (std::size_t id = 0; id < scene.roads.size(); ++id) {
      proved_by_search_[id] = possible_.roads[id] && !seen_.reach.roads[id];
    }
    possible_ = seen_.reach;
    return;
  }
  if (!program.is_plain && proved && search_proves()) rule_out_by_all_timings(starts);
  if (usage.focus != kBus && !has_seen_enough()) watch_the_bus_go_everywhere();
  if (can_look_closer()) refine_reach();
  if (!has_seen_enough()) note_unseen(gap);
}

void Analysis::rule_out_by_all_timings(const std::vector<Start>& starts) {
  Reach reach(scene);
  for (const DeclaredRuns& runs : declared_) {
    AllTimings all(*this, runs.scenario);
    if (!all.follow(starts)) return;
    reach.add(all.seen().reach);
    // The reasons for a dead road are drawn from these.
    std::ranges::transform(seen_.verdicts, all.seen().verdicts, seen_.verdicts.begin(),
                           std::bit_or());
    std::ranges::transform(seen_.truths, all.seen().truths, seen_.truths.begin(), std::bit_or());
  }
  for (std::size_t id = 0; id < scene.roads.size(); ++id)
    proved_by_search_[id] = proved_by_search_[id] || (possible_.roads[id] && !reach.roads[id]);
  possible_.keep_only(reach);
  possible_count_ = count_of(possible_);
}

// Long runs are steered by the ranges of the machine in focus, and a layer's know nothing of how
// the bus gets to where the layer waits for it.
void Analysis::watch_the_bus_go_everywhere() {
  Question question = question_.on_roads({});
  question.focus = kBus;
  for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
    if (scene.machine_of(scene.roads[id]) == kBus) question.roads.push_back(id);
  }
  const Analysis of_bus(scene, std::move(question));
  count_work(of_bus.work());
  Reach found = of_bus.seen().of_others;
  found.keep_only(possible_);
  seen_.reach.add(found);
  seen_.count = count_of(seen_.reach);
}

void Analysis::refine_reach() {
  const auto is_sought = [&](RoadId road) {
    return !seen_.reach.roads[road] && possible_.roads[road] &&
           (question_.roads.empty() || contains(question_.roads, road));
  };
  const auto add_starts = [](Ranges& ranges) { ranges.add_starts(ranges.space().at_start()); };
  for (Climb climb(*this, range_budget_, add_starts); !has_seen_enough() && climb.next();) {
    keep_within(climb.ranges());
    if (has_seen_enough()) break;
    Conditions sought;
    for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
      if (is_sought(id)) append(sought, scene.roads[id].when);
    }
    ladder().focus_on(sought, true);
    std::vector<Vertex> targets;
    for (Vertex id = 0; id < std::ssize(climb.ranges()->zones()); ++id) {
      if (std::ranges::any_of(climb.ranges()->zones()[id].roads, is_sought)) targets.push_back(id);
    }
    climb.wander_towards(targets, unfinished_searches(), [&] { return has_seen_enough(); });
  }
}

void Analysis::keep_within(const std::shared_ptr<Ranges>& proof) {
  const Reach& reach = proof->reach();
  for (std::size_t id = 0; id < scene.roads.size(); ++id) {
    if (possible_.roads[id] && !reach.roads[id]) proofs_[id] = proof;
  }
  possible_.keep_only(reach);
  possible_count_ = count_of(possible_);
}

// What lies behind a road or a phase that is in doubt adds no doubt of its own.
void Analysis::note_unseen(const std::string& cause) {
  const std::size_t known = doubts_.size();
  const std::vector<bool> reached = reached_vertices(graph, seen_.reach);
  for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
    if (possible_.roads[id] && !seen_.reach.roads[id] && reached[graph.arc_of(id).from])
      note_doubt(kDeadRoad, {Place::Kind::road, id}, cause);
  }
  for (CellId id = 0; id < std::ssize(scene.cells); ++id) {
    for (const PhaseId phase : scene.cells[id].ignitions) {
      if (reached[id] && possible_.phases[phase] && !seen_.reach.phases[phase])
        note_doubt(kUnreachablePhase, {Place::Kind::phase, phase}, cause);
    }
  }
  if (doubts_.size() == known) note_doubt(kUnreachableStage, {}, cause);
}

bool Analysis::can_look_closer() const {
  // Where there are only inputs, the first search and ranges see all that any would.
  return !scene.origin->has_only_phases && parts_of(scene) <= kMostPartsToRefine;
}

Ladder Analysis::ladder_for(std::int32_t actors_apart) {
  if (!surveyor_) surveyor_ = make_explorer(declared_.front().scenario, false, seen_);
  return {program, usage, surveyor_->relevance(), surveyor_->liveness(), actors_apart};
}

Ladder& Analysis::ladder() {
  if (!ladder_) ladder_.emplace(ladder_for(actors_to_tell_apart(scene, usage)));
  return *ladder_;
}

Wanderer& Analysis::wanderer(StateGraph& search) {
  for (const auto& [of, made] : wanderers_) {
    if (of == &search) return *made;
  }
  auto made = std::make_unique<Wanderer>(search, usage, ladder(), search_budget_);
  return *wanderers_.emplace_back(&search, std::move(made)).second;
}

Budget& Analysis::fill_budget(std::int64_t units) {
  spent_ = work() + units - search_units_;
  return search_budget_ = Budget(units);
}

std::int64_t Analysis::work() const { return spent_ + search_units_ - search_budget_.left(); }

void Analysis::note_doubt(const Rule& rule, Place place, std::string cause) {
  doubts_.push_back({&rule, place, std::move(cause)});
}

void Analysis::note_spent_budget(const Rule& rule) {
  note_doubt(rule, {}, std::string(kSpentBudget));
}

}  // namespace animbus
