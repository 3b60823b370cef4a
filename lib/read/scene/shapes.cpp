#include "read/scene/shapes.h"

#include <array>

namespace animbus::reading {
namespace {

template <class... Keys>
constexpr auto key_list(Keys... keys) {
  static_assert(sizeof...(keys) <= kMostKeys);
  return std::array{std::string_view(keys)...};
}

constexpr auto kSceneKeys =
    key_list("format", "scene", "actors", "integrity_per_actor", "endless", "vars", "actor_vars",
             "clips", "tickets", "stages", "depots", "from_any", "always", "remote", "scenarios");
constexpr auto kVariableKeys = key_list("start", "min", "max", "input", "whole");
constexpr auto kClipKeys = key_list("length", "action");
constexpr auto kTicketKeys = key_list("roads", "on_enter", "gate_entrance", "on_exit");
constexpr auto kStageKeys =
    key_list("phases", "ignitions", "requires", "roads", "from_any", "on_enter", "gate_entrance",
             "on_exit", "on_loop", "on_update");
constexpr auto kDepotKeys = key_list("on_enter", "gate_entrance");
constexpr auto kPhaseKeys =
    key_list("play", "speed", "weight", "roads", "on_enter", "on_exit", "on_loop", "on_update");
constexpr auto kRoadKeys =
    key_list("to", "name", "when", "chance", "weight", "priority", "transition", "transition_share",
             "do", "immediate", "exit_time", "self");
constexpr auto kEffectKeys = key_list("when", "chance", "do", "else", "each_actor");
constexpr auto kActionKeys = key_list("wait", "do", "to", "by", "over", "ease", "sequence", "group",
                                      "repeat", "action", "reverse");
constexpr auto kScenarioKeys = key_list("actors", "ticket", "set", "overrides", "each_loop",
                                        "timeline", "max_loops", "max_time", "anchor", "expect");
constexpr auto kAnchorKeys = key_list("x", "y", "angle", "actor");

}  // namespace

constexpr Shape kSceneShape{"scene", "a scene", kSceneKeys};
constexpr Shape kVariableShape{"variable", "a variable", kVariableKeys};
constexpr Shape kClipShape{"clip", "a clip", kClipKeys};
constexpr Shape kTicketShape{"ticket", "a ticket", kTicketKeys};
constexpr Shape kStageShape{"stage", "a stage", kStageKeys};
constexpr Shape kDepotShape{"depot", "a depot", kDepotKeys};
constexpr Shape kPhaseShape{"phase", "a phase", kPhaseKeys};
constexpr Shape kRoadShape{"road", "a road", kRoadKeys};
constexpr Shape kEffectShape{"effect", "an effect", kEffectKeys};
constexpr Shape kActionShape{"action", "an action", kActionKeys};
constexpr Shape kScenarioShape{"scenario", "a scenario", kScenarioKeys};
constexpr Shape kAnchorShape{"anchor", "an anchor", kAnchorKeys};

std::span<const Shape* const> all_shapes() {
  static constexpr std::array kAll = {
      &kSceneShape, &kVariableShape, &kClipShape,   &kTicketShape, &kStageShape,    &kDepotShape,
      &kPhaseShape, &kRoadShape,     &kEffectShape, &kActionShape, &kScenarioShape, &kAnchorShape};
  return kAll;
}

}  // namespace animbus::reading
