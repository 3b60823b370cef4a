#pragma once

#include <map>
#include <string>
#include <vector>

#include "read/unity/controller.h"
#include "read/unity/names.h"
#include "read/unity/open_assets.h"
#include "read/unity/parameters.h"

namespace animbus::unity {

/// What an override controller plays in place of each clip.
using ClipOverrides = std::map<Reference, Reference>;

/// What a state plays: a clip, a blend tree or nothing.
struct Motion {
  enum class Length : std::uint8_t {
    known,
    /// A clip is in a model, or was not found.
    unread,
    /// A blend tree's clips differ, so it changes with the parameters.
    blended,
  };

  /// Above 0.
  Fixed seconds = kOne;
  Length length = Length::known;
  /// Of a clip that was read; unique in the controller.
  std::string clip;
};

/// Finds motions, and marks the parameters that they read or write as used.
class Motions {
 public:
  /// `guid` is the controller's. The override nearest to it comes first.
  Motions(OpenAssets& assets, std::string guid, std::vector<ClipOverrides> overrides,
          Parameters& parameters, const SizeLimit& budget);

  /// `field` stands in the controller.
  const Motion& read(const YamlNode& field);
  /// False if a motion could not be read, so that it may use any Float.
  bool all_read() const { return all_read_; }

 private:
  const Motion& find(const Reference& original, int depth);
  Reference overridden(const Reference& original) const;
  Motion look_up(const Reference& reference, int depth);
  Motion from_clip(const ClipFacts& clip);
  Motion from_blend_tree(const std::string& guid, const YamlNode& tree, int depth);

  OpenAssets& assets_;
  std::string guid_;
  std::vector<ClipOverrides> overrides_;
  Parameters& parameters_;
  const SizeLimit& budget_;
  UniqueNames clip_names_;
  std::map<Reference, Motion> found_;
  bool all_read_ = true;
};

}  // namespace animbus::unity
