#include "lint/inquiry.h"

#include <map>

#include "lint/all_timings.h"
#include "lint/climb.h"
#include "lint/rules/table.h"
#include "lint/search/shortcuts.h"
#include "lint/suspicions.h"

namespace animbus {
namespace {

class Inquiry {
 public:
  explicit Inquiry(Analysis& analysis)
      : analysis_(analysis),
        scene_(analysis.scene),
        suspicions_(analysis),
        climb_(analysis, budget_, [this](Ranges& ranges) { add_starts(ranges); }) {}

  std::vector<Trap> settle(const std::function<void()>& search) {
    // Most promises are kept, and a proof is quicker than a search that finds nothing.
    const bool proves_first =
        !scene_.promises.empty() && scene_.promises.front().is_judged_by_runs();
    if (proves_first) try_ranges(analysis_.ladder().truths_only());
    if (proves_first && !analysis_.program.is_plain) try_all_timings();
    std::optional<Suspicions::Zones> zones;
    if (proves_first &&
        (suspicions_.all().empty() || ((zones = climb()) && suspicions_.all().empty())))
      return {};

    search();
    seeds_.resize(analysis_.searches().size());
    find_the_traps();
    if (scene_.origin->has_only_phases) return traps_;
    if (analysis_.has_seen_every_state()) {
      if (analysis_.search_proves() || !some_state_is_hopeless()) return traps_;
      suspicions_.keep_only_traps();
    }
    if (has_suspicions() && scene_.promises.empty()) try_plain_ranges();
    if (!analysis_.program.is_plain && has_suspicions()) {
      if (!proves_first) try_all_timings();
      find_states_doomed_at_all_timings();
    }
    if (has_suspicions() && !zones) zones = climb();
    for (bool is_top = false; zones && has_suspicions();) {
      look_closer(*zones);
      if (is_top || !has_suspicions()) break;
      const std::optional<Suspicions::Zones> finer = climb();
      // What is left of the runs goes to the last rung.
      is_top = !finer;
      if (finer) zones = finer;
    }
    if (has_suspicions() && !has_wandered_ && analysis_.can_look_closer()) {
      wander_blindly();
      find_the_traps();
    }
    if (!analysis_.program.is_plain && has_wandered_) find_states_doomed_at_all_timings();
    note_doubts();
    return traps_;
  }

 private:
  void add_starts(Ranges& ranges) const {
    const Box any_cast = ranges.space().at_start();
    if (analysis_.question().any_cast) return ranges.add_starts(any_cast);
    for (const DeclaredRuns& runs : analysis_.declared()) {
      for (const Start& start : runs.starts) {
        Box box = any_cast;
        ranges.space().set_cast(box, start.cast);
        const MachineId focus = analysis_.usage.focus;
        ranges.add({Place::Kind::start, focus == kBus ? start.ticket : scene_.layers[focus - 1]},
                   std::move(box));
      }
    }
  }

  void try_plain_ranges() {
    if (analysis_.ranges().zones().empty()) return;
    if (!analysis_.casts.blind) return try_ranges({});
    suspicions_.narrow(analysis_.ranges(), false, {}, analysis_.renew_range_budget());
  }

  void try_ranges(const Precision& precision) {
    Budget budget(analysis_.search_units());
    Ranges plain(analysis_.program, analysis_.usage, analysis_.graph, budget, precision);
    add_starts(plain);
    if (plain.follow()) suspicions_.narrow(plain, precision.is_fine(), {}, budget);
  }

  void try_all_timings() {
    if (!analysis_.search_proves() || !analysis_.has_all_starts()) return;
    AllTimings::Outlook whole;
    for (const DeclaredRuns& runs : analysis_.declared()) {
      AllTimings all(analysis_, runs.scenario);
      if (!all.follow(runs.starts)) return;
      const AllTimings::Outlook own = all.outlook();
      whole.events |= own.events;
      whole.circles |= own.circles;
      append(whole.stuck, own.stuck);
    }
    suspicions_.narrow(whole);
  }

  /// A trap that is found answers for every phase: any of them may lead into it.
  void find_states_doomed_at_all_timings() {
    const auto is_of_traps = [&](const Suspicions::Suspicion& it) {
      return it.first == &kSoftlock || (it.first == &kBrokenPromise && analysis_.aim.goal != 0);
    };
    if (!has_suspicions() || std::ranges::none_of(suspicions_.all(), is_of_traps)) return;
    for (std::size_t i = 0; i < seeds_.size() && traps_.empty() && analysis_.search_proves(); ++i) {
      StateGraph& search = analysis_.searches()[i];
      const Vertex doomed = first_state_doomed_at_all_timings(analysis_, search);
      if (doomed == kNone) continue;
      seeds_[i].push_back(doomed);
      analysis_.renew_budget();
      analysis_.wanderer(search).loop_on(doomed, kManyLoops);
      find_the_traps();
    }
    if (!traps_.empty()) suspicions_.drop_if(is_of_traps);
  }

  std::optional<Suspicions::Zones> climb() {
    if (!analysis_.can_look_closer() || !climb_.next()) return std::nullopt;
    Suspicions::Zones zones =
        suspicions_.narrow(*climb_.ranges(), true, climb_.rung().cunning, budget_);
    return zones;
  }

  void find_the_traps() {
    if (analysis_.aim.goal != 0) traps_ = find_traps(analysis_, seeds_);
  }

  bool some_state_is_hopeless() {
    return analysis_.aim.goal != 0 &&
           std::ranges::any_of(analysis_.searches(), [&](StateGraph& search) {
             return contains(hopeful_states(analysis_, search), false);
           });
  }

  /// Once those are dropped that a witness makes it needless to go on with.
  bool has_suspicions() {
    suspicions_.drop_if([&](const Suspicions::Suspicion& it) {
      const auto& [rule, place] = it;
      if (rule == &kMayStrand)
        return place.id != kNone && analysis_.strands_in(cell_of(scene_, place));
      if (rule == &kAlwaysBroken) return analysis_.has_witnessed(kBrokenAlways);
      if (rule == &kInstantCycle)
        return !allows_circles_ &&
               std::ranges::any_of(analysis_.searches(), &StateGraph::circles_surely);
      return rule == &kBrokenPromise && (!traps_.empty() || analysis_.has_witnessed(kFlagRaised));
    });
    return !suspicions_.all().empty();
  }

  /// Looks for witnesses in the zones that are suspect.
  void look_closer(Suspicions::Zones& zones) {
    const Ranges& ranges = *climb_.ranges();
    suspicions_.explain(ranges, traps_, zones);
    if (!has_suspicions()) return;
    focus_ladder();
    const auto prove_some_of = [&](const std::vector<Vertex>& stuck) {
      if (find_doomed_states(stuck)) suspicions_.explain(ranges, traps_, zones);
    };
    prove_some_of(zones.doomed);
    std::vector<Vertex> targets = zones.risky;
    append(targets, zones.doomed);
    if (!targets.empty() && has_suspicions()) {
      wander_towards(targets, zones.doomed);
      prove_some_of(zones.doomed);
    }
    // A state may be stuck though its zone holds others that are not. The first rung leaves so
    // many zones in doubt that the second is the one to ask.
    if (++looks_ == 2 && !zones.stuck.empty()) {
      if (!has_wandered_) wander_blindly();
      prove_some_of(zones.stuck);
    }
  }

  void focus_ladder() {
    Conditions all;
    for (const auto& [rule, place] : suspicions_.all()) {
      if (rule == &kAlwaysBroken) append(all, scene_.always);
      if (phase_of(place) == kNone) continue;
      for (const RoadId id : exits_of(scene_, {.phases = {place.id}}))
        append(all, scene_.roads[id].when);
    }
    for (const Promise& promise : scene_.promises) append(all, promise.target);
    sort_unique(all);
    analysis_.ladder().focus_on(all, !scene_.promises.empty() && scene_.promises.front().within);
  }

  void wander_towards(const std::vector<Vertex>& targets, const std::vector<Vertex>& doomed) {
    std::vector<StateGraph*> searches;
    for (StateGraph& search : analysis_.searches()) searches.push_back(&search);
    const auto kinds_of_incident = [&] {
      return std::ranges::count_if(suspicions_.incidents(), [&](const auto& it) {
        return analysis_.has_witnessed(it.first);
      });
    };
    const auto known = kinds_of_incident();
    has_wandered_ = true;
    climb_.wander_towards(
        targets, searches, [&] { return kinds_of_incident() > known; }, doomed);
  }

  void wander_blindly() {
    has_wandered_ = true;
    for (StateGraph& search : analysis_.searches()) {
      analysis_.renew_budget(2 * std::ssize(seeds_));
      analysis_.wanderer(search).wander([] { return false; });
    }
  }

  /// Tries to prove of states in these zones that they are stuck. Returns whether that made a trap.
  bool find_doomed_states(const std::vector<Vertex>& zones) {
    if (zones.empty()) return false;
    std::vector<std::int32_t> rank(climb_.ranges()->zones().size(), kNone);
    for (std::int32_t i = 0; i < std::ssize(zones); ++i) rank[zones[i]] = i;
    const std::vector<std::vector<Vertex>> known = seeds_;
    for (std::size_t i = 0; i < seeds_.size(); ++i)
      add_seeds(analysis_.searches()[i], rank, seeds_[i]);
    if (seeds_ == known) return false;
    find_the_traps();
    return true;
  }

  void add_seeds(StateGraph& search, const std::vector<std::int32_t>& rank,
                 std::vector<Vertex>& seeds) {
    analysis_.renew_budget();
    const std::vector<Vertex> landmarks = analysis_.wanderer(search).landmarks();
    const std::vector<bool> is_hopeful = hopeful_states(analysis_, search);
    // The first and the last state of each zone.
    std::map<std::int32_t, std::vector<Vertex>> by_rank;
    for (const Vertex state : landmarks) {
      const Vertex zone = is_hopeful[state] ? kNone : climb_.zone_of(search, state);
      if (zone == kNone || rank[zone] == kNone) continue;
      std::vector<Vertex>& states = by_rank[rank[zone]];
      states.resize(std::min<std::size_t>(states.size(), 1));
      states.push_back(state);
    }
    std::set<CellId> settled;
    for (const Trap& trap : traps_) settled.insert(trap.stage);
    Budget budget(analysis_.search_units() / 2);
    for (const auto& [unused, states] : by_rank) {
      for (const Vertex state : states) {
        const CellId stage = scene_.phases[search.stops()[state].phase].stage;
        if (budget.is_spent() || settled.contains(stage) || !is_doomed(search, state, budget))
          continue;
        settled.insert(stage);
        seeds.push_back(nearest_like(search, state));
        analysis_.renew_budget();
        analysis_.wanderer(search).loop_on(seeds.back(), kManyLoops);
      }
    }
  }

  /// One state has few futures, so it can be followed more closely than all can.
  bool is_doomed(StateGraph& search, Vertex state, Budget& budget) {
    constexpr std::int32_t kMostActors = 8;
    const std::int32_t actors = search.explorer().state_at(state).actor_count();
    const Ladder ladder =
        analysis_.ladder_for(scene_.actor_variables.empty() ? 0 : std::min(actors, kMostActors));
    const std::int64_t units = analysis_.search_units() / 8;
    return std::ranges::any_of(std::array{climb_.rung().precision, ladder.exact_counts()},
                               [&](const Precision& precision) {
                                 Budget own(units);
                                 const bool is_proved =
                                     never_gets_to_aim(analysis_, search, state, precision, own);
                                 budget.spend(units - own.left() + units / 16);
                                 return is_proved;
                               });
  }

  /// A doomed state with as short a way in as can be found.
  Vertex nearest_like(StateGraph& search, Vertex doomed) {
    Wanderer& wanderer = analysis_.wanderer(search);
    const std::string features = wanderer.broad_features(doomed);
    const Vertex nearer = shortcut_to(search, doomed, analysis_.renew_budget(4), [&](Vertex state) {
      return wanderer.broad_features(state) == features;
    });
    Budget unused(0);
    return nearer != doomed && is_doomed(search, nearer, unused) ? nearer : doomed;
  }

  void note_doubts() {
    if (!has_suspicions()) return;
    std::vector<Suspicions::Suspicion> left(suspicions_.all().begin(), suspicions_.all().end());
    // Not in the order of the rules' addresses.
    std::ranges::stable_sort(left, {},
                             [](const Suspicions::Suspicion& it) { return it.first->name; });
    const std::string cause = analysis_.describe_gaps();
    for (const auto& [rule, place] : left) analysis_.note_doubt(*rule, place, cause);
  }

  Analysis& analysis_;
  const Scene& scene_;
  /// Then one that is found may not be reported, and others have to be ruled out.
  bool allows_circles_ = std::ranges::any_of(scene_.scopes, [](const Scope& scope) {
    return std::ranges::count(scope.allows, kInstantCycle.name, &Allow::rule) > 0;
  });
  Suspicions suspicions_;
  Budget budget_{0};
  Climb climb_;
  std::int32_t looks_ = 0;
  bool has_wandered_ = false;
  /// By search: states that provably never get to the aim.
  std::vector<std::vector<Vertex>> seeds_;
  std::vector<Trap> traps_;
};

}  // namespace

bool ranges_leave_doubts(Analysis& analysis) {
  Suspicions suspicions(analysis);
  if (!analysis.ranges().zones().empty())
    suspicions.narrow(analysis.ranges(), false, {}, analysis.renew_range_budget());
  return !suspicions.all().empty();
}

std::vector<Trap> inquire(Analysis& analysis, const std::function<void()>& search) {
  return Inquiry(analysis).settle(search);
}

}  // namespace animbus
