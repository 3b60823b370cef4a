#include "lint/rules/lost_exit_time.h"

#include <fmt/core.h>

#include "engine/timing.h"
#include "lint/rules/checks.h"
#include "lint/rules/table.h"
#include "lint/words.h"

namespace animbus {
namespace {

/// In seconds from entering a phase.
struct Miss {
  Fixed due = 0;
  Fixed fade = 0;
};

/// Nothing unless it is the same in every run.
std::optional<Fixed> known_loop(const Program& program, PhaseId id) {
  if (id == kNone) return std::nullopt;
  const Phase& phase = program.scene->phases[id];
  const Length& loop = program.phases[id].play;
  const bool is_known = !phase.play.is_assumed && !phase.is_live() && loop.by_actors.empty();
  return is_known && loop.seconds > 0 ? std::optional(loop.seconds) : std::nullopt;
}

/// Whether the moment that a road of the target waits for comes while the entrance still fades.
std::optional<Miss> miss_of(const Program& program, RoadId entrance, const Road& waiting) {
  const Road& road = program.scene->roads[entrance];
  const Operand& offset = program.roads[entrance].offset;
  const std::optional<Fixed> loop = known_loop(program, road.to_phase);
  if (!loop || !offset.is_constant() || road.interrupted_by >= Interruption::target)
    return std::nullopt;
  const Fixed fade = std::max(
      road.fade, share_of(road.fade_share, known_loop(program, road.from_phase).value_or(0)));
  const Fixed skipped = share_of(std::clamp<Fixed>(offset.constant, 0, kOne), *loop);
  const Fixed due = next_due(waiting, *loop, skipped + 1) - skipped;
  return due < fade ? std::optional(Miss{due, fade}) : std::nullopt;
}

bool skips(const Program& program, RoadId entrance, const Road& waiting) {
  const Operand& offset = program.roads[entrance].offset;
  return offset.is_constant() && waiting.exit_time.value_or(kOne) < std::min(offset.constant, kOne);
}

/// A road with conditions and no exit time only polls, and the next loop's end serves as well.
bool waits_for_a_moment(const Road& road) {
  return !road.immediate && (road.exit_time || (road.when.empty() && road.chance == kNone));
}

}  // namespace

std::vector<RoadId> entrances_that_always_miss(const Analysis& analysis, RoadId road) {
  const Scene& scene = analysis.scene;
  const Road& waiting = scene.roads[road];
  if (waiting.from_phase == kNone || waiting.immediate ||
      contains(scene.cells[waiting.from_cell].ignitions, waiting.from_phase))
    return {};
  std::vector<RoadId> entrances;
  for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
    if (scene.roads[id].to_phase != waiting.from_phase || !analysis.possible().roads[id]) continue;
    if (!miss_of(analysis.program, id, waiting) && !skips(analysis.program, id, waiting)) return {};
    entrances.push_back(id);
  }
  return entrances;
}

void check_lost_exit_times(const Analysis& analysis, const Causes& causes, Findings& findings) {
  const Scene& scene = analysis.scene;
  std::vector<bool> is_reported(scene.roads.size());
  for (RoadId entrance = 0; entrance < std::ssize(scene.roads); ++entrance) {
    const Road& fading = scene.roads[entrance];
    // No fade can be shorter than a frame.
    if (!analysis.possible().roads[entrance] ||
        (fading.fade <= scene.frame && fading.fade_share == 0))
      continue;
    for (const RoadId id : scene.phases[fading.to_phase].roads) {
      const Road& waiting = scene.roads[id];
      if (is_reported[id] || !waits_for_a_moment(waiting)) continue;
      const std::optional<Miss> miss = miss_of(analysis.program, entrance, waiting);
      // A road that is never taken has a finding of its own.
      if (!miss || findings.excuse(kLostExitTime, fading.scope) ||
          (!analysis.possible().roads[id] && !causes.spared.contains(id)))
        continue;
      is_reported[id] = true;
      Diagnostic& finding =
          findings.add(kLostExitTime, waiting,
                       fmt::format("{}{} is due {} s into {}, which is then still fading in, so {}",
                                   road_words(scene, id), layer_suffix(scene, waiting.from_cell),
                                   format_fixed(miss->due), phase_words(scene, fading.to_phase),
                                   waiting.exit_time > kOne ? "it is missed for good"
                                                            : "it has to wait for a later loop"),
                       fmt::format("shorten the fade to {} s, or let this {} be due later",
                                   format_fixed(miss->due), scene.origin->road));
      finding.notes = {
          {fmt::format("{} fades for {} s", road_words(scene, entrance), format_fixed(miss->fade)),
           fading.span}};
      // Unity's default fade does this to every short clip, which then plays a loop longer.
      finding.is_minor = scene.origin->has_only_phases && waiting.exit_time <= kOne;
    }
  }
}

}  // namespace animbus
