#include "run/figures/study.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "model/params.h"
#include "run/player/random_player.h"

namespace animbus {
namespace {

/// Those of params, each once.
std::string settings_text(const Scene& scene, std::span<const Setting> settings) {
  std::map<VarId, std::string> last;
  for (const Setting& setting : settings) {
    if (scene.variables[setting.variable].is_param)
      last[setting.variable] = setting_text(scene, setting);
  }
  return join(transformed(last, [](const auto& entry) { return entry.second; }), ", ");
}

[[noreturn]] void refuse_variant(const Study& study, std::span<const Setting> settings,
                                 const Variant& variant) {
  const Diagnostic& error =
      *std::ranges::find(variant.diagnostics, Severity::error, &Diagnostic::severity);
  throw UnfitParams(fmt::format("{} does not load with {}: {}: {}; {}", study.label(),
                                settings_text(*study.scene, settings), error.span.place(),
                                error.message, error.help));
}

}  // namespace

std::string Study::label() const {
  std::string text = fmt::format("{}: {}, scenario {}", scene->file, scene->name, scenario->name);
  for (const Setting& setting : swept) text += ", " + setting_text(*scene, setting);
  return text;
}

Program Study::compile() const {
  std::shared_ptr<const Scene> played;
  if (scenario->random_player)
    played = std::make_shared<const Scene>(with_random_player(*scene, *scenario));
  Program program = played ? animbus::compile(*played, played->scenarios.front(), played->measures)
                           : animbus::compile(*scene, *scenario, scene->measures);
  program.own_scene = std::move(played);
  program.limits.max_work = max_work;
  return program;
}

Study Study::with(std::span<const Setting> more) const {
  if (more.empty() && !scene->recipe) return *this;
  Study study = *this;
  Scenario changed = *scenario;
  append(study.added, more);
  append(changed.set, more);
  for (const Setting& setting : more)
    study.arguments += " --set " + shell_quoted(setting_text(*scene, setting));
  const std::optional<ParamValues> values = params_under(*scene, changed.set);
  if (!values) {
    throw UnfitParams(
        fmt::format("{}: the params have no values with {}; see that none is computed from itself, "
                    "divides by zero or passes 10^12",
                    label(), settings_text(*scene, changed.set)));
  }
  if (*values != changed.params || *values != present_params(*scene)) {
    const Variant variant = scene->recipe->read({changed.name, *values});
    if (!variant.loads) refuse_variant(*this, changed.set, variant);
    study.scene = variant.scene;
    changed = *std::ranges::find(variant.scene->scenarios, changed.name, &Scenario::name);
    append(changed.set, study.added);
  }
  show_final_values(changed.set, *values);
  study.scenario = std::make_shared<const Scenario>(std::move(changed));
  return study;
}

Fixed full_integrity(const Scene& scene, const Scenario& scenario) {
  const Int128 full = Int128{scene.integrity_per_actor} * std::ssize(scenario.cast);
  return static_cast<Fixed>(std::min<Int128>(full, kMaxFixed));
}

VarId settable_variable(const Scene& scene, const std::string& name, std::string_view flag) {
  std::vector<std::string_view> names;
  for (VarId id = 0; id < std::ssize(scene.variables); ++id) {
    if (!can_be_set(scene, id)) continue;
    if (names.emplace_back(scene.variables[id].name) == name) return id;
  }
  throw Failure(fmt::format("{} {}: the scene {} in {} has no such param or variable to set; {}",
                            flag, name, scene.name, scene.file,
                            guess_or(name, names, "declare it under `params` or `vars`")));
}

std::vector<VarId> reported_variables(const Scene& scene) {
  std::vector<VarId> variables;
  for (VarId variable = 0; variable < std::ssize(scene.variables); ++variable) {
    if (is_reported(scene, variable)) variables.push_back(variable);
  }
  return variables;
}

std::vector<VarId> shown_variables(const Scene& scene) {
  std::vector<VarId> variables = reported_variables(scene);
  std::erase_if(variables, [&](VarId id) { return scene.variables[id].is_made_up; });
  return variables;
}

}  // namespace animbus
