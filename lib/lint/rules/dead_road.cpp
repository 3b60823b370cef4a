#include <fmt/core.h>

#include <set>

#include "lint/rules/checks.h"
#include "lint/rules/dead_road_reasons.h"
#include "lint/words.h"

namespace animbus {

namespace {

/// What its author drew as one road may have become several, and the reader makes up others.
class DrawnRoads {
 public:
  explicit DrawnRoads(const Analysis& analysis) : scene_(analysis.scene) {
    if (!scene_.origin->has_only_phases) return;
    for (RoadId id = 0; id < std::ssize(scene_.roads); ++id) {
      if (analysis.possible().roads[id]) settled_.insert(scene_.roads[id].span.begin);
    }
  }

  bool is_to_report(const Road& road) {
    if (!scene_.origin->has_only_phases) return true;
    // A transition with an error, which the reader has reported, waits for a made-up trigger.
    for (const VarId id : variables_in(scene_, road.when)) {
      if (variable_at(scene_, id).is_made_up && scene_.variables[id].trigger) return false;
    }
    return road.to_phase != kNone && !is_junction(scene_, road.from_phase) &&
           settled_.insert(road.span.begin).second;
  }

 private:
  const Scene& scene_;
  std::set<std::uint32_t> settled_;
};

/// The roads that always come before a transition of a controller.
class Winners {
 public:
  Winners(const Scene& scene, const Road& road, const std::vector<RoadId>& all) {
    for (const RoadId id : all) {
      const bool is_alike = scene.roads[id].to_phase == road.to_phase;
      const bool gets_there = is_alike || goes_straight_on(scene, scene.roads[id].to_phase, road);
      const bool is_overruling = scene.roads[id].from_any && !road.from_any;
      all_alike_ &= is_alike;
      one_overrules_ |= is_overruling;
      one_gets_there_ |= gets_there;
      one_goes_astray_ |= !gets_there && !is_overruling;
    }
  }

  /// Whenever it would be taken, Any State leads to its target all the same.
  bool make_it_a_twin() const { return all_alike_ && one_overrules_; }
  /// Another does its job, unless Any State overrules both.
  bool make_it_spare() const { return one_gets_there_ && !one_goes_astray_; }

 private:
  /// Whether the layer leaves `stop` at once for where the road leads, if that is open.
  static bool goes_straight_on(const Scene& scene, PhaseId stop, const Road& road) {
    const auto words_of = [&](ExprId part) { return condition_words(scene, Conditions{part}); };
    const std::vector<std::string> given = transformed(road.when, words_of);
    return stop != kNone && std::ranges::any_of(scene.phases[stop].roads, [&](RoadId id) {
             const Road& next = scene.roads[id];
             return next.immediate && next.to_phase == road.to_phase &&
                    std::ranges::all_of(next.when,
                                        [&](ExprId it) { return contains(given, words_of(it)); });
           });
  }

  bool all_alike_ = true;
  bool one_overrules_ = false;
  bool one_gets_there_ = false;
  bool one_goes_astray_ = false;
};

}  // namespace

void check_dead_roads(Analysis& analysis, const Causes& causes, Findings& findings) {
  const Scene& scene = analysis.scene;
  DrawnRoads unity(analysis);
  std::vector<bool> is_cause(scene.roads.size());
  for (const RoadId id : causes.roads) {
    is_cause[id] = true;
    const Road& road = scene.roads[id];
    if (!unity.is_to_report(road)) continue;
    const Box box = analysis.at_looks(id);
    if (check_cast_for_road(analysis, id, box, findings)) continue;
    DeadRoadReason reason = why_dead(analysis, id, box);
    if (!scene.origin->has_only_phases) reason.winners.clear();
    const Winners winners(scene, road, reason.winners);
    if (winners.make_it_a_twin()) continue;
    for (const Caveat& caveat : scene.caveats) {
      if (caveat.subject.begin == road.span.begin &&
          (caveat.is_about_conditions || !analysis.closed_anywhere()[id]))
        reason.notes.push_back(caveat.note);
    }
    Diagnostic& finding =
        findings.add(kDeadRoad, road,
                     fmt::format("{}{} is never taken: {}", road_words(scene, id),
                                 layer_suffix(scene, road.from_cell), reason.clause),
                     reason.help);
    finding.notes = std::move(reason.notes);
    finding.is_minor = winners.make_it_spare();
  }
  for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
    const bool is_in_focus = scene.machine_of(scene.roads[id]) == analysis.usage.focus;
    if (analysis.possible().roads[id] || is_cause[id] || !is_in_focus) continue;
    findings.excuse(kDeadRoad, scene.roads[id].scope);
    findings.excuse(kCastMismatch, scene.roads[id].scope);
  }
}

}  // namespace animbus
