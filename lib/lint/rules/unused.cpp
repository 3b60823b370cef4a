#include <fmt/core.h>

#include "lint/rules/checks.h"
#include "lint/words.h"

namespace animbus {

void check_unused_names(const Scene& scene, Findings& findings) {
  const auto count = static_cast<VarId>(scene.variables.size() + scene.actor_variables.size());
  for (VarId id = kBuiltinCount; id < count; ++id) {
    const Variable& variable = variable_at(scene, id);
    if (variable.used) continue;
    findings.add(kUnusedVar, variable,
                 fmt::format("{} {} is never used",
                             variable.trigger    ? "trigger"
                             : variable.is_param ? "param"
                                                 : "variable",
                             ticked(variable.name)),
                 "name it in a condition or an effect, or delete it");
  }
  for (const Clip& clip : scene.clips) {
    if (clip.used || !clip.declared) continue;
    findings.add(kUnusedClip, clip, fmt::format("clip {} is never played", ticked(clip.name)),
                 "name it in a `play`, a `transition` or an override, or delete it");
  }
}

void check_unused_allows(Findings& findings) {
  for (const auto& [allow, scope] : findings.idle_allows()) {
    const Rule* rule = find_rule(allow.rule);
    std::string message = fmt::format("there is no {} here to allow", ticked(allow.rule));
    std::string help = "delete it, so that it cannot hide a later fault";
    if (rule == nullptr) {
      message = fmt::format("there is no rule named {}", ticked(allow.rule));
      help = guess_at_rule(allow.rule);
    } else if (!rule->can_be_silenced) {
      message = fmt::format("{} cannot be silenced", ticked(allow.rule));
      help = "delete it: a scene with such a fault does not load";
    } else if (!findings.is_on(*rule)) {
      continue;
    }
    // An unknown rule may be a misspelt one.
    findings.add(kUnusedAllow, allow.span, scope, message, help).fix =
        rule != nullptr ? Fix::removal : Fix::none;
  }
}

}  // namespace animbus
