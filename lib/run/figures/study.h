#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/failure.h"
#include "engine/program.h"
#include "model/print.h"
#include "model/scene.h"

namespace animbus {

/// What one result is about: a scene under a scenario, at one point of a sweep.
struct Study {
  std::shared_ptr<const Scene> scene;
  /// Its `set` ends with the swept values.
  std::shared_ptr<const Scenario> scenario;
  std::vector<Setting> swept;
  /// All that `with` was given.
  std::vector<Setting> added;
  /// The path and flags that select it again, quoted for a shell.
  std::string arguments;
  /// Each `--expect`, likewise, with a space before it.
  std::string check_arguments;
  std::int64_t max_work = Limits::kDefaultWork;
  /// What the reader of its scene had to assume or leave out. It may be null.
  std::shared_ptr<const std::vector<std::string>> remarks;

  /// `FILE: SCENE, scenario NAME`, for messages.
  std::string label() const;
  /// With further settings, as by `--set`. If the params are then not those with which the scene
  /// was read, it is read again. Throws `UnfitParams`.
  Study with(std::span<const Setting> more) const;
  Program compile() const;
};

/// The scene does not load with some values of its params.
class UnfitParams : public Failure {
 public:
  using Failure::Failure;
};

/// That with which the scenario's cast starts.
Fixed full_integrity(const Scene& scene, const Scenario& scenario);

/// The param or variable of this name. Throws `Failure`, whose message begins with `flag`.
VarId settable_variable(const Scene& scene, const std::string& name, std::string_view flag);

/// Each that `is_reported`.
std::vector<VarId> reported_variables(const Scene& scene);
/// Those that people are shown.
std::vector<VarId> shown_variables(const Scene& scene);

}  // namespace animbus
