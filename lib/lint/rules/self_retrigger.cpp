#include <fmt/core.h>

#include "lint/rules/checks.h"
#include "lint/story.h"
#include "lint/words.h"

namespace animbus {

namespace {

/// The states to start from for each road, and the times to take it before giving up.
constexpr int kMostAttempts = 16;
constexpr std::size_t kMostTurns = 64;

/// Extends `legs` with trips from `from` that each take just `road`, and on which the world writes
/// nothing after the first, until a state comes round again.
bool retakes_for_ever(Explorer& explorer, RoadId road, Vertex from, std::vector<Vertex>& passed,
                      std::vector<Leg>& legs, Budget& budget) {
  constexpr Hold kFrozen = {.freezes = true};
  constexpr Effort kLittle = {.skims = false, .most_others = 16};
  if (contains(passed, from)) return true;
  if (passed.size() == kMostTurns || budget.is_spent()) return false;
  std::vector<std::pair<Vertex, Leg>> again;
  explorer.expand(from, kFrozen, kLittle, [&](const Trip& trip) {
    const std::vector<RoadId>& roads = trip.happened.roads;
    if (trip.to != kNone && !trip.happened.finished_loop && roads.size() == 1 && roads[0] == road) {
      again.push_back({trip.to, {trip.answers, kFrozen}});
    }
  });
  passed.push_back(from);
  for (const auto& [next, leg] : again) {
    legs.push_back(leg);
    if (retakes_for_ever(explorer, road, next, passed, legs, budget)) return true;
    legs.pop_back();
  }
  passed.pop_back();
  return false;
}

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

void report_retrigger(const Scene& scene, RoadId id, const Witness& witness, Findings& findings) {
  const Road& road = scene.roads[id];
  std::vector<VarId> holding_it_open = variables_in(scene, road.when);
  std::erase_if(holding_it_open, [&](VarId it) { return variable_at(scene, it).trigger; });
  const std::string values = final_values(scene, witness, holding_it_open);
  const std::string target =
      road.to_phase != kNone ? phase_words(scene, road.to_phase) : cell_words(scene, road.to_cell);
  findings.add(kSelfRetrigger, road,
               fmt::format("{}{} restarts {} again and again{}, so it never finishes a loop",
                           road_words(scene, id), layer_suffix(scene), target,
                           values.empty() ? "" : " while " + values),
               std::string(scene.origin->to_stop_restarts));
}

}  // namespace

void check_self_retriggers(Analysis& analysis, Causes& causes, Findings& findings) {
  const Scene& scene = analysis.scene;
  std::vector<int> attempts(scene.roads.size());
  Budget& budget = analysis.renew_budget();
  for (StateGraph& search : analysis.searches()) {
    for (const Vertex vertex : search.nearest_first()) {
      const RoadId road = search.stops()[vertex].road;
      if (road == kNone || search.stops()[vertex].instant || !may_retrigger(scene, road) ||
          ++attempts[road] > kMostAttempts) {
        continue;
      }
      if (budget.is_spent()) return analysis.note_spent_budget(kSelfRetrigger);
      std::vector<Vertex> passed;
      std::vector<Leg> legs;
      if (!retakes_for_ever(search.explorer(), road, vertex, passed, legs, budget)) continue;
      Route route = search.route_to(vertex);
      append(route.legs, legs);
      const Witness witness = search.witness(route);
      if (!witness.holds) continue;
      attempts[road] = kMostAttempts;
      causes.circling_roads.push_back(road);
      report_retrigger(scene, road, witness, findings);
    }
  }
  if (!analysis.may_miss_witnesses() || analysis.has_seen_every_state()) return;
  for (RoadId road = 0; road < std::ssize(scene.roads); ++road) {
    if (analysis.possible().roads[road] && may_retrigger(scene, road) &&
        !contains(causes.circling_roads, road) && !closes_itself(analysis, road)) {
      analysis.note_doubt(kSelfRetrigger, {Place::Kind::road, road}, analysis.describe_gaps());
    }
  }
}

}  // namespace animbus
