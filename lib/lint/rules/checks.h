#pragma once

#include "lint/analysis.h"
#include "lint/causes.h"
#include "lint/findings.h"
#include "lint/rules/table.h"

namespace animbus {

// What the text and the graph show.

void check_missing_cells(const Scene& scene, Findings& findings);
void check_missing_ignitions(const Scene& scene, const SceneGraph& graph, Findings& findings);
void check_clip_counts(const Scene& scene, const Usage& usage, Findings& findings);
void check_immediate_chances(const Scene& scene, Findings& findings);
void check_unused_names(const Scene& scene, Findings& findings);
/// Comes last.
void check_unused_allows(Findings& findings);

// What follows from where a bus may get.

/// The places that are unreachable for a reason of their own: not behind a road that is never
/// taken, nor behind another such place.
std::vector<Vertex> unreachable_roots(const Scene& scene, const SceneGraph& graph,
                                      const Reach& possible);
void check_unreachable(const Analysis& analysis, const std::vector<Vertex>& roots,
                       Findings& findings);
void check_lost_exit_times(const Analysis& analysis, const Causes& causes, Findings& findings);
/// For each cell: the scene should end, and no chain of roads leads from there to a depot, nor to
/// a cell whose effects force an end.
std::vector<bool> cells_without_way_out(Analysis& analysis);
void check_ways_out(Analysis& analysis, Findings& findings);
/// Reports `dead-road`, or `cast-mismatch` in its place, for `causes.roads`.
void check_dead_roads(Analysis& analysis, const Causes& causes, Findings& findings);
/// Reports the road if it is dead because no cast fits its target. `box` holds the looks at it.
bool check_cast_for_road(Analysis& analysis, RoadId road, const Box& box, Findings& findings);
void check_declared_casts(const Scene& scene, Findings& findings);

// What a witness shows. The first two add to `causes`.

void check_instant_cycles(Analysis& analysis, Causes& causes, Findings& findings);
void check_self_retriggers(Analysis& analysis, Causes& causes, Findings& findings);
void check_softlocks(Analysis& analysis, const Causes& causes, Findings& findings);
void check_always(Analysis& analysis, Findings& findings);
/// Whether the scene's own joins or leaves can strand a bus in a stage.
bool strands_itself(Analysis& analysis);
/// `causes.roads` are those to be reported.
void check_strands(Analysis& analysis, const Causes& causes, Findings& findings);
void check_stale_triggers(Analysis& analysis, Findings& findings);
void check_remote_reads(Analysis& analysis, Findings& findings);

/// Analyses the scene anew for each promise. Returns what is left in doubt, as `Doubt::cause`.
std::vector<std::string> check_promises(const Scene& scene, std::uint64_t budget,
                                        Findings& findings);
/// Comes after all rules that may have doubts.
void check_doubts(const Analysis& analysis, Findings& findings);

}  // namespace animbus
