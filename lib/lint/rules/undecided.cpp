#include <fmt/core.h>

#include <map>

#include "lint/gaps.h"
#include "lint/rules/checks.h"
#include "lint/words.h"

namespace animbus {
namespace {

/// What a doubt is about, and where that stands in the file.
struct Subject {
  std::string question;
  Span span;
  ScopeId scope = kSceneScope;
};

std::string_view harm_of(const Rule& rule) {
  static const std::map<std::string_view, std::string_view> kHarms = {
      {kSoftlock.name, "a bus can get stuck"},
      {kMayStrand.name, "a bus can be stranded"},
      {kAlwaysBroken.name, "an `always` can be broken"},
      {kInstantCycle.name, "a bus can circle with no time passing"},
      {kSelfRetrigger.name, "a road can restart its target again and again"},
      {kStaleTrigger.name, "a trigger can go stale"},
      {kNotRemote.name, "another player's copy reads an input that it is not sent"},
      {kUnreachableStage.name, "a bus can get everywhere"}};
  return kHarms.at(rule.name);
}

Subject subject_of(const Scene& scene, const Doubt& doubt) {
  const Place place = doubt.place;
  if (doubt.rule == &kUnreachablePhase) {
    const Phase& phase = scene.phases[place.id];
    return {"a bus ever gets to " + phase_words(scene, place.id), phase.span, phase.scope};
  }
  if (place.id == kNone) return {std::string(harm_of(*doubt.rule)), scene.span};
  if (doubt.rule == &kDeadRoad || doubt.rule == &kSelfRetrigger) {
    const Road& road = scene.roads[place.id];
    const char* what =
        doubt.rule == &kDeadRoad ? " is ever taken" : " can restart its target again and again";
    const std::string layer =
        scene.origin->has_only_phases ? "" : layer_suffix(scene, road.from_cell);
    return {road_words(scene, place.id) + layer + what, road.span, road.scope};
  }
  const CellId id = cell_of(scene, place);
  return {fmt::format("{} in {}", harm_of(*doubt.rule), cell_words(scene, id)),
          scene.cells[id].span, scene.cells[id].scope};
}

}  // namespace

void check_doubts(const Analysis& analysis, Findings& findings) {
  if (!findings.is_on(kUndecided)) return;
  for (const Doubt& doubt : analysis.doubts()) {
    const Subject subject = subject_of(analysis.scene, doubt);
    if (findings.is_silenced(*doubt.rule, subject.scope)) continue;
    findings.add(kUndecided, subject,
                 fmt::format("lint could not tell whether {}{}: {}", subject.question,
                             layer_suffix(analysis.scene), doubt.cause),
                 remedy_for(doubt.cause));
  }
}

}  // namespace animbus
