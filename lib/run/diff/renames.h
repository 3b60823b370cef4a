#pragma once

#include <optional>
#include <vector>

#include "run/diff/edits.h"

namespace animbus {

struct Renaming {
  /// The old scene with the new names; empty if none has changed.
  std::optional<Scene> scene;
  std::vector<SceneEdit> edits;
};

/// Finds the cells and phases that are the same but for their names. Without that, each road from
/// or to one would seem edited.
Renaming follow_renames(const Scene& before, const Scene& after);

}  // namespace animbus
