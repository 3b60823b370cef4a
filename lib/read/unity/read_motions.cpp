#include "read/unity/read_motions.h"

#include <algorithm>
#include <cmath>

namespace animbus::unity {
namespace {

/// Keeps the squares of distances within a scene's numbers.
Fixed blend_position_in(const YamlNode& field) {
  constexpr Fixed kFarthest = 100'000 * kOne;
  return std::clamp(nearest_fixed(number_in(field)), -kFarthest, kFarthest);
}

}  // namespace

Motions::Motions(OpenAssets& assets, std::string guid, std::vector<ClipOverrides> overrides,
                 Parameters& parameters, const SizeLimit& budget)
    : assets_(assets),
      guid_(std::move(guid)),
      overrides_(std::move(overrides)),
      parameters_(parameters),
      budget_(budget) {}

MotionPtr Motions::read(const YamlNode& field) { return find(guid_, field, 0); }

MotionPtr Motions::find(const std::string& guid, const YamlNode& field, int depth) {
  budget_.check_depth(depth);
  const auto [reference, span] = overridden({reference_from(guid, field), field.span});
  // A blend tree that holds itself meets this placeholder.
  const auto [entry, is_new] = found_.try_emplace(reference, no_motion());
  if (is_new && reference.id != 0) entry->second = look_up(reference, depth);
  const Motion& motion = *entry->second;
  if (motion.kind == Motion::Kind::clip && motion.guesses == Motion::unread &&
      assets_.opened(reference.guid) == nullptr)
    unfound_.push_back({reference.guid, span});
  return entry->second;
}

MotionReference Motions::overridden(const MotionReference& original) const {
  MotionReference current = original;
  for (const ClipOverrides& overrides : overrides_) {
    auto found = overrides.find(original.to);
    if (found == overrides.end()) found = overrides.find(current.to);
    if (found != overrides.end()) current = found->second;
  }
  return current;
}

MotionPtr Motions::look_up(const Reference& reference, int depth) {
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
  return std::make_shared<const Motion>(Motion{.seconds = 1, .guesses = Motion::unread});
}

MotionPtr Motions::from_clip(const ClipFacts& clip) {
  for (const std::string& curve : clip.curves) parameters_.animate(curve);
  all_read_ = all_read_ && !clip.has_unread_curves;
  // In `play`, what reads as a number is seconds.
  const bool may_be_number = clip.name.find_first_of("0123456789+-. ") == 0;
  const bool has_usual_rate = clip.source == ClipSource::frames_at_usual_rate;
  return std::make_shared<const Motion>(
      Motion{.seconds = clip.seconds > 0 ? clip.seconds : 0,
             .guesses = has_usual_rate ? unsigned{Motion::usual_frame_rate} : 0U,
             .clip = clip_names_.claim(may_be_number ? "clip " + clip.name : clip.name),
             .source = clip.source,
             .loops = clip.loops,
             .is_still = clip.has_one_frame});
}

MotionPtr Motions::from_blend_tree(const std::string& guid, const YamlNode& tree, int depth) {
  constexpr double kOneDimension = 0;
  constexpr double kFreeformCartesian = 3;
  constexpr double kDirect = 4;
  using Kind = Motion::Kind;
  const double type = number_in(tree["m_BlendType"]);
  Motion blend{.kind = type == kOneDimension ? Kind::line
                       : type == kDirect     ? Kind::direct
                                             : Kind::plane,
               .is_normalised = flag_in(tree["m_NormalizedBlendValues"])};
  if (blend.kind != Kind::direct)
    blend.x_parameter = parameters_.use_for_blend(tree["m_BlendParameter"].text());
  if (blend.kind == Kind::plane) {
    blend.y_parameter = parameters_.use_for_blend(tree["m_BlendParameterY"].text());
    if (type != kFreeformCartesian) blend.guesses = Motion::other_weights;
  }
  for (const YamlNode& child : tree["m_Childs"].items())
    blend.children.push_back(read_child(guid, child, blend.kind, depth));
  blend.is_still = std::ranges::all_of(
      blend.children, [](const Motion::Child& it) { return !it.motion || it.motion->is_still; });
  MotionPtr motion = finish_blend(std::move(blend));
  budget_.check_depth(motion->depth);
  return motion;
}

Motion::Child Motions::read_child(const std::string& guid, const YamlNode& fields,
                                  Motion::Kind kind, int depth) {
  const YamlNode& motion = fields["m_Motion"];
  const double scale = std::abs(number_in(fields["m_TimeScale"], 1));
  Motion::Child child{
      .motion = reference_in(motion).id != 0 ? find(guid, motion, depth + 1) : nullptr,
      .time_scale = scale > 0 ? std::clamp(scale, 1e-3, 1e3) : 1};
  if (kind == Motion::Kind::direct) {
    child.parameter = parameters_.use_for_blend(fields["m_DirectBlendParameter"].text());
  } else if (kind == Motion::Kind::line) {
    child.x = blend_position_in(fields["m_Threshold"]);
  } else {
    child.x = blend_position_in(fields["m_Position"]["x"]);
    child.y = blend_position_in(fields["m_Position"]["y"]);
  }
  return child;
}

}  // namespace animbus::unity
