#include <fmt/core.h>

#include "lint/rules/checks.h"
#include "lint/story.h"
#include "lint/words.h"

namespace animbus {

namespace {

/// The states to start from for each road, and the times to take it before giving up.
constexpr int kMostAttempts = 16;
constexpr std::size_t kMostTurns = 64;

/// Looks for trips on which the world writes nothing after the first, and a machine takes one road
/// again and again and finishes no loop outside its fade, until a state comes round again.
class Retaking {
 public:
  Retaking(Explorer& explorer, RoadId road, Budget& budget)
      : explorer_(explorer), road_(road), budget_(budget) {}

  /// The machine has just taken the road.
  bool goes_on_for_ever(Vertex from) {
    if (contains(passed_, from)) return true;
    passed_.push_back(from);
    if (takes_it_again(from)) return true;
    passed_.pop_back();
    return false;
  }

  std::vector<Leg> legs;

 private:
  struct Next {
    Vertex to = kNone;
    Leg leg;
    bool takes_it = false;
  };

  bool takes_it_again(Vertex from) {
    constexpr Hold kFrozen = {.freezes = true};
    constexpr Effort kLittle = {.skims = false, .most_others = 16};
    if (legs.size() == kMostTurns || budget_.is_spent()) return false;
    const MachineState at = explorer_.state_at(from).position(explorer_.focus());
    std::vector<Next> all;
    explorer_.expand(from, kFrozen, kLittle, [&](const Trip& trip) {
      const std::vector<RoadId>& roads = trip.happened.roads;
      if (trip.to == kNone || (trip.happened.finished_loop && at.fade.left == 0)) return;
      const MachineState& after = trip.state.position(explorer_.focus());
      // Other stops come on the way, with no help from the world.
      const bool waits = roads.empty() && trip.answers.empty() &&
                         (after.fade.road == road_ || after.road == road_);
      if (waits || (roads.size() == 1 && roads[0] == road_))
        all.push_back({trip.to, {trip.answers, kFrozen}, !waits});
    });
    return std::ranges::any_of(all, [&](const Next& next) {
      legs.push_back(next.leg);
      if (next.takes_it ? goes_on_for_ever(next.to) : takes_it_again(next.to)) return true;
      legs.pop_back();
      return false;
    });
  }

  Explorer& explorer_;
  RoadId road_;
  Budget& budget_;
  std::vector<Vertex> passed_;
};

/// Whether the road clears a trigger that it cannot do without, and that no effect fires.
bool closes_itself(Analysis& analysis, RoadId road) {
  BoxSpace& space = analysis.ranges().space();
  Box box = space.anywhere();
  const Conditions& when = analysis.scene.roads[road].when;
  for (const VarId id : variables_in(analysis.scene, when)) {
    if (variable_at(analysis.scene, id).trigger && !analysis.usage.variables[id].written)
      space.set(box, id, point(0));
  }
  return analysis.ranges().evaluator().split(box, when).yes.empty();
}

/// The roads that restart one place. Only in a controller are several reported as one.
struct Retrigger {
  std::vector<RoadId> roads;
  /// Of the first.
  Witness witness;
};

void add_retrigger(const Scene& scene, RoadId road, Witness witness, std::vector<Retrigger>& all) {
  const PhaseId target = scene.roads[road].to_phase;
  if (target != kNone && scene.phases[target].shows_no_restart) return;
  const auto same = std::ranges::find_if(all, [&](const Retrigger& it) {
    return scene.origin->has_only_phases && scene.roads[it.roads[0]].to_phase == target;
  });
  if (same == all.end()) return all.push_back({{road}, std::move(witness)});
  same->roads.push_back(road);
}

void report_retrigger(const Scene& scene, const Retrigger& retrigger, Findings& findings) {
  const RoadId id = retrigger.roads.front();
  const Road& road = scene.roads[id];
  std::vector<VarId> holding_it_open = variables_in(scene, road.when);
  std::erase_if(holding_it_open, [&](VarId it) { return variable_at(scene, it).trigger; });
  const std::string values = final_values(scene, retrigger.witness, holding_it_open);
  const std::string target =
      road.to_phase != kNone ? phase_words(scene, road.to_phase) : cell_words(scene, road.to_cell);
  Diagnostic& finding =
      findings.add(kSelfRetrigger, road,
                   fmt::format("{}{} restarts {} again and again{}, so it never {}",
                               road_words(scene, id), layer_suffix(scene, road.from_cell), target,
                               values.empty() ? "" : " while " + values,
                               road.fades() ? "plays on past its fade" : "finishes a loop"),
                   std::string(scene.origin->to_stop_restarts));
  finding.is_minor = road.to_phase != kNone && scene.phases[road.to_phase].may_bear_restarts;
  for (const RoadId other : retrigger.roads) {
    if (scene.roads[other].span == road.span) continue;
    finding.notes.push_back(
        {"so does the one when " + condition_words(scene, scene.roads[other].when),
         scene.roads[other].span});
  }
}

/// False if the budget ran out.
bool find_retriggers(Analysis& analysis, Causes& causes, std::vector<Retrigger>& found) {
  const Scene& scene = analysis.scene;
  std::vector<int> attempts(scene.roads.size());
  Budget& budget = analysis.renew_budget();
  for (StateGraph& search : analysis.searches()) {
    for (const Vertex vertex : search.nearest_first()) {
      const RoadId road = std::max(search.stops()[vertex].road, search.stops()[vertex].new_fade);
      if (road == kNone || search.stops()[vertex].instant || !may_retrigger(scene, road) ||
          ++attempts[road] > kMostAttempts) {
        continue;
      }
      if (budget.is_spent()) return false;
      Retaking retaking(search.explorer(), road, budget);
      if (!retaking.goes_on_for_ever(vertex)) continue;
      Route route = search.route_to(vertex);
      append(route.legs, retaking.legs);
      Witness witness = search.witness(route);
      if (!witness.holds) continue;
      attempts[road] = kMostAttempts;
      causes.circling_roads.push_back(road);
      add_retrigger(scene, road, std::move(witness), found);
    }
  }
  return true;
}

}  // namespace

void check_self_retriggers(Analysis& analysis, Causes& causes, Findings& findings) {
  const Scene& scene = analysis.scene;
  std::vector<Retrigger> found;
  const bool is_finished = find_retriggers(analysis, causes, found);
  for (const Retrigger& each : found) report_retrigger(scene, each, findings);
  if (!is_finished) return analysis.note_spent_budget(kSelfRetrigger);
  if (!analysis.may_miss_witnesses() || analysis.has_seen_every_state()) return;
  for (RoadId road = 0; road < std::ssize(scene.roads); ++road) {
    if (analysis.possible().roads[road] && may_retrigger(scene, road) &&
        !contains(causes.circling_roads, road) && !closes_itself(analysis, road)) {
      analysis.note_doubt(kSelfRetrigger, {Place::Kind::road, road}, analysis.describe_gaps());
    }
  }
}

}  // namespace animbus
