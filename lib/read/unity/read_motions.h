#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "read/unity/controller.h"
#include "read/unity/names.h"
#include "read/unity/open_assets.h"
#include "read/unity/parameters.h"

namespace animbus::unity {

/// A reference, and where it is written.
struct MotionReference {
  Reference to;
  Span span;
};

/// What an override controller plays in place of each clip.
using ClipOverrides = std::map<Reference, MotionReference>;

/// Finds motions, and marks the parameters that they read or write as used.
class Motions {
 public:
  /// `guid` is the controller's. The override nearest to it comes first.
  Motions(OpenAssets& assets, std::string guid, std::vector<ClipOverrides> overrides,
          Parameters& parameters, const SizeLimit& budget);

  /// `field` stands in the controller.
  MotionPtr read(const YamlNode& field);
  /// False if a motion could not be read, so that it may use any Float.
  bool all_read() const { return all_read_; }
  /// Those met since the last call.
  std::vector<UnfoundMotion> take_unfound() { return std::exchange(unfound_, {}); }

 private:
  MotionPtr find(const std::string& guid, const YamlNode& field, int depth);
  MotionReference overridden(const MotionReference& original) const;
  MotionPtr look_up(const Reference& reference, int depth);
  MotionPtr from_clip(const ClipFacts& clip);
  MotionPtr from_blend_tree(const std::string& guid, const YamlNode& tree, int depth);
  Motion::Child read_child(const std::string& guid, const YamlNode& fields, Motion::Kind kind,
                           int depth);

  OpenAssets& assets_;
  std::string guid_;
  std::vector<ClipOverrides> overrides_;
  Parameters& parameters_;
  const SizeLimit& budget_;
  UniqueNames clip_names_;
  std::map<Reference, MotionPtr> found_;
  std::vector<UnfoundMotion> unfound_;
  bool all_read_ = true;
};

}  // namespace animbus::unity
