#include <fmt/core.h>

#include <deque>
#include <map>

#include "lint/rules/checks.h"
#include "lint/story.h"
#include "lint/words.h"

namespace animbus {

namespace {

/// Follows one trigger that is set during a phase in which no road names it.
class TriggerChase {
 public:
  TriggerChase(const Analysis& analysis, VarId trigger)
      : analysis_(analysis), scene_(analysis.scene), trigger_(trigger) {
    for (const Road& road : scene_.roads) {
      const std::vector<VarId> named = variables_in(scene_, road.when);
      names_it_.push_back(contains(named, trigger) &&
                          scene_.machine_of(road) == analysis.usage.focus);
    }
  }

  /// Returns whether it has reported the trigger.
  bool run(StateGraph& search, Budget& budget, Findings& findings) {
    if (!contains(names_it_, true)) return false;
    std::deque<Vertex> pending;
    came_by_.clear();
    for (const Vertex vertex : search.nearest_first()) {
      const StateGraph::Stop& stop = search.stops()[vertex];
      if (stop.phase == kNone || stop.instant || !ignores_it(stop.phase, budget)) continue;
      came_by_[vertex] = {kNone, {}};
      pending.push_back(vertex);
    }
    const Hold hold = {.raised = trigger_};
    for (; !pending.empty() && !budget.is_spent(); pending.pop_front()) {
      const Vertex from = pending.front();
      std::optional<std::pair<RoadId, Leg>> firing;
      search.explorer().expand(from, hold, {.most_others = 16}, [&](const Trip& trip) {
        if (!firing && trip.happened.fired != kNone && names_it_[trip.happened.fired])
          firing = {trip.happened.fired, {trip.answers, hold}};
        if (trip.to == kNone || trip.happened.lowered) return;
        if (came_by_.insert({trip.to, {from, {trip.answers, hold}}}).second)
          pending.push_back(trip.to);
      });
      if (firing && report(search, from, firing->first, firing->second, findings)) return true;
    }
    return false;
  }

 private:
  bool ignores_it(PhaseId phase, Budget& budget) const {
    const Program& program = analysis_.program;
    for (const FlowOp& op : program.ops_from(program.phases[phase].at_loop_end)) {
      if (op.code != FlowOp::Code::choose) continue;
      budget.spend(std::ssize(program.candidates_of(op)));
      if (budget.is_spent()) return false;
      for (const Candidate& one : program.candidates_of(op)) {
        if (names_it_[one.road] && !one.is_closed_in(scene_.phases[phase].stage, phase))
          return false;
      }
    }
    return true;
  }

  bool report(StateGraph& search, Vertex at, RoadId road, const Leg& last, Findings& findings) {
    std::vector<Leg> legs = {last};
    for (; came_by_[at].first != kNone; at = came_by_[at].first)
      legs.push_back(came_by_[at].second);
    Route route = search.route_to(at);
    route.legs.insert(route.legs.end(), legs.rbegin(), legs.rend());
    const Witness witness = search.witness(route);
    if (!witness.holds) return false;
    const std::string name = scene_.variables[trigger_].name;
    findings
        .add(kStaleTrigger, scene_.roads[road],
             fmt::format("trigger {} can be set during {}{}, which ignores it, and fire {} later",
                         ticked(name), phase_words(scene_, search.stops()[at].phase),
                         layer_suffix(scene_, scene_.roads[road].from_cell),
                         road_words(scene_, road)),
             replace_all(scene_.origin->to_clear_a_trigger, "NAME", name))
        .notes = tell(scene_, analysis_.usage, witness, "for example");
    return true;
  }

  const Analysis& analysis_;
  const Scene& scene_;
  VarId trigger_;
  std::vector<bool> names_it_;
  /// The state before, or `kNone` where the trigger was set, and the trip from there.
  std::map<Vertex, std::pair<Vertex, Leg>> came_by_;
};

}  // namespace

void check_stale_triggers(Analysis& analysis, Findings& findings) {
  if (!findings.is_on(kStaleTrigger)) return;
  const Scene& scene = analysis.scene;
  Budget& budget = analysis.renew_budget();
  bool is_any_in_doubt = false;
  for (VarId id = 0; id < std::ssize(scene.variables) && !budget.is_spent(); ++id) {
    if (!scene.variables[id].trigger || variable_at(scene, id).is_made_up) continue;
    budget.spend(std::ssize(scene.roads));
    TriggerChase chase(analysis, id);
    is_any_in_doubt |= std::ranges::none_of(analysis.searches(), [&](StateGraph& search) {
      return chase.run(search, budget, findings);
    });
  }
  if (budget.is_spent()) {
    analysis.note_spent_budget(kStaleTrigger);
  } else if (is_any_in_doubt && !analysis.has_seen_every_state()) {
    analysis.note_doubt(kStaleTrigger, {}, analysis.describe_gaps());
  }
}

}  // namespace animbus
