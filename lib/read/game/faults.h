#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "read/game/game.h"

namespace animbus::unity {

/// The findings in a script, a scene, a prefab or an asset.
struct FileFaults {
  struct Fault {
    Diagnostic diagnostic;
    /// The absolute paths of the controllers that hold what was meant.
    std::vector<std::string> controllers;
  };

  /// What the findings point into.
  std::shared_ptr<const Source> source;
  std::vector<Fault> faults;
  bool is_in_use = true;
};

/// `script-name`, and `missing-clip` for an Animator's controller. Files are named as `path_like`
/// names them, after `model`.
std::vector<FileFaults> faults_outside_controllers(const Game& game, const std::string& model);

}  // namespace animbus::unity
