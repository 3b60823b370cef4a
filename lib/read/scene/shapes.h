#pragma once

#include <span>
#include <string_view>

// The keys of each mapping of the format. A test holds schemas/scene.schema.json to these.

namespace animbus::reading {

struct Shape {
  /// What the schema calls it.
  std::string_view name;
  /// What messages call it.
  std::string_view noun;
  /// Besides `description` and `allow`, which all have.
  std::span<const std::string_view> keys;
};

inline constexpr std::size_t kMostKeys = 16;

extern const Shape kSceneShape;
extern const Shape kVariableShape;
extern const Shape kClipShape;
extern const Shape kTicketShape;
extern const Shape kStageShape;
extern const Shape kDepotShape;
extern const Shape kPhaseShape;
extern const Shape kRoadShape;
extern const Shape kEffectShape;
extern const Shape kActionShape;
extern const Shape kScenarioShape;
extern const Shape kAnchorShape;

std::span<const Shape* const> all_shapes();

}  // namespace animbus::reading
