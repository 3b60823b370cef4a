#include "read/unity/motions.h"

#include <algorithm>
#include <cmath>

namespace animbus::unity {
namespace {

/// Unity plays a motion of no length, such as a single key, for a second.
Fixed playing_time(double seconds) {
  constexpr Fixed kShortest = kOne / 1000;
  constexpr Fixed kLongest = kOne * kOne;
  return seconds > 0 ? std::clamp(nearest_fixed(seconds), kShortest, kLongest) : kOne;
}

}  // namespace

Motions::Motions(OpenAssets& assets, std::string guid, std::vector<ClipOverrides> overrides,
                 Parameters& parameters, const SizeLimit& budget)
    : assets_(assets),
      guid_(std::move(guid)),
      overrides_(std::move(overrides)),
      parameters_(parameters),
      budget_(budget) {}

const Motion& Motions::read(const YamlNode& field) { return find(reference_from(guid_, field), 0); }

const Motion& Motions::find(const Reference& original, int depth) {
  budget_.check_depth(depth);
  const Reference reference = overridden(original);
  // A blend tree that holds itself meets this placeholder.
  const auto [entry, is_new] = found_.try_emplace(reference);
  if (is_new && reference.id != 0) entry->second = look_up(reference, depth);
  return entry->second;
}

Reference Motions::overridden(const Reference& original) const {
  Reference current = original;
  for (const ClipOverrides& overrides : overrides_) {
    auto found = overrides.find(original);
    if (found == overrides.end()) found = overrides.find(current);
    if (found != overrides.end()) current = found->second;
  }
  return current;
}

Motion Motions::look_up(const Reference& reference, int depth) {
  const Asset* asset = assets_.opened(reference.guid);
  if (asset == nullptr) {
    const Project::Contents& contents = assets_.project().contents_of(reference.guid);
    const auto clip = contents.clips.find(reference.id);
    if (clip != contents.clips.end()) return from_clip(clip->second);
    if (contents.has_blend_trees) asset = assets_.open(reference.guid);
  }
  if (const Object* object = asset != nullptr ? asset->find(reference.id) : nullptr) {
    if (object->type == ClassId::blend_tree) {
      return from_blend_tree(reference.guid, object->fields, depth);
    }
    if (const std::optional<ClipFacts> clip = read_clip(object->text)) return from_clip(*clip);
  }
  all_read_ = false;
  return {.length = Motion::Length::unread};
}

Motion Motions::from_clip(const ClipFacts& clip) {
  for (const std::string& curve : clip.curves) parameters_.use(curve);
  // In `play`, what reads as a number is seconds.
  const bool may_be_number = clip.name.find_first_of("0123456789+-. ") == 0;
  return {.seconds = playing_time(clip.seconds),
          .clip = clip_names_.claim(may_be_number ? "clip " + clip.name : clip.name)};
}

Motion Motions::from_blend_tree(const std::string& guid, const YamlNode& tree, int depth) {
  constexpr double kOneDimension = 0;
  constexpr double kDirect = 4;
  const double type = number_in(tree["m_BlendType"]);
  if (type != kDirect) parameters_.use(tree["m_BlendParameter"].text());
  if (type != kDirect && type != kOneDimension) parameters_.use(tree["m_BlendParameterY"].text());

  Motion blend;
  std::vector<double> lengths;
  double sum = 0;
  for (const YamlNode& child : tree["m_Childs"].items()) {
    if (type == kDirect) parameters_.use(child["m_DirectBlendParameter"].text());
    const Reference reference = reference_from(guid, child["m_Motion"]);
    if (reference.id == 0) continue;
    const Motion& motion = find(reference, depth + 1);
    const double scale = std::abs(number_in(child["m_TimeScale"], 1));
    lengths.push_back(to_double(motion.seconds) / (scale > 0 ? scale : 1));
    sum += lengths.back();
    if (blend.length == Motion::Length::unread) continue;
    if (type == kDirect || lengths.back() != lengths.front())
      blend.length = Motion::Length::blended;
    if (motion.length != Motion::Length::known) blend.length = motion.length;
  }
  if (!lengths.empty()) blend.seconds = playing_time(sum / static_cast<double>(lengths.size()));
  return blend;
}

}  // namespace animbus::unity
