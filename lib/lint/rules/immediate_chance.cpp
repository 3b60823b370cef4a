#include <fmt/core.h>

#include "lint/rules/checks.h"
#include "lint/words.h"

namespace animbus {

void check_immediate_chances(const Scene& scene, Findings& findings) {
  for (RoadId id = 0; id < static_cast<RoadId>(scene.roads.size()); ++id) {
    const Road& road = scene.roads[id];
    if (!road.immediate || road.chance == kNone) continue;
    const Expr& chance = scene.exprs[road.chance];
    if (chance.op == Op::constant && (chance.value <= 0 || chance.value >= kOne)) continue;
    findings.add(kImmediateChance, road,
                 fmt::format("{} is immediate and has a `chance`, so its odds depend on how often "
                             "the bus looks",
                             road_words(scene, id)),
                 "drop `immediate` to roll once a loop, or roll in an effect that fires a trigger");
  }
}

}  // namespace animbus
