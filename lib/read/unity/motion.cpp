#include "read/unity/motion.h"

#include <algorithm>
#include <bit>

#include "read/unity/controller.h"

namespace animbus::unity {
namespace {

/// Trees can share their children, so a small file could ask for an expression of any size.
constexpr std::size_t kMostBlendTerms = 10'000;
/// A scene file must be able to hold it.
constexpr int kMostBlendNesting = 80;

bool has_one_length(const Motion& blend) {
  const auto is_constant = [](const Motion::Child& it) { return !it.motion || !it.motion->varies; };
  if (!std::ranges::all_of(blend.children, is_constant)) return false;
  if (blend.children.empty() || blend.kind == Motion::Kind::mix) return true;
  const double length = blend.kind == Motion::Kind::direct ? 0 : blend.children.front().seconds();
  return std::ranges::all_of(blend.children, [&](const Motion::Child& child) {
    return nearest_fixed(child.seconds()) == nearest_fixed(length);
  });
}

double mean_length(const Motion& blend) {
  if (blend.kind == Motion::Kind::mix) {
    const double own = to_double(blend.children[0].motion->playing_time());
    const double synced = to_double(blend.children[1].motion->playing_time());
    return own + (synced - own) * to_double(blend.children[1].x);
  }
  double sum = 0;
  for (const Motion::Child& child : blend.children) sum += child.seconds();
  return blend.children.empty() ? 0 : sum / static_cast<double>(blend.children.size());
}

void measure_expression(Motion& blend) {
  const std::size_t count = blend.children.size();
  // Each child of a 2D tree is weighed against every other.
  blend.terms = blend.kind == Motion::Kind::plane ? 2 * count * count : count;
  for (const Motion::Child& child : blend.children) {
    if (!child.motion || !child.motion->varies) continue;
    blend.terms += (blend.kind == Motion::Kind::mix ? 2 : 1) * child.motion->terms;
    blend.nesting = std::max(blend.nesting, child.motion->nesting);
  }
  blend.nesting += 3 + static_cast<int>(std::bit_width(count));
}

}  // namespace

Fixed Motion::playing_time() const {
  constexpr Fixed kLongest = kOne * kOne;
  // Unity plays a motion of no length, such as a single key, for a second.
  return seconds > 0 ? std::clamp(nearest_fixed(seconds), kShortestMotion, kLongest) : kOne;
}

MotionPtr no_motion() {
  static const MotionPtr kNothing = std::make_shared<const Motion>();
  return kNothing;
}

MotionPtr finish_blend(Motion blend) {
  if (blend.kind == Motion::Kind::line)
    std::ranges::stable_sort(blend.children, {}, &Motion::Child::x);
  blend.varies = !has_one_length(blend);
  if (!blend.varies) blend.guesses &= ~unsigned{Motion::other_weights};
  for (const Motion::Child& child : blend.children) {
    if (!child.motion) continue;
    blend.guesses |= child.motion->guesses;
    blend.depth = std::max(blend.depth, child.motion->depth + 1);
    blend.loops = blend.loops && child.motion->loops;
    blend.source = std::max(blend.source, child.motion->source);
  }
  blend.seconds = mean_length(blend);
  if (blend.varies) measure_expression(blend);
  if (blend.terms > kMostBlendTerms || blend.nesting > kMostBlendNesting) {
    blend.varies = false;
    blend.guesses |= Motion::too_large;
  }
  return std::make_shared<const Motion>(std::move(blend));
}

MotionPtr mix_of(MotionPtr own, MotionPtr synced, Fixed weight) {
  const bool differ =
      own->varies || synced->varies || own->playing_time() != synced->playing_time();
  return finish_blend(
      {.kind = Motion::Kind::mix,
       .guesses = differ ? unsigned{Motion::synced_weight} : 0U,
       .children = {{.motion = std::move(own)}, {.motion = std::move(synced), .x = weight}}});
}

void add_parameters_of(const Motion& motion, std::vector<std::size_t>& parameters) {
  if (!motion.varies) return;
  const auto add = [&](std::optional<std::size_t> parameter) {
    if (parameter) parameters.push_back(*parameter);
  };
  add(motion.x_parameter);
  add(motion.y_parameter);
  for (const Motion::Child& child : motion.children) {
    add(child.parameter);
    if (child.motion) add_parameters_of(*child.motion, parameters);
  }
}

}  // namespace animbus::unity
