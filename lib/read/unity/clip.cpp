#include "read/unity/clip.h"

#include "base/fixed.h"
#include "base/text.h"
#include "read/unity/asset.h"

namespace animbus::unity {
namespace {

/// The rest of the line after the first `key`.
std::string_view written_after(std::string_view text, std::string_view key) {
  const std::size_t at = text.find(key);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + key.size());
  return trim(text.substr(0, text.find_first_of("\r\n")));
}

std::vector<std::string> parameter_curves(std::string_view text) {
  // A curve ends with its `attribute`, `path` and `classID`; class 95 is the Animator.
  std::vector<std::string> names;
  for (std::size_t at = 0; (at = text.find(" classID: 95")) != std::string_view::npos;) {
    const std::size_t attribute = text.rfind(" attribute:", at);
    if (attribute != std::string_view::npos) {
      names.push_back(scalar_value(written_after(text.substr(attribute), ":")));
    }
    text.remove_prefix(at + 1);
  }
  return names;
}

}  // namespace

std::optional<ClipFacts> read_clip(std::string_view text) {
  const std::size_t at = text.find("m_AnimationClipSettings:");
  if (at == std::string_view::npos) return std::nullopt;
  const auto start = parse_double(written_after(text.substr(at), " m_StartTime:"));
  const auto stop = parse_double(written_after(text.substr(at), " m_StopTime:"));
  if (!stop) return std::nullopt;
  // A clip of one sprite lasts a frame, as does one with two keys that only switches something.
  const double rate = parse_double(written_after(text, " m_SampleRate:")).value_or(60);
  return ClipFacts{.name = scalar_value(written_after(text, " m_Name:")),
                   .seconds = *stop - start.value_or(0),
                   .loops = written_after(text.substr(at), " m_LoopTime:") == "1",
                   .has_one_frame = (*stop - start.value_or(0)) * rate < 1.5,
                   .curves = parameter_curves(text)};
}

}  // namespace animbus::unity
