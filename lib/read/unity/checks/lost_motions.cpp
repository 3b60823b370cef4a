#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "read/game/game.h"
#include "read/unity/checks/checks.h"
#include "read/unity/names.h"

namespace animbus::unity {

void check_lost_motions(Controller& controller, const Game& game) {
  struct Loss {
    const UnfoundMotion* motion = nullptr;
    Layer* layer = nullptr;
    const State* first = nullptr;
    std::vector<std::string> states;
  };
  std::vector<Loss> losses;
  std::map<std::string_view, std::size_t> by_guid;
  for (Layer& layer : controller.layers) {
    for (const State& state : layer.states) {
      for (const UnfoundMotion& motion : state.unfound_motions) {
        if (!game.has_lost(motion.guid)) continue;
        const auto [entry, is_new] = by_guid.try_emplace(motion.guid, losses.size());
        if (is_new) losses.push_back({&motion, &layer, &state});
        add_once(losses[entry->second].states, state.name);
      }
    }
  }
  // Many at once have one cause: a folder that was deleted, or never committed.
  constexpr std::size_t kMostApart = 3;
  const std::size_t files = losses.size();
  if (files > kMostApart) {
    for (std::size_t i = 1; i < files; ++i) {
      for (const std::string& state : losses[i].states) add_once(losses[0].states, state);
    }
    losses.resize(1);
  }
  for (const Loss& loss : losses) {
    const std::string states =
        fmt::format("{} {}", loss.states.size() == 1 ? "state" : "states", some_of(loss.states));
    Diagnostic finding = warning(
        "missing-clip", loss.motion->span,
        files > kMostApart
            ? fmt::format("{} with motions of {} were deleted", counted(files, "file"), states)
            : fmt::format("a motion of {} in layer `{}` was deleted", states, loss.layer->name),
        "restore the file with its `.meta` file, or choose another motion in Unity");
    finding.notes = {{"no file of the project has the GUID " + loss.motion->guid}};
    if (loss.states.size() == 1) finding.yields_to = loss.first->span;
    loss.layer->diagnostics.push_back(std::move(finding));
  }
}

}  // namespace animbus::unity
