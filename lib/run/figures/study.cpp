#include "run/figures/study.h"

#include <fmt/core.h>

#include "model/print.h"

namespace animbus {

std::string Study::label() const {
  std::string text = fmt::format("{}: {}, scenario {}", scene->file, scene->name, scenario->name);
  for (const Setting& setting : swept) text += ", " + setting_text(*scene, setting);
  return text;
}

Program Study::compile() const {
  Program program = animbus::compile(*scene, *scenario);
  program.limits.max_work = max_work;
  return program;
}

std::string setting_text(const Scene& scene, const Setting& setting) {
  const Variable& variable = scene.variables[setting.variable];
  return identifier_text(variable.name) + "=" + value_text(scene, variable.type, setting.value);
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
