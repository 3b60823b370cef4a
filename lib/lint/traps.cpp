#include "lint/traps.h"

#include <map>
#include <set>

#include "lint/all_timings.h"
#include "lint/analysis.h"
#include "lint/rules/table.h"

namespace animbus {
namespace {

/// The loops ahead of a state from which every run is known to end.
constexpr std::int32_t kEnds = -1;

class TrapFinder {
 public:
  TrapFinder(Analysis& analysis, StateGraph& search, std::vector<bool>& stage_done)
      : analysis_(analysis),
        scene_(analysis.scene),
        search_(search),
        stops_(search.stops()),
        stage_done_(stage_done) {}

  void find(const std::vector<Vertex>& known, std::vector<Trap>& traps) {
    hopeful_ = hopeful_states(analysis_, search_);
    if (!contains(hopeful_, false)) return;
    std::vector<Vertex> open;
    const bool proves = analysis_.search_proves();
    for (Vertex vertex = 0; vertex < std::ssize(stops_); ++vertex) {
      if (hopeful_[vertex] || !stops_[vertex].complete || !proves) open.push_back(vertex);
    }
    doomed_ = search_.digraph().reversed().reachable_from(open);
    doomed_.flip();
    doom_all_from(known);
    parts_ = search_.digraph().components();
    count_loops_ahead();

    Budget& budget = analysis_.renew_budget();
    if (known.empty()) prove_by_ranges(budget);
    for (const Vertex vertex : search_.nearest_first()) {
      const PhaseId phase = stops_[vertex].phase;
      if (!doomed_[vertex] || phase == kNone) continue;
      // A debt is no less unpaid if the run ends soon.
      if (analysis_.aim.debt != kNone)
        return traps.push_back({&search_, vertex, {vertex}, {phase}, scene_.phases[phase].stage});
      if (loops_ahead(vertex) < kManyLoops) continue;
      if (budget.is_spent()) return analysis_.note_spent_budget(kSoftlock);
      follow(vertex, traps, budget);
    }
  }

 private:
  std::int32_t loops_ahead(Vertex vertex) const { return loops_ahead_[parts_.of[vertex]]; }

  /// For each component, up to `kManyLoops`. Only loops in which time passes count.
  void count_loops_ahead() {
    const std::vector<Arc>& arcs = search_.digraph().arcs();
    std::vector<std::size_t> order(arcs.size());
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
      return parts_.of[arcs[a].from] < parts_.of[arcs[b].from];
    });
    loops_ahead_.assign(parts_.size(), kEnds);
    for (std::size_t i = 0; i < stops_.size(); ++i) {
      if (!stops_[i].complete) loops_ahead_[parts_.of[i]] = 0;
    }
    loops_inside_.assign(parts_.size(), false);
    for (const std::size_t i : order) {
      const std::int32_t from = parts_.of[arcs[i].from];
      const bool loops = search_.finishes_loop(i) && !stops_[arcs[i].from].instant;
      if (loops && from == parts_.of[arcs[i].to]) loops_inside_[from] = true;
      std::int32_t ahead = loops_ahead(arcs[i].to);
      if (loops && ahead != kEnds) ++ahead;
      loops_ahead_[from] =
          loops_inside_[from] ? kManyLoops : std::clamp(ahead, loops_ahead_[from], kManyLoops);
    }
  }

  void doom_all_from(const std::vector<Vertex>& states) {
    const std::vector<bool> beyond = search_.digraph().reachable_from(states);
    for (std::size_t i = 0; i < beyond.size(); ++i) doomed_[i] = doomed_[i] || beyond[i];
  }

  /// Where the search is not complete, the range analysis may still show that a state is doomed.
  /// It is asked about a few states for each phase and each way that the booleans stand.
  void prove_by_ranges(Budget& budget) {
    if (!scene_.promises.empty()) return;
    std::map<std::pair<PhaseId, std::vector<Fixed>>, std::vector<Vertex>> kinds;
    std::vector<const std::vector<Vertex>*> in_order;
    for (const Vertex vertex : search_.nearest_first()) {
      if (hopeful_[vertex] || doomed_[vertex] || stops_[vertex].phase == kNone ||
          loops_ahead(vertex) < kManyLoops) {
        continue;
      }
      std::vector<Vertex>& kind = kinds[{stops_[vertex].phase, kind_of(vertex, false)}];
      if (kind.empty()) in_order.push_back(&kind);
      kind.push_back(vertex);
    }
    Budget half(budget.left() / 2);
    for (const auto* kind : in_order) {
      const Vertex vertex = doomed_[kind->front()] ? kNone : early_doomed_state(*kind, half);
      if (vertex == kNone) continue;
      doom_all_from({vertex});
      half.spend(std::ssize(stops_));
    }
  }

  /// Of `states`, the nearest first, one that provably never gets to the aim, or `kNone`. The
  /// sooner it comes, the shorter the way in.
  Vertex early_doomed_state(const std::vector<Vertex>& states, Budget& budget) {
    const auto is_doomed = [&](std::size_t i) {
      return !budget.is_spent() && never_gets_to_aim(analysis_, search_, states[i], {}, budget);
    };
    if (is_doomed(0)) return states.front();
    std::size_t hopeful = 0;
    std::size_t doomed = states.size() - 1;
    if (doomed == hopeful || !is_doomed(doomed)) return kNone;
    while (doomed - hopeful > 1) {
      const std::size_t middle = (hopeful + doomed) / 2;
      (is_doomed(middle) ? doomed : hopeful) = middle;
    }
    return states[doomed];
  }

  /// How the scene's own booleans stand, and perhaps its numbers.
  std::vector<Fixed> kind_of(Vertex vertex, bool numbers_too) {
    const State& state = search_.explorer().state_at(vertex);
    std::vector<Fixed> kind = {state.actor_count()};
    for (VarId id = kBuiltinCount; id < std::ssize(scene_.variables); ++id) {
      const VariableUse& use = search_.explorer().relevance().variables[id];
      const bool counts = scene_.variables[id].type == Type::boolean ||
                          (numbers_too && use.fold.cutoff() == kNever);
      if (counts && use.in_core && !analysis_.usage.variables[id].input)
        kind.push_back(state.slots[id]);
    }
    return kind;
  }

  /// Finds where the bus ends up from a doomed state, and settles all that it passes.
  void follow(Vertex from, std::vector<Trap>& traps, Budget& budget) {
    const PathTree ahead = search_.digraph().paths_from({&from, 1});
    budget.spend(std::ssize(stops_) / 4 + std::ssize(ahead.order));
    // The lowest component is the furthest downstream.
    Vertex last = from;
    for (const Vertex vertex : ahead.order) {
      doomed_[vertex] = false;
      const bool lower = parts_.of[vertex] < parts_.of[last];
      if (stops_[vertex].phase != kNone && loops_ahead(vertex) == kManyLoops && lower)
        last = vertex;
    }
    Trap trap = {.search = &search_, .runs_on = !loops_inside_[parts_.of[last]]};
    std::set<PhaseId> phases;
    for (const Vertex vertex : ahead.order) {
      const std::int32_t part = parts_.of[vertex];
      if (part != parts_.of[last] && !(trap.runs_on && part < parts_.of[last])) continue;
      trap.states.push_back(vertex);
      if (stops_[vertex].phase != kNone) phases.insert(stops_[vertex].phase);
    }
    trap.phases.assign(phases.begin(), phases.end());
    trap.stage = scene_.phases[trap.phases.front()].stage;
    // A bus may be doomed before the latch falls, but the way in should show it fall.
    const std::vector<Fixed> latches = kind_of(last, !trap.runs_on);
    trap.entry = *std::ranges::find_if(ahead.order, [&](Vertex vertex) {
      return phases.contains(stops_[vertex].phase) && kind_of(vertex, !trap.runs_on) == latches;
    });
    if (stage_done_[trap.stage]) return;
    for (const PhaseId phase : phases) stage_done_[scene_.phases[phase].stage] = true;
    traps.push_back(std::move(trap));
  }

  Analysis& analysis_;
  const Scene& scene_;
  StateGraph& search_;
  const std::vector<StateGraph::Stop>& stops_;
  std::vector<bool>& stage_done_;
  std::vector<bool> hopeful_;
  std::vector<bool> doomed_;
  Components parts_;
  std::vector<std::int32_t> loops_ahead_;
  std::vector<bool> loops_inside_;
};

}  // namespace

std::vector<RoadId> exits_of(const Scene& scene, const Trap& trap) {
  const bool is_of_bus = scene.machine_of(scene.phases[trap.phases.front()]) == kBus;
  std::vector<RoadId> exits = is_of_bus ? scene.from_any : std::vector<RoadId>();
  for (const PhaseId id : trap.phases) {
    const Cell& stage = scene.cells[scene.phases[id].stage];
    for (const auto* list : {&stage.roads, &stage.from_any, &scene.phases[id].roads})
      append(exits, *list);
  }
  sort_unique(exits);
  std::erase_if(exits, [&](RoadId id) {
    return !scene.endless && contains(trap.phases, scene.roads[id].to_phase);
  });
  return exits;
}

std::vector<bool> hopeful_states(const Analysis& analysis, StateGraph& search) {
  const Aim& aim = analysis.aim;
  std::vector<Vertex> there;
  for (Vertex vertex = 0; vertex < std::ssize(search.stops()); ++vertex) {
    const StateGraph::Stop& stop = search.stops()[vertex];
    if ((stop.events & aim.goal) != 0 || !aim.concerns(stop.phase) ||
        (aim.debt != kNone && search.explorer().state_at(vertex).slots[aim.debt] == 0)) {
      there.push_back(vertex);
    }
  }
  return search.digraph().reversed().reachable_from(there);
}

bool never_gets_to_aim(const Analysis& analysis, StateGraph& search, Vertex state,
                       const Precision& precision, Budget& budget) {
  budget.spend(std::ssize(analysis.scene.exprs));
  // Boxes follow one machine, from where it rests.
  const bool is_in_turn = !analysis.scene.layers.empty() && search.stops()[state].instant;
  if (analysis.usage.others_can_end || is_in_turn) return false;
  Ranges ranges(analysis.program, analysis.usage, analysis.graph, budget, precision);
  Explorer& explorer = search.explorer();
  const Place place = explorer.place_at(state);
  ranges.add(place, explorer.box_at(state, ranges.space()));
  return ranges.follow(analysis.aim.goal);
}

Vertex first_state_doomed_at_all_timings(Analysis& analysis, StateGraph& search) {
  const std::vector<bool> is_hopeful = hopeful_states(analysis, search);
  Explorer& explorer = search.explorer();
  AllTimings all(analysis, explorer.scenario());
  // Of states that differ only in their times, a few stand for all.
  constexpr int kMostAlike = 3;
  std::map<std::vector<Fixed>, int> tried;
  for (const Vertex vertex : search.nearest_first()) {
    const StateGraph::Stop& stop = search.stops()[vertex];
    if (is_hopeful[vertex] || stop.instant || stop.phase == kNone) continue;
    const State& state = explorer.state_at(vertex);
    std::vector<Fixed> kind(state.slots.begin() + kBuiltinCount, state.slots.end());
    for (MachineId id = 0; id < state.machine_count(); ++id)
      kind.push_back(state.position(id).phase);
    if (++tried[kind] <= kMostAlike && all.never_gets_to_aim(state)) return vertex;
  }
  return kNone;
}

std::vector<Trap> find_traps(Analysis& analysis, const std::vector<std::vector<Vertex>>& doomed) {
  std::vector<Trap> traps;
  std::vector<bool> stage_done(analysis.scene.cells.size());
  for (std::size_t i = 0; i < doomed.size(); ++i)
    TrapFinder(analysis, analysis.searches()[i], stage_done).find(doomed[i], traps);
  return traps;
}

}  // namespace animbus
