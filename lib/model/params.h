#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/scene.h"

// A param is folded into constants as its scene is read, so no run or analysis knows of it. For
// other values, the scene is read again.

namespace animbus {

/// The values with which the scene itself was read.
ParamValues present_params(const Scene& scene);

/// The values under these settings, of which the last for each param counts. What is computed from
/// other params follows them, and in a setting a param's own name means its declared value. Nothing
/// if they go round in a circle, or one has no value.
std::optional<ParamValues> params_under(const Scene& scene, std::span<const Setting> settings);

/// Those that an expression names, each once.
std::vector<VarId> params_in(const Scene& scene, ExprId expr);

/// Makes each setting of a param show the value that it ends up with.
void show_final_values(std::vector<Setting>& settings, const ParamValues& values);

/// `damage=3, width=8`: those that are not as in `scene`.
std::string changed_params_text(const Scene& scene, const ParamValues& values);

/// Values for all params, in the scene itself and in one of its scenarios.
struct ParamChoice {
  std::string scenario;
  ParamValues values;
};

/// A scene with other values of its params. If it loads, its parts have the same ids as before,
/// except for expressions.
struct Variant {
  std::shared_ptr<const Scene> scene;
  /// What its reader found.
  std::vector<Diagnostic> diagnostics;
  bool loads = false;
};

class SceneRecipe {
 public:
  virtual ~SceneRecipe() = default;
  /// Safe from any thread.
  virtual Variant read(const ParamChoice& choice) const = 0;
};

}  // namespace animbus
