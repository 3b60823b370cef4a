#pragma once

#include <array>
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

inline constexpr std::size_t kMostKeys = 24;

template <class... Keys>
constexpr auto key_list(Keys... keys) {
  static_assert(sizeof...(keys) <= kMostKeys);
  return std::array{std::string_view(keys)...};
}

inline constexpr auto kSceneKeys =
    key_list("format", "scene", "include", "library", "actors", "integrity_per_actor", "endless",
             "params", "vars", "actor_vars", "clips", "tickets", "stages", "depots", "layers",
             "frame", "from_any", "always", "promises", "measures", "remote", "scenarios");
inline constexpr auto kVariableKeys = key_list("start", "min", "max", "input", "whole");
inline constexpr auto kClipKeys = key_list("length", "action");
inline constexpr auto kTicketKeys = key_list("roads", "on_enter", "gate_entrance", "on_exit");
inline constexpr auto kStageKeys =
    key_list("phases", "ignitions", "requires", "roads", "from_any", "on_enter", "gate_entrance",
             "on_exit", "on_loop", "on_update");
inline constexpr auto kLayerKeys =
    key_list("phases", "ignitions", "from_any", "on_enter", "on_loop", "on_update");
inline constexpr auto kDepotKeys = key_list("on_enter", "gate_entrance");
inline constexpr auto kPhaseKeys =
    key_list("play", "speed", "length", "weight", "roads", "on_enter", "on_first_frame", "on_exit",
             "on_loop", "on_update");
inline constexpr auto kRoadKeys =
    key_list("to", "name", "when", "chance", "weight", "priority", "transition", "transition_share",
             "do", "immediate", "exit_time", "self", "offset", "fade", "fade_share",
             "interrupted_by", "ordered", "cuts_fades");
inline constexpr auto kEffectKeys = key_list("when", "chance", "do", "else", "each_actor");
inline constexpr auto kActionKeys = key_list("wait", "wait_until", "do", "to", "by", "over", "ease",
                                             "sequence", "group", "repeat", "action", "reverse");
inline constexpr auto kPromiseKeys =
    key_list("never", "eventually", "possible", "after", "until", "within");
inline constexpr auto kScenarioKeys =
    key_list("actors", "ticket", "set", "overrides", "each_loop", "timeline", "random_player",
             "max_loops", "max_time", "anchor", "expect");
inline constexpr auto kAnchorKeys = key_list("x", "y", "angle", "actor");

inline constexpr Shape kSceneShape{"scene", "a scene", kSceneKeys};
inline constexpr Shape kVariableShape{"variable", "a variable", kVariableKeys};
inline constexpr Shape kClipShape{"clip", "a clip", kClipKeys};
inline constexpr Shape kTicketShape{"ticket", "a ticket", kTicketKeys};
inline constexpr Shape kStageShape{"stage", "a stage", kStageKeys};
inline constexpr Shape kLayerShape{"layer", "a layer", kLayerKeys};
inline constexpr Shape kDepotShape{"depot", "a depot", kDepotKeys};
inline constexpr Shape kPhaseShape{"phase", "a phase", kPhaseKeys};
inline constexpr Shape kRoadShape{"road", "a road", kRoadKeys};
inline constexpr Shape kEffectShape{"effect", "an effect", kEffectKeys};
inline constexpr Shape kActionShape{"action", "an action", kActionKeys};
inline constexpr Shape kPromiseShape{"promise", "a promise", kPromiseKeys};
inline constexpr Shape kScenarioShape{"scenario", "a scenario", kScenarioKeys};
inline constexpr Shape kAnchorShape{"anchor", "an anchor", kAnchorKeys};

inline constexpr std::array kAllShapes = {
    &kSceneShape,  &kVariableShape, &kClipShape,     &kTicketShape, &kStageShape,
    &kLayerShape,  &kDepotShape,    &kPhaseShape,    &kRoadShape,   &kEffectShape,
    &kActionShape, &kPromiseShape,  &kScenarioShape, &kAnchorShape};

}  // namespace animbus::reading
