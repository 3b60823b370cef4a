#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace animbus::unity {

/// Assumed for a model whose own cannot be read.
inline constexpr double kUsualFrameRate = 30;

/// Where a clip's length comes from. All but the first are in a model.
enum class ClipSource : std::uint8_t { asset, take, frames, frames_at_usual_rate };

/// What a run and lint need of an animation clip.
struct ClipFacts {
  std::string name;
  double seconds = 0;
  ClipSource source = ClipSource::asset;
  bool loops = false;
  bool has_one_frame = false;
  /// The animator parameters that its curves write.
  std::vector<std::string> curves;
  /// It may write others too.
  bool has_unread_curves = false;
};

/// Reads the text of a clip object. Curves make up megabytes of it, so it is searched, not parsed.
std::optional<ClipFacts> read_clip(std::string_view text);

}  // namespace animbus::unity
