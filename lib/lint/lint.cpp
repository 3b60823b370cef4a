#include "lint/lint.h"

#include <algorithm>

#include "analysis/slices.h"
#include "lint/rules/checks.h"
#include "lint/words.h"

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
  check_declared_casts(scene, findings);
}

bool has_runs_to_judge(const Scene& scene) {
  if (!scene.origin->is_scripted) return !cells_of_kind(scene, CellKind::ticket).empty();
  // Phases without any road between them are played by scripts.
  return std::ranges::any_of(scene.roads, [&](const Road& road) {
    return road.to_phase != kNone && !is_junction(scene, road.from_phase);
  });
}

void check_runs(Analysis& analysis, const PlacesNeverReached& elsewhere, Findings& findings) {
  const Scene& scene = analysis.scene;
  const SceneGraph& graph = analysis.graph;
  Causes causes = {.roads = dead_roads(analysis)};
  check_instant_cycles(analysis, causes, findings);
  check_self_retriggers(analysis, causes, findings);

  causes.places = unreachable_roots(scene, graph, analysis.possible());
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
  check_lost_exit_times(analysis, findings);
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

/// Judges each machine beside only those that bear on it. Returns the causes of any doubts.
std::vector<std::string> check_machines(const Scene& scene, std::uint64_t budget,
                                        Findings& findings) {
  std::vector<std::string> causes;
  PlacesNeverReached never_reached;
  const auto judge = [&](const Scene& part, MachineId focus) {
    Analysis analysis(
        part, {.budget = budget, .every_state = findings.is_on(kStaleTrigger), .focus = focus});
    if (&part == &scene) check_declarations(scene, analysis.graph, analysis.usage, findings);
    check_runs(analysis, never_reached, findings);
    if (&part != &scene) never_reached.add(analysis);
    for (const Doubt& doubt : analysis.doubts()) causes.push_back(doubt.cause);
  };
  if (scene.layers.empty()) {
    judge(scene, kBus);
    return causes;
  }
  const Usage usage(scene);
  check_declarations(scene, SceneGraph(scene), usage, findings);
  const Influences influences(scene, usage);
  for (MachineId id = 0; id < scene.machine_count(); ++id) {
    const Slice slice(scene, influences.around(id));
    judge(slice.scene, slice.machines[id]);
  }
  return causes;
}

}  // namespace

LintResult lint(const Document& document, const LintOptions& options) {
  Findings findings(document, options);
  if (!document.loads) return {.findings = findings.take()};

  const Scene& scene = document.scene;
  LintResult result;
  if (has_runs_to_judge(scene)) {
    // Promises only watch, so the other rules need not follow them.
    std::optional<Scene> unwatched;
    if (!scene.promises.empty()) unwatched.emplace(scene).promises.clear();
    std::vector<std::string> causes =
        check_machines(unwatched ? *unwatched : scene, options.budget, findings);
    result.has_unshown_doubts = !causes.empty() && !findings.is_on(kUndecided);
    append(causes, check_promises(scene, options.budget, findings));
    result.partly_analysed = !causes.empty();
    if (result.partly_analysed) result.partial_reason = causes.front();
  } else {
    check_declarations(scene, SceneGraph(scene), Usage(scene), findings);
    // With no run to judge, there is no telling which `allow` will be needed.
    for (const Rule* rule : all_rules()) findings.excuse_everywhere(*rule);
  }
  if (!findings.is_on(kUndecided)) findings.excuse_everywhere(kUndecided);
  if (!result.partly_analysed) check_unused_allows(findings);
  result.findings = findings.take();
  if (cells_of_kind(scene, CellKind::ticket).empty() &&
      std::ranges::count(result.findings, kNoTicket.name, &Diagnostic::rule) == 0) {
    result.partly_analysed = true;
    result.partial_reason = "it has no ticket, so no run was looked at";
  }
  return result;
}

}  // namespace animbus
