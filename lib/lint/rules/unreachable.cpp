#include <fmt/core.h>

#include <algorithm>

#include "lint/rules/checks.h"
#include "lint/words.h"

namespace animbus {

namespace {

/// Only a machine that starts at all has any of its places reached.
bool can_be_blamed(const Scene& scene, const SceneGraph& graph, const Reach& possible,
                   Vertex vertex) {
  const PhaseId phase = graph.phase_at(vertex);
  const CellId cell = phase != kNone ? scene.phases[phase].stage : graph.cell_at(vertex);
  if (cell == kNone || is_junction(scene, phase)) return false;
  return possible.cells[scene.cells[cell].machine == kBus ? 0 : cell];
}

const Rule& unreachable_rule(const Cell& cell) {
  return cell.kind == CellKind::depot ? kUnreachableDepot : kUnreachableStage;
}

/// How the graph leads to a place that no bus gets to.
struct WayIn {
  bool ignition = false;
  /// A road that a bus takes, or failing that, any road from elsewhere.
  RoadId road = kNone;
};

std::vector<WayIn> ways_in(const Scene& scene, const SceneGraph& graph, const Reach& possible) {
  std::vector<WayIn> ways(graph.digraph().size());
  for (RoadId id = 0; id < static_cast<RoadId>(scene.roads.size()); ++id) {
    const Arc& arc = graph.arc_of(id);
    if (arc.from != arc.to && (possible.roads[id] || ways[arc.to].road == kNone)) {
      ways[arc.to].road = id;
    }
  }
  for (const Cell& cell : scene.cells) {
    for (const PhaseId phase : cell.ignitions) ways[graph.phase_vertex(phase)].ignition = true;
  }
  return ways;
}

void report_unreachable(const Scene& scene, const SceneGraph& graph, const Reach& possible,
                        Vertex vertex, const WayIn& way, Findings& findings) {
  const PhaseId phase = graph.phase_at(vertex);
  const std::string place = phase != kNone ? phase_words(scene, phase) : cell_words(scene, vertex);
  std::string why = way.road == kNone ? "no road leads to it"
                                      : "the only roads to it come from places that it leads to";
  std::string help = phase != kNone ? "add a road to it, list it in `ignitions`, or delete it"
                                    : "add a road to it, or delete it";
  if (way.road != kNone && possible.roads[way.road]) {
    why = "the run always ends on " + road_words(scene, way.road);
    help = "look at that road's `do` and at the `on_exit` before it";
  } else if (way.ignition) {
    const bool weighted = scene.phases[phase].weight != kNone;
    why = weighted ? "it is an ignition, but its `weight` is always 0"
                   : "the run always ends as its stage is entered";
    help = weighted ? "give it a weight, add a road to it, or delete it"
                    : "look at the stage's `on_enter`";
  }
  std::string message = fmt::format("no bus ever gets to {}: {}", place, why);
  if (phase != kNone && scene.cells[scene.phases[phase].stage].kind == CellKind::layer)
    message = fmt::format("{} never gets to {}: {}", cell_words(scene, scene.phases[phase].stage),
                          place, why);
  if (const Origin& origin = *scene.origin; origin.is_scripted) {
    message = fmt::format("no chain of {}s leads to {}{}", origin.road, place, layer_suffix(scene));
    help =
        fmt::format("draw a {} to it or delete it, unless a script plays it by name", origin.road);
  }
  if (phase != kNone) {
    Diagnostic& finding = findings.add(kUnreachablePhase, scene.phases[phase], message, help);
    for (const Caveat& caveat : scene.caveats) {
      if (caveat.subject.begin == finding.span.begin) finding.notes.push_back(caveat.note);
    }
  } else {
    findings.add(unreachable_rule(scene.cells[vertex]), scene.cells[vertex], message, help);
  }
}

}  // namespace

std::vector<Vertex> unreachable_roots(const Scene& scene, const SceneGraph& graph,
                                      const Reach& possible) {
  const std::vector<bool> reached = reached_vertices(graph, possible);
  const std::vector<Arc>& arcs = graph.digraph().arcs();
  std::vector<Arc> beyond;
  std::vector<Vertex> behind_dead_roads;
  for (std::size_t i = 0; i < arcs.size(); ++i) {
    if (reached[arcs[i].to]) continue;
    if (!reached[arcs[i].from]) {
      beyond.push_back(arcs[i]);
    } else if (i < possible.roads.size() && !possible.roads[i]) {
      behind_dead_roads.push_back(arcs[i].to);
    }
  }
  const Components parts = Digraph(reached.size(), beyond).components();
  std::vector<bool> explained(parts.size());
  for (const Vertex vertex : behind_dead_roads) explained[parts.of[vertex]] = true;
  std::vector<Vertex> first(parts.size(), kNone);
  for (auto vertex = static_cast<Vertex>(reached.size()); vertex-- > 0;) {
    if (!reached[vertex] && can_be_blamed(scene, graph, possible, vertex))
      first[parts.of[vertex]] = vertex;
  }

  // Upstream components come first, and explain all that they lead to.
  std::sort(beyond.begin(), beyond.end(),
            [&](const Arc& a, const Arc& b) { return parts.of[a.from] > parts.of[b.from]; });
  for (const Arc& arc : beyond) {
    const std::int32_t from = parts.of[arc.from];
    const std::int32_t to = parts.of[arc.to];
    if (from != to && (explained[from] || first[from] != kNone)) explained[to] = true;
  }
  std::vector<Vertex> roots;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (first[part] != kNone && !explained[part]) roots.push_back(first[part]);
  }
  std::sort(roots.begin(), roots.end());
  return roots;
}

void check_unreachable(const Analysis& analysis, const std::vector<Vertex>& roots,
                       Findings& findings) {
  const Scene& scene = analysis.scene;
  const SceneGraph& graph = analysis.graph;
  const Reach& possible = analysis.possible();
  const MachineId focus = analysis.usage.focus;
  for (std::size_t id = 0; id < scene.cells.size(); ++id) {
    const Cell& cell = scene.cells[id];
    if (!possible.cells[id] && cell.machine == focus)
      findings.excuse(unreachable_rule(cell), cell.scope);
  }
  for (std::size_t id = 0; id < scene.phases.size(); ++id) {
    if (!possible.phases[id] && scene.machine_of(scene.phases[id]) == focus)
      findings.excuse(kUnreachablePhase, scene.phases[id].scope);
  }
  if (roots.empty()) return;
  const std::vector<WayIn> ways = ways_in(scene, graph, possible);
  for (const Vertex vertex : roots)
    report_unreachable(scene, graph, possible, vertex, ways[vertex], findings);
}

}  // namespace animbus
