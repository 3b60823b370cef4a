#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "read/unity/checks/checks.h"
#include "read/unity/names.h"

namespace animbus::unity {
namespace {

bool has_direct_tree(const Motion& motion) {
  // Only the top is looked at, since trees can share children many times over.
  return motion.kind == Motion::Kind::direct ||
         std::ranges::any_of(motion.children, [](const Motion::Child& child) {
           return child.motion && child.motion->kind == Motion::Kind::direct;
         });
}

/// These need Write Defaults on, whatever the rest has.
bool must_write_defaults(const Layer& layer, const State& state) {
  return layer.is_additive || has_direct_tree(*state.motion) ||
         (layer.states.size() == 1 && state.motion->kind != Motion::Kind::clip) ||
         (layer.states.size() == 1 && state.motion->guesses != 0);
}

}  // namespace

void check_write_defaults(Controller& controller, const Game* game) {
  // Off, then on.
  std::array<std::vector<std::string>, 2> names;
  std::array<Span, 2> first;
  for (const Layer& layer : controller.layers) {
    for (const State& state : layer.states) {
      if (state.writes_defaults && must_write_defaults(layer, state)) continue;
      const std::size_t side = state.writes_defaults ? 1 : 0;
      if (names.at(side).empty()) first.at(side) = state.write_defaults_span;
      names.at(side).push_back(controller.layers.size() > 1 ? layer.name + "/" + state.name
                                                            : state.name);
    }
  }
  if (names[0].empty() || names[1].empty()) return;
  const std::size_t few = names[1].size() < names[0].size() ? 1 : 0;
  constexpr std::array kWords = {"off", "on"};
  Diagnostic finding =
      warning("mixed-write-defaults", first.at(few),
              fmt::format("Write Defaults is {} for {}, and {} for {}", kWords.at(few),
                          some_of(names.at(few)), kWords.at(1 - few),
                          counted(names.at(1 - few).size(), "other state")),
              fmt::format("turn it {} for all, or what one state animates can stick in the next",
                          kWords.at(1 - few)));
  finding.is_minor = !is_for_vrchat(controller, game);
  controller.diagnostics.push_back(std::move(finding));
}

}  // namespace animbus::unity
