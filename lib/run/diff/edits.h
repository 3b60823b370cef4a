#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "run/figures/study.h"

namespace animbus {

/// One thing that is not the same in two versions of a scene.
struct SceneEdit {
  enum class Change : std::uint8_t { changed, added, removed };

  Change change = Change::changed;
  /// As in `OutlinePart`.
  std::string_view kind;
  std::string_view noun;
  std::string key;
  /// As a scene file spells it, or `order` for that of a list. Empty for the whole part.
  std::string field;
  /// Empty on the side that lacks the part.
  std::string before;
  std::string after;
  /// In the new version, but for a part that is gone. Empty if the model does not know.
  Span span;
};

/// Those outside the scenarios. What only follows from the value of a param is not among them.
std::vector<SceneEdit> scene_edits(const Study& before, const Study& after);
/// Those to the scenario of the two studies.
std::vector<SceneEdit> scenario_edits(const Study& before, const Study& after);

/// `before`, read again with the params that `after` has, where it can be.
Study with_params_of(const Study& after, const Study& before);

/// Each scenario that only one of the scenes has.
std::vector<SceneEdit> unpaired_scenarios(const Scene& before, const Scene& after);

}  // namespace animbus
