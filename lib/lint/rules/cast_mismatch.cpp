#include <fmt/core.h>

#include <set>

#include "base/text.h"
#include "lint/rules/checks.h"
#include "lint/words.h"

namespace animbus {

namespace {

std::string describe_casts(const Scene& scene, const BoxSpace& space, const Box& box) {
  std::vector<std::string> shapes;
  for (const std::vector<ActorSlot>& shape : space.shapes_of(box)) {
    shapes.push_back(required_words(scene, shape));
  }
  if (!shapes.empty()) return "the cast here is always " + listed(shapes, "or");
  return "no cast that gets here fits that";
}

void report_declared_cast(const Scene& scene, const Scenario& scenario, CellId ticket,
                          Findings& findings) {
  const Cell& start = scene.cells[ticket];
  const bool written = scenario.own_cast || scene.own_cast;
  const Span span = scenario.own_cast ? scenario.cast_span : written ? scene.cast_span : start.span;
  Diagnostic& finding =
      findings.add(kCastMismatch, span,
                   scenario.own_cast ? scenario.scope
                   : written         ? kSceneScope
                                     : start.scope,
                   fmt::format("the {}cast {} fits no road from {}, so the bus is stranded at once",
                               written ? "" : "default ", cast_words(scene, scenario.cast),
                               cell_words(scene, ticket)),
                   cells_of_kind(scene, CellKind::ticket).size() > 1
                       ? "change `actors` or a stage's `requires`, or give each scenario a "
                         "`ticket` that suits it"
                       : "change `actors` or a stage's `requires`");
  std::set<CellId> targets;
  for (const RoadId id : start.roads) targets.insert(scene.roads[id].to_cell);
  for (const CellId id : targets) {
    finding.notes.push_back({fmt::format("{} requires {}", cell_words(scene, id),
                                         required_words(scene, scene.cells[id].required)),
                             scene.cells[id].span});
  }
}

}  // namespace

bool check_cast_for_road(Analysis& analysis, RoadId road, const Box& box, Findings& findings) {
  const Scene& scene = analysis.scene;
  const Road& it = scene.roads[road];
  if (it.to_cell == kNone || scene.cells[it.to_cell].required.empty() || box.empty()) return false;
  const Cell& target = scene.cells[it.to_cell];
  Box fitting = box;
  BoxSpace& space = analysis.ranges_for(road).space();
  space.keep_fitting(fitting, target);
  const auto verdicts = analysis.seen().verdicts[road] & ~Sightings::bit(Verdict::already_there);
  const bool seen_unfit =
      analysis.proved_by_search(road) && verdicts == Sightings::bit(Verdict::cast_does_not_fit);
  if (!fitting.empty() && !seen_unfit) return false;
  findings
      .add(kCastMismatch, it,
           fmt::format("{} is never taken: {} requires {}, and {}", road_words(scene, road),
                       ticked(target.name), required_words(scene, target.required),
                       describe_casts(scene, space, box)),
           "change `requires`, or let actors `join` or `leave` first")
      .notes.push_back({cell_words(scene, it.to_cell) + " is here", target.span});
  return true;
}

void check_declared_casts(const Scene& scene, Findings& findings) {
  // One finding for each cast as written, however many scenarios and tickets share it.
  bool scenes_cast_reported = false;
  for (const Scenario& scenario : scene.scenarios) {
    for (const CellId ticket : tickets_of(scene, scenario)) {
      if (can_leave(scene, scenario.cast, ticket)) continue;
      const bool allowed = findings.excuse(kCastMismatch, scene.cells[ticket].scope) ||
                           findings.excuse(kCastMismatch, scenario.scope);
      if (allowed) continue;
      if (scenario.own_cast || !scenes_cast_reported) {
        report_declared_cast(scene, scenario, ticket, findings);
      }
      scenes_cast_reported |= !scenario.own_cast;
      break;
    }
  }
  // Where every scenario brings a cast of its own, the scene's need only suit one ticket.
  const std::vector<CellId> tickets = cells_of_kind(scene, CellKind::ticket);
  const auto suits = [&](CellId ticket) { return can_leave(scene, scene.cast, ticket); };
  if (scene.own_cast && !scenes_cast_reported && !tickets.empty() &&
      std::ranges::none_of(tickets, suits) &&
      !findings.excuse(kCastMismatch, scene.cells[tickets.front()].scope)) {
    report_declared_cast(scene, {.cast = scene.cast}, tickets.front(), findings);
  }
}

}  // namespace animbus
