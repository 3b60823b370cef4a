#include "lint/judgement.h"

#include <algorithm>

#include "analysis/slices.h"
#include "lint/rules/checks.h"
#include "lint/words.h"
#include "model/builder.h"
#include "model/params.h"

namespace animbus {
namespace {

void check_declarations(const Scene& scene, const SceneGraph& graph, const Usage& usage,
                        Findings& findings) {
  if (scene.origin->has_only_phases) return;
  check_missing_cells(scene, findings);
  check_missing_ignitions(scene, graph, findings);
  check_clip_counts(scene, usage, findings);
  check_immediate_chances(scene, findings);
  check_unused_names(scene, findings);
}

bool has_runs_to_judge(const Scene& scene) {
  if (!scene.origin->is_scripted) return !cells_of_kind(scene, CellKind::ticket).empty();
  // Phases without any road between them are played by scripts.
  return std::ranges::any_of(scene.roads, [&](const Road& road) {
    return road.to_phase != kNone && !is_junction(scene, road.from_phase);
  });
}

void check_runs(Analysis& analysis, const PlacesNeverReached& elsewhere,
                const GraphParts& under_other_params, Judgement& judgement) {
  Findings& findings = judgement.findings;
  const Scene& scene = analysis.scene;
  const SceneGraph& graph = analysis.graph;
  Causes causes = {.roads = dead_roads(analysis),
                   .places = unreachable_roots(scene, graph, analysis.possible())};
  spare(analysis, under_other_params, causes);
  if (scene.recipe) {
    judgement.possible.add_possible(analysis);
    judgement.blamed.add(analysis, causes);
  }
  check_instant_cycles(analysis, causes, findings);
  check_self_retriggers(analysis, causes, findings);

  check_unreachable(analysis, causes.places, findings);
  std::erase_if(causes.places, [&](Vertex place) {
    return graph.cell_at(place) != kNone && scene.cells[place].kind == CellKind::depot;
  });
  check_ways_out(analysis, findings);
  drop_roads_behind_traps(analysis, causes);
  check_softlocks(analysis, causes, findings);
  causes.strands = strands_itself(analysis);
  keep_root_causes(analysis, causes);
  std::erase_if(causes.roads, [&](RoadId id) { return elsewhere.explain(scene, id); });
  analysis.drop_doubts_if([&](const Doubt& it) {
    return it.rule == &kDeadRoad && elsewhere.explain(scene, it.place.id);
  });
  check_strands(analysis, causes, findings);
  check_dead_roads(analysis, causes, findings);
  check_lost_exit_times(analysis, causes, findings);
  check_always(analysis, findings);
  check_stale_triggers(analysis, findings);
  check_remote_reads(analysis, findings);
  check_doubts(analysis, findings);

  // One witness settles a question, so a second may have been missed.
  if (!analysis.may_miss_witnesses()) return;
  for (const Rule* rule :
       {&kSoftlock, &kMayStrand, &kAlwaysBroken, &kInstantCycle, &kSelfRetrigger}) {
    findings.excuse_everywhere(*rule);
  }
}

/// Judges each machine beside only those that bear on it.
void check_machines(const Scene& scene, std::uint64_t budget, const GraphParts& under_other_params,
                    Judgement& judgement) {
  Findings& findings = judgement.findings;
  PlacesNeverReached never_reached;
  const auto check = [&](const Scene& part, MachineId focus) {
    Analysis analysis(
        part, {.budget = budget, .every_state = findings.is_on(kStaleTrigger), .focus = focus});
    if (&part == &scene) check_declarations(scene, analysis.graph, analysis.usage, findings);
    check_runs(analysis, never_reached, under_other_params, judgement);
    if (&part != &scene) never_reached.add(analysis);
    for (const Doubt& doubt : analysis.doubts()) judgement.doubts.push_back(doubt.cause);
  };
  if (scene.layers.empty()) return check(scene, kBus);
  const Usage usage(scene);
  check_declarations(scene, SceneGraph(scene), usage, findings);
  const Influences influences(scene, usage);
  for (MachineId id = 0; id < scene.machine_count(); ++id) {
    const Slice slice(scene, influences.around(id));
    check(slice.scene, slice.machines[id]);
  }
}

/// It includes a controller, and only watches or drives it. That is judged as a controller.
bool adds_no_graph(const Scene& scene) {
  const auto is_included = [&](const auto& part) {
    return scene.includes_as(Inclusion::Kind::controller, part.span);
  };
  return !scene.cells.empty() && scene.endless && scene.always.empty() && scene.remote.empty() &&
         std::ranges::all_of(scene.cells, is_included) &&
         std::ranges::all_of(scene.phases, is_included) &&
         std::ranges::all_of(scene.roads, is_included);
}

/// Without the scenarios that have other params, if there are any. What they write stays an input.
std::optional<Scene> with_own_scenarios(const Scene& whole) {
  const ParamValues params = present_params(whole);
  const auto is_other = [&](const Scenario& scenario) { return scenario.params != params; };
  if (std::ranges::none_of(whole.scenarios, is_other)) return std::nullopt;
  Scene scene = whole;
  const Usage usage(whole);
  const auto own = static_cast<VarId>(scene.variables.size());
  for (VarId id = kBuiltinCount; id < std::ssize(usage.variables); ++id) {
    Variable& variable = id < own ? scene.variables[id] : scene.actor_variables[id - own];
    variable.input |= usage.variables[id].input && !variable.trigger && !variable.is_param;
  }
  std::erase_if(scene.scenarios, is_other);
  if (scene.scenarios.empty())
    scene.scenarios = {SceneBuilder(scene).plain_scenario("default", scene.span)};
  return scene;
}

}  // namespace

Judgement judge(const Scene& whole, std::span<const Diagnostic> read, const LintOptions& options,
                const GraphParts& under_other_params) {
  Judgement judgement{Findings(whole, read, options)};
  Findings& findings = judgement.findings;
  if (!whole.origin->has_only_phases) check_declared_casts(whole, findings);
  const std::optional<Scene> narrowed = with_own_scenarios(whole);
  const Scene& scene = narrowed ? *narrowed : whole;
  const bool has_runs = has_runs_to_judge(scene);
  if (has_runs && !adds_no_graph(scene)) {
    // Promises only watch, so the other rules need not follow them.
    std::optional<Scene> unwatched;
    if (!scene.promises.empty()) unwatched.emplace(scene).promises.clear();
    check_machines(unwatched ? *unwatched : scene, options.budget, under_other_params, judgement);
    judgement.has_unshown_doubts = !judgement.doubts.empty() && !findings.is_on(kUndecided);
  } else {
    check_declarations(scene, SceneGraph(scene), Usage(scene), findings);
  }
  if (has_runs) append(judgement.doubts, check_promises(scene, options.budget, findings));
  // With no run to judge, or a controller that is judged apart, there is no telling which `allow`
  // will be needed.
  if (!has_runs ||
      std::ranges::count(scene.includes, Inclusion::Kind::controller, &Inclusion::kind) > 0) {
    for (const Rule* rule : all_rules()) findings.excuse_everywhere(*rule);
  }
  if (!findings.is_on(kUndecided)) findings.excuse_everywhere(kUndecided);
  return judgement;
}

}  // namespace animbus
