#include "read/unity/model_clips.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>

#include "base/failure.h"
#include "base/fixed.h"
#include "base/text.h"
#include "read/unity/fbx.h"
#include "read/yaml/decode.h"
#include "read/yaml/tree.h"

namespace animbus::unity {
namespace {

struct ModelClip {
  ClipFacts facts;
  std::string take;
  /// 0 unless the file gives it.
  std::int64_t id = 0;
};

std::int64_t model_id_in(const YamlNode& field) {
  std::int64_t id = 0;
  std::from_chars(field.text().data(), field.text().data() + field.text().size(), id);
  return id;
}

/// Since 2019, the id of a clip that no table lists.
std::int64_t hashed_clip_id(std::string_view name, int repeat) {
  const std::string key = fmt::format("Type:AnimationClip->{}{}", name, repeat);
  return static_cast<std::int64_t>(XXH64(key.data(), key.size(), 0));
}

/// The ids that the importer lists for clips, with their names.
std::map<std::int64_t, std::string_view> listed_clip_names(const YamlNode& importer) {
  constexpr std::int64_t kIdsOfAClass = 100'000;
  constexpr std::int64_t kClipClass = 74;
  std::map<std::int64_t, std::string_view> names;
  for (const YamlNode& pair : importer["internalIDToNameTable"].items())
    names[model_id_in(pair["first"]["74"])] = pair["second"].text();
  for (const YamlEntry& entry : importer["fileIDToRecycleName"].entries()) {
    const std::int64_t id = model_id_in(entry.key);
    if (id / kIdsOfAClass == kClipClass) names[id] = entry.value.text();
  }
  names.erase(0);
  return names;
}

std::vector<ModelClip> cut_clips(const YamlNode& list, std::optional<double> rate) {
  std::vector<ModelClip> clips;
  for (const YamlNode& fields : list.items()) {
    const std::optional<double> first = parse_double(fields["firstFrame"].text());
    const std::optional<double> last = parse_double(fields["lastFrame"].text());
    if (!first || !last) continue;
    clips.push_back({{.name = std::string(fields["name"].text()),
                      .seconds = (*last - *first) / rate.value_or(kUsualFrameRate),
                      .source = rate ? ClipSource::frames : ClipSource::frames_at_usual_rate,
                      .loops = fields["loopTime"].text() == "1",
                      .has_one_frame = *last - *first <= 1},
                     std::string(fields["takeName"].text()),
                     model_id_in(fields["internalID"])});
    for (const YamlNode& curve : fields["curves"].items())
      clips.back().facts.curves.emplace_back(curve["name"].text());
  }
  return clips;
}

/// In `Hero@Run.fbx`, Unity calls the clip `Run`, whatever its take is called.
std::vector<ModelClip> whole_takes(std::vector<FbxTimes::Take> takes, const std::string& path) {
  std::erase_if(takes, [](const FbxTimes::Take& take) { return !(take.seconds > 0); });
  const std::string stem = std::filesystem::path(path).stem();
  const std::size_t at = stem.find('@');
  const bool is_renamed = takes.size() == 1 && at != std::string::npos;
  return transformed(takes, [&](const FbxTimes::Take& take) {
    return ModelClip{{.name = is_renamed ? stem.substr(at + 1) : take.name,
                      .seconds = take.seconds,
                      .source = ClipSource::take},
                     take.name};
  });
}

/// The surer ways to know an id come first.
std::map<std::int64_t, ClipFacts> by_clip_id(const std::vector<ModelClip>& clips,
                                             const YamlNode& importer) {
  std::map<std::string_view, const ModelClip*> by_name;
  for (const ModelClip& clip : clips) by_name.emplace(clip.facts.name, &clip);
  for (const ModelClip& clip : clips) by_name.emplace(clip.take, &clip);
  std::map<std::int64_t, ClipFacts> found;
  for (const auto& [id, name] : listed_clip_names(importer)) {
    if (const auto named = by_name.find(name); named != by_name.end())
      found.emplace(id, named->second->facts);
  }
  for (const ModelClip& clip : clips) found.emplace(clip.id, clip.facts);
  for (const ModelClip& clip : clips) found.emplace(hashed_clip_id(clip.facts.name, 0), clip.facts);
  std::map<std::string_view, int> repeats;
  for (const ModelClip& clip : clips)
    found.emplace(hashed_clip_id(clip.take, repeats[clip.take]++), clip.facts);
  found.erase(0);
  return found;
}

std::map<std::int64_t, ClipFacts> clips_of_importer(const YamlNode& importer,
                                                    const std::string& path) {
  const YamlNode& settings = importer["animations"];
  const YamlNode& cuts = settings["clipAnimations"];
  const bool is_cut = !cuts.items().empty();
  std::error_code error;
  const FbxTimes times =
      std::filesystem::is_regular_file(path, error) ? read_fbx(path, !is_cut) : FbxTimes();
  std::vector<ModelClip> clips =
      is_cut ? cut_clips(cuts, times.rate) : whole_takes(times.takes, path);
  for (ModelClip& clip : clips)
    clip.facts.has_unread_curves = settings["importAnimatedCustomProperties"].text() == "1";
  return by_clip_id(clips, importer);
}

}  // namespace

bool is_model_name(std::string_view path) {
  static constexpr std::array<std::string_view, 6> kEndings = {".fbx", ".blend", ".dae",
                                                               ".ma",  ".mb",    ".max"};
  const std::string lower = ascii_lower(path);
  return std::ranges::any_of(kEndings, [&](std::string_view it) { return lower.ends_with(it); });
}

std::map<std::int64_t, ClipFacts> read_model_clips(const std::string& path, std::string_view meta) {
  // What follows the clips is mostly a long list of bones.
  meta = meta.substr(0, meta.find("\n  meshes:", meta.find("\n  animations:")));
  try {
    const Decoded decoded = decode(path + ".meta", meta);
    if (decoded.error) return {};
    const YamlFile file = parse_yaml(*decoded.source);
    if (file.documents.empty()) return {};
    return clips_of_importer(file.documents.front().root["ModelImporter"], path);
  } catch (const Failure&) {
    // Whoever needed a clip says what was assumed instead.
    return {};
  }
}

}  // namespace animbus::unity
