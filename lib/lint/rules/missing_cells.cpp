#include <fmt/core.h>

#include "lint/rules/checks.h"
#include "lint/words.h"

namespace animbus {

void check_missing_cells(const Scene& scene, Findings& findings) {
  const auto lacks = [&](CellKind kind) { return cells_of_kind(scene, kind).empty(); };
  const auto report = [&](const Rule& rule, std::string_view fault, std::string help) {
    constexpr std::size_t kMostNamed = 8;
    Diagnostic& finding =
        findings.add(rule, scene.span, kSceneScope,
                     fmt::format("scene {} {}", ticked(scene.name), fault), std::move(help));
    if (scene.left_out.empty() || &rule == &kNoTicket) return;
    finding.notes.push_back({"left out of its libraries, as no chain of roads leads there: " +
                             join_some(transformed(scene.left_out, ticked), kMostNamed)});
  };
  if (lacks(CellKind::ticket)) {
    const std::string first =
        scene.cells.size() == scene.layers.size() ? "STAGE" : scene.cells.front().name;
    report(kNoTicket, "has no ticket, so it cannot start",
           fmt::format("add one: `tickets: {{start: {{roads: {}}}}}`; or `library: true`, if it is "
                       "only there to be included",
                       first));
    if (!scene.left_out.empty()) return;
  }
  if (lacks(CellKind::depot) && !scene.endless) {
    report(kNoDepot, "has no depot, so it cannot end",
           "add a depot and a road to it, or `endless: true` if the scene is not meant to end");
  }
  if (lacks(CellKind::stage)) {
    report(kNoStage, "has no stage, so nothing will be animated",
           "add a stage with a phase to play, or `allow: no-stage` if that is the idea");
  }
}

}  // namespace animbus
