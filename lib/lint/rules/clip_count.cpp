#include <fmt/core.h>

#include "base/text.h"
#include "lint/rules/checks.h"
#include "lint/words.h"

namespace animbus {

namespace {

void check_clip_list(const Scene& scene, const Playback& list, std::string_view key, CellId stage,
                     ScopeId scope, Findings& findings) {
  const std::size_t actors = scene.cells[stage].required.size();
  const std::size_t entries = list.entries.size();
  if (!list.per_actor || actors == 0 || entries == actors) return;
  findings.add(kClipCount, list.span, scope,
               fmt::format("`{}` lists {}, but {} requires {}", key, counted(entries, "clip"),
                           cell_words(scene, stage), counted(actors, "actor")),
               "list one for each actor, in order, or give one for all, without brackets");
}

/// The cell whose `requires` the cast fits while it takes the road, if any.
CellId stage_of_transition(const Scene& scene, const Usage& usage, const Road& road) {
  if (road.to_phase != kNone) return road.from_cell;
  if (!scene.cells[road.to_cell].required.empty()) return road.to_cell;
  // The road may be the way out for a cast that has just changed.
  return usage.cast_changes() ? kNone : road.from_cell;
}

}  // namespace

void check_clip_counts(const Scene& scene, const Usage& usage, Findings& findings) {
  for (const Phase& phase : scene.phases) {
    check_clip_list(scene, phase.play, "play", phase.stage, phase.scope, findings);
  }
  for (const Road& road : scene.roads) {
    const CellId stage = stage_of_transition(scene, usage, road);
    if (stage == kNone) continue;
    check_clip_list(scene, road.transition, "transition", stage, road.scope, findings);
  }
}

}  // namespace animbus
