#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/program.h"
#include "model/scene.h"

namespace animbus {

/// What one result is about: a scene under a scenario, at one point of a sweep.
struct Study {
  std::shared_ptr<const Scene> scene;
  /// Its `set` ends with the swept values.
  std::shared_ptr<const Scenario> scenario;
  std::vector<Setting> swept;
  /// The path and flags that select it again, quoted for a shell.
  std::string arguments;
  /// Each `--expect`, likewise, with a space before it.
  std::string check_arguments;
  std::int64_t max_work = Limits::kDefaultWork;

  /// `FILE: SCENE, scenario NAME`, for messages.
  std::string label() const;
  Program compile() const;
};

/// `speed=0.5`.
std::string setting_text(const Scene& scene, const Setting& setting);

/// Each that `is_reported`.
std::vector<VarId> reported_variables(const Scene& scene);
/// Those that people are shown.
std::vector<VarId> shown_variables(const Scene& scene);

}  // namespace animbus
