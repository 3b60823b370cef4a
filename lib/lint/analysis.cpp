#include "lint/analysis.h"

#include <set>

#include "lint/words.h"

namespace animbus {
namespace {

/// A scene gets the budget once for each so many roads and phases, up to a limit.
constexpr std::int64_t kPartsPerBudget = 400;
constexpr std::int64_t kMostBudgets = 6;
/// The range analysis gets so many times that, and some more for each road and phase.
constexpr std::int64_t kRangeBudgets = 3;
constexpr std::int64_t kRangeUnitsPerPart = 150;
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

/// The variable that takes the most values in the states met last, if that is many.
VarId busiest_variable(StateGraph& search) {
  constexpr Vertex kSample = 256;
  constexpr std::size_t kMany = 8;
  Explorer& explorer = search.explorer();
  const std::vector<VariableUse>& uses = explorer.relevance().variables;
  std::vector<std::set<Fixed>> values(uses.size());
  const auto count = static_cast<Vertex>(search.stops().size());
  for (Vertex vertex = 0; vertex < count; vertex += count / kSample + 1) {
    const State& state = explorer.state_at(vertex);
    for (VarId id = 0; id < std::ssize(uses); ++id) {
      if (uses[id].in_core && id != kCurrentCell && id != kCurrentPhase) {
        values[id].insert(state.slots[id]);
      }
    }
  }
  const auto busiest = std::max_element(values.begin(), values.end(),
                                        [](auto& a, auto& b) { return a.size() < b.size(); });
  return busiest->size() >= kMany ? static_cast<VarId>(busiest - values.begin()) : kNone;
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
      usage(scene),
      casts(scene, usage),
      question_(question),
      search_units_(static_cast<std::int64_t>(std::min(question.budget, kLargestBudget)) *
                    std::min(1 + parts_of(scene) / kPartsPerBudget, kMostBudgets)),
      range_units_(kRangeBudgets * search_units_ + kRangeUnitsPerPart * parts_of(scene)),
      search_budget_(search_units_),
      range_budget_(range_units_),
      possible_(scene),
      proved_by_search_(scene.roads.size()),
      seen_(scene),
      declared_(declared_runs(scene, usage, casts)) {
  follow_ranges();
  if (question.road != kNone && !possible_.roads[question.road]) return;
  if (question.road == kNone) search_declared_runs();
  if (!has_seen_enough()) search_all_casts();
}

void Analysis::follow_ranges() {
  ranges_ = std::make_unique<Ranges>(program, usage, graph, range_budget_);
  ranges_settled_ = ranges_->follow_from_start(ranges_->space().at_start());
  possible_ = ranges_settled_ ? ranges_->reach() : reach_by_roads(scene, graph, closed_anywhere());
  possible_count_ = count_of(possible_);
  // What is left to do with the ranges is to explain findings.
  spent_ += range_units_ - range_budget_.left();
  range_budget_ = Budget(range_units_);
}

const std::vector<bool>& Analysis::closed_anywhere() {
  if (closed_anywhere_.size() != scene.roads.size()) {
    Budget budget(range_units_);
    closed_anywhere_ = Ranges(program, usage, graph, budget).roads_closed_anywhere();
  }
  return closed_anywhere_;
}

Box Analysis::at_looks(RoadId road) {
  if (range_budget_.left() > range_units_ / 2) {
    Box box = ranges_->at_looks(road);
    if (!range_budget_.is_spent()) return box;
  }
  return ranges_->space().anywhere();
}

bool Analysis::needs_every_state() {
  if (question_.every_state) return true;
  if (scene.origin->has_only_phases) return false;
  if (!scene.endless || !ranges_settled_ || ranges_->may_strand()) return true;

  const Box anywhere = ranges_->space().anywhere();
  const auto may_be_empty = [&](const Playback& it) {
    return ranges_->length(anywhere, it).low == 0;
  };
  for (PhaseId id = 0; id < std::ssize(scene.phases); ++id) {
    if (possible_.phases[id] && may_be_empty(scene.phases[id].play)) return true;
  }
  // Every loop takes time, so only a cycle of immediate roads can take none.
  std::vector<Arc> instant(graph.digraph().arcs().begin() + std::ssize(scene.roads),
                           graph.digraph().arcs().end());
  for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
    if (!possible_.roads[id] || !scene.roads[id].immediate) continue;
    if (may_retrigger(scene, id)) return true;
    if (may_be_empty(scene.roads[id].transition)) instant.push_back(graph.arc_of(id));
  }
  const std::vector<bool> cyclic = Digraph(graph.digraph().size(), instant).components().cyclic;
  return contains(cyclic, true);
}

bool Analysis::has_seen_enough() const {
  return question_.road != kNone ? seen_.reach.roads[question_.road]
                                 : seen_.count == possible_count_;
}

std::unique_ptr<Explorer> Analysis::make_explorer(const Scenario& scenario, bool as_remote_copy,
                                                  Sightings& sightings) {
  const ExplorerOptions options = {as_remote_copy,
                                   casts.types_matter || cast_changes_of(scenario).any()};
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

void Analysis::search_declared_runs() {
  const bool every_state = needs_every_state();
  const auto enough = [&] { return !every_state && has_seen_enough(); };
  searches_.reserve(declared_.size());
  for (const DeclaredRuns& runs : declared_) {
    if (runs.starts.empty()) continue;
    // Scenarios that are alike must not multiply the work, nor the first take all of it.
    renew_budget().spend(searches_.empty() ? 0
                                           : search_units_ - search_units_ / std::ssize(declared_));
    StateGraph& search =
        searches_.emplace_back(make_explorer(runs.scenario, false, seen_), runs.starts,
                               most_actors(runs.starts), search_budget_, enough);
    if (!every_state) continue;
    may_miss_witnesses_ |= !search.is_exhaustive() || !search_proves();
    if (search.gaps().out_of_budget || search.gaps().sampled) note_partial(describe_gaps(search));
  }
}

void Analysis::search_all_casts() {
  const auto enough = [&] { return has_seen_enough(); };
  for (StateGraph& search : searches_) {
    // More casts would only be more work.
    if (search.gaps().out_of_budget && casts.blind) return note_partial(describe_gaps(search));
  }
  bool proved = false;
  const std::vector<Start> starts = casts.starts(scene, usage, proved);
  std::string gap = proved && search_proves() ? "" : "the search could not try every cast";
  renew_budget();
  for (const DeclaredRuns& runs : declared_) {
    if (search_budget_.is_spent() && gap.empty()) gap = "the search ran out of budget";
    if (search_budget_.is_spent()) break;
    StateGraph search(make_explorer(runs.scenario, false, seen_), starts, most_actors(starts),
                      search_budget_, enough);
    if (enough()) return;
    if (!search.is_exhaustive()) gap = describe_gaps(search);
  }
  if (gap.empty()) {
    for (std::size_t id = 0; id < scene.roads.size(); ++id) {
      proved_by_search_[id] = possible_.roads[id] && !seen_.reach.roads[id];
    }
    possible_ = seen_.reach;
  } else {
    note_partial(gap);
  }
}

std::string Analysis::describe_gaps(StateGraph& search) const {
  const Gaps& gaps = search.gaps();
  const auto name = [&](VarId id) { return ticked(variable_at(scene, id).name); };
  if (gaps.out_of_budget) {
    const VarId busiest = busiest_variable(search);
    return "the search ran out of budget" +
           (busiest == kNone ? "" : " on the values of " + name(busiest));
  }
  if (!gaps.sampled) return "the search could not try every cast";
  return "the search tried only some values of " +
         (gaps.sampled == kNone ? "a random number" : name(*gaps.sampled));
}

Budget& Analysis::renew_budget() {
  spent_ += search_units_ - search_budget_.left();
  return search_budget_ = Budget(search_units_);
}

std::int64_t Analysis::work() const { return spent_ + search_units_ - search_budget_.left(); }

void Analysis::note_partial(std::string reason) {
  if (partial_reason_.empty()) partial_reason_ = std::move(reason);
}

}  // namespace animbus
