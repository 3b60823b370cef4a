#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace animbus::unity {

/// What a run and lint need of an animation clip.
struct ClipFacts {
  std::string name;
  double seconds = 0;
  /// The animator parameters that its curves write.
  std::vector<std::string> curves;
};

/// Reads the text of a clip object. Curves make up megabytes of it, so it is searched, not parsed.
std::optional<ClipFacts> read_clip(std::string_view text);

}  // namespace animbus::unity
