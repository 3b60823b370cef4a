#include <fmt/core.h>

#include "lint/closure.h"
#include "lint/gaps.h"
#include "lint/rules/checks.h"
#include "lint/story.h"
#include "lint/traps.h"
#include "lint/words.h"

namespace animbus {

namespace {

/// `boxes` hold the looks in the trap: from its entry on, and in the end.
std::string why_closed_in_trap(Analysis& analysis, const Trap& trap, const Witness& way_in,
                               const std::array<Box, 2>& boxes, RoadId id) {
  const Scene& scene = analysis.scene;
  const Road& road = scene.roads[id];
  BoxSpace& space = analysis.ranges().space();
  const Cell& target = scene.cells[road.to_cell != kNone ? road.to_cell : road.from_cell];
  const Box& box = boxes[find_closure(scene, analysis.ranges(), boxes[0], id) ? 0 : 1];
  Box fitting = box;
  if (road.to_cell != kNone) space.keep_fitting(fitting, target);
  if (fitting.empty()) {
    return fmt::format("stays closed: {} requires {}", ticked(target.name),
                       required_words(scene, target.required));
  }
  const std::optional<Closure> closure = find_closure(scene, analysis.ranges(), box, id);
  if (!closure) {
    const bool inside = std::ranges::any_of(
        trap.phases, [&](PhaseId phase) { return scene.phases[phase].stage == road.to_cell; });
    if (inside) return "leads only back into the trap";
    if (road.when.empty()) return "is never taken: another road always comes first";
    // The boxes know nothing of what other machines write.
    std::vector<VarId> shared = variables_in(scene, road.when);
    std::erase_if(shared, [&](VarId it) {
      const VariableRole& role = analysis.usage.variables[it];
      return !role.foreign || role.input;
    });
    const std::string values = final_values(scene, way_in, shared);
    return fmt::format("stays closed: from then on {} is false whenever {} looks at it{}",
                       condition_words(scene, road.when), machine_words(scene, road.from_cell),
                       values.empty() ? "" : "; at first " + values);
  }
  const std::string values = describe_values(scene, analysis.ranges(), box, closure->culprit);
  const std::string need = closure->kind == Closure::Kind::weight ? "a `weight`"
                           : closure->kind == Closure::Kind::chance
                               ? "a `chance`"
                               : condition_words(scene, {closure->culprit});
  return fmt::format("stays closed: it needs {}{}", need, values.empty() ? "" : ", but " + values);
}

/// The look at the end of the loop that the state is in; empty for a transition.
Box at_loop_end(Analysis& analysis, const Trap& trap, Vertex state) {
  const PhaseId id = trap.search->stops()[state].phase;
  if (id == kNone) return {};
  Ranges& ranges = analysis.ranges();
  return ranges.stepper().at_looks({Place::Kind::loop, id},
                                   trap.search->explorer().box_at(state, ranges.space(), true),
                                   Moment::loop_end);
}

std::array<Box, 2> looks_in(Analysis& analysis, const Trap& trap) {
  const BoxSpace& space = analysis.ranges().space();
  const Box first = at_loop_end(analysis, trap, trap.entry);
  Box last;
  for (const Vertex state : trap.states) merge(last, at_loop_end(analysis, trap, state));
  if (first.empty() || last.empty()) return {space.anywhere(), space.anywhere()};
  Box all = first;
  merge(all, last);
  if (!trap.runs_on) return {all, last};
  space.widen(first, all, true);
  return {all, all};
}

void report_trap(Analysis& analysis, const Trap& trap, const Witness& witness, Findings& findings) {
  constexpr std::size_t kMostExits = 8;
  const Scene& scene = analysis.scene;
  const Cell& stage = scene.cells[trap.stage];
  const bool one_phase = scene.endless || (trap.phases.size() == 1 && stage.phases.size() > 1);
  const Phase& phase = scene.phases[trap.phases.front()];
  const std::string message =
      stage.kind == CellKind::layer
          ? fmt::format("{} can get stuck in {}: it loops on, and no input opens a road again",
                        cell_words(scene, trap.stage), phase_words(scene, trap.phases.front()))
          : fmt::format("a bus can get stuck in {}{}: it loops on, and no input {}",
                        one_phase ? phase_words(scene, trap.phases.front()) + " of " : "",
                        cell_words(scene, trap.stage),
                        scene.endless ? "opens a road again" : "leads to a depot");
  const std::string help = "add a road that is open in that state, or undo what closes the others";
  Diagnostic& finding = one_phase ? findings.add(kSoftlock, phase, message, help)
                                  : findings.add(kSoftlock, stage, message, help);
  if (scene.endless) finding.severity = Severity::warning;

  const std::vector<RoadId> exits = exits_of(scene, trap);
  Conditions closed;
  for (const RoadId id : exits) {
    append(closed, scene.roads[id].when);
    append(closed, std::array{scene.roads[id].weight, scene.roads[id].chance});
  }
  finding.notes = tell(scene, analysis.usage, witness, way_in_heading(*trap.search), closed);
  const std::array<Box, 2> boxes = looks_in(analysis, trap);
  const std::size_t most_notes = finding.notes.size() + kMostExits;
  for (auto id = exits.begin(); id != exits.end() && finding.notes.size() < most_notes; ++id) {
    finding.notes.push_back(
        {road_words(scene, *id) + " " + why_closed_in_trap(analysis, trap, witness, boxes, *id),
         scene.roads[*id].span});
  }
}

}  // namespace

void check_softlocks(Analysis& analysis, const Causes& causes, Findings& findings) {
  const Scene& scene = analysis.scene;
  if (analysis.traps().empty()) return;

  std::vector<bool> own_fault = cells_without_way_out(analysis);
  own_fault.flip();
  if (!causes.empty()) {
    const Scene rest_mended = mended(analysis, causes);
    const Analysis retry(rest_mended, {.budget = analysis.question().budget,
                                       .kind = Question::Kind::traps,
                                       .focus = analysis.usage.focus});
    std::vector<bool> still_trap(scene.cells.size());
    for (const Trap& trap : retry.traps()) still_trap[trap.stage] = own_fault[trap.stage];
    // Only what is known to go away was a consequence.
    for (const Doubt& doubt : retry.doubts()) {
      for (CellId id = 0; id < std::ssize(scene.cells); ++id) {
        if (doubt.place.id == kNone || cell_of(scene, doubt.place) == id)
          still_trap[id] = own_fault[id];
      }
    }
    own_fault = still_trap;
  }
  for (const Trap& trap : analysis.traps()) {
    // An `allow` in any phase of a trap is about that trap.
    bool allowed = false;
    for (const PhaseId id : trap.phases) {
      allowed |= findings.excuse(kSoftlock, scene.phases[id].scope);
    }
    if (allowed || !own_fault[trap.stage]) continue;
    const Witness witness = trap.search->witness(trap.search->route_to(trap.entry));
    if (witness.holds) {
      report_trap(analysis, trap, witness, findings);
    } else {
      analysis.note_doubt(kSoftlock, {Place::Kind::loop, trap.phases.front()},
                          std::string(kNoReplay));
    }
  }
}

}  // namespace animbus
