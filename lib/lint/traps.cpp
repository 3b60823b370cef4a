#include "lint/traps.h"

#include <map>
#include <set>

namespace animbus {
namespace {

/// Where a search has not closed a cycle, because a counter runs on, this many loops stand for it.
constexpr std::int32_t kManyLoops = 200;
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

  void find(std::vector<Trap>& traps) {
    std::vector<Vertex> arriving;
    std::vector<Vertex> hopeful;
    const bool proves = analysis_.search_proves();
    for (Vertex vertex = 0; vertex < std::ssize(stops_); ++vertex) {
      if (stops_[vertex].arrives) arriving.push_back(vertex);
      if (stops_[vertex].arrives || !stops_[vertex].complete || !proves) hopeful.push_back(vertex);
    }
    const Digraph backwards = search_.digraph().reversed();
    arrives_ = backwards.reachable_from(arriving);
    if (!contains(arrives_, false)) return;
    doomed_ = backwards.reachable_from(hopeful);
    doomed_.flip();
    parts_ = search_.digraph().components();
    count_loops_ahead();

    Budget& budget = analysis_.renew_budget();
    prove_by_ranges(budget);
    for (const Vertex vertex : search_.nearest_first()) {
      const PhaseId phase = stops_[vertex].phase;
      if (!doomed_[vertex] || phase == kNone || loops_ahead(vertex) < kManyLoops) continue;
      if (budget.is_spent()) return analysis_.note_partial("the search ran out of budget");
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

  /// Where the search is not complete, the range analysis may still show that a state is doomed.
  /// It is asked about a few states for each phase and each way that the booleans stand.
  void prove_by_ranges(Budget& budget) {
    std::map<std::pair<PhaseId, std::vector<Fixed>>, std::vector<Vertex>> kinds;
    std::vector<const std::vector<Vertex>*> in_order;
    for (const Vertex vertex : search_.nearest_first()) {
      if (arrives_[vertex] || doomed_[vertex] || stops_[vertex].phase == kNone ||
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
      const std::vector<bool> beyond = search_.digraph().reachable_from({&vertex, 1});
      for (std::size_t i = 0; i < beyond.size(); ++i) doomed_[i] = doomed_[i] || beyond[i];
      half.spend(std::ssize(stops_));
    }
  }

  /// Of `states`, the nearest first, one that provably never arrives, or `kNone`. The sooner it
  /// comes, the shorter the way in.
  Vertex early_doomed_state(const std::vector<Vertex>& states, Budget& budget) {
    const auto is_doomed = [&](std::size_t i) {
      return !budget.is_spent() && never_arrives(states[i], budget);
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

  bool never_arrives(Vertex vertex, Budget& budget) {
    budget.spend(std::ssize(scene_.exprs));
    Ranges ranges(analysis_.program, analysis_.usage, analysis_.graph, budget);
    Box box = search_.explorer().box_at(vertex, ranges.space());
    return ranges.follow_to_no_depot(stops_[vertex].phase, box);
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
  std::vector<bool> arrives_;
  std::vector<bool> doomed_;
  Components parts_;
  std::vector<std::int32_t> loops_ahead_;
  std::vector<bool> loops_inside_;
};

}  // namespace

std::vector<Trap> find_traps(Analysis& analysis) {
  std::vector<Trap> traps;
  std::vector<bool> stage_done(analysis.scene.cells.size());
  for (StateGraph& search : analysis.searches())
    TrapFinder(analysis, search, stage_done).find(traps);
  return traps;
}

}  // namespace animbus
