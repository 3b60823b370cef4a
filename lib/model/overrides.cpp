#include "model/overrides.h"

#include <fmt/core.h>

#include <set>

#include "base/text.h"

namespace animbus {

std::vector<Diagnostic> idle_overrides(const Scene& scene, const Scenario& scenario) {
  std::vector<Diagnostic> warnings;
  if (scenario.overrides.empty()) return warnings;
  std::set<std::string_view> played;
  const auto add = [&](const Playback& playback) {
    for (const Playback::Entry& entry : playback.entries) {
      if (entry.clip != kNone) played.insert(scene.clips[entry.clip].name);
    }
  };
  for (const Phase& phase : scene.phases) add(phase.play);
  for (const Road& road : scene.roads) add(road.transition);
  for (const Override& one : scenario.overrides) {
    const std::string& name = scene.clips[one.from].name;
    if (played.contains(name) || scene.includes_as(Inclusion::Kind::library, one.span)) continue;
    warnings.push_back(
        {.rule = "unused-override",
         .severity = Severity::warning,
         .span = one.span,
         .message = fmt::format("the scene plays no clip {}, so this override changes nothing",
                                ticked(name)),
         .help = guess_or(name, played, "name a clip of a `play` or a `transition`, or delete it"),
         .scope = scenario.scope});
  }
  return warnings;
}

}  // namespace animbus
