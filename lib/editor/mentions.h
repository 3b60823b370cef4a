#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "editor/spots.h"
#include "model/scene.h"

namespace animbus::editor {

struct Name {
  /// Two things of one space cannot share a name.
  enum class Space : std::uint8_t {
    cell,
    phase,
    variable,
    actor_variable,
    clip,
    promise,
    measure,
    scenario,
    function
  };

  Space space = Space::cell;
  std::string text;
  /// Of a phase: its stage or layer.
  std::string stage;

  /// Of a cell or a phase, as results and `at` spell it.
  std::string key() const;
  bool operator==(const Name&) const = default;
  bool operator<(const Name& other) const {
    return std::tie(space, text, stage) < std::tie(other.space, other.text, other.stage);
  }
};

/// A place that declares a name, or uses it. One place may stand for several, as under an anchor.
struct Mention {
  Name name;
  /// Within any quotes, and with any backticks.
  Span span;
  std::optional<Thing> declares;
  /// Null in a Unity controller.
  const Spot* spot = nullptr;
};

/// The names of one scene.
struct SceneNames {
  /// The scene's own comes first.
  std::vector<const Part*> parts;
  std::map<Name, Thing> declared;
  /// The declarations come first. A name that nothing declares is here only if it needs no
  /// declaration: a clip, or a built-in.
  std::vector<Mention> mentions;
};

/// `controller` is the scene of the one that it includes, or null.
SceneNames names_in(std::vector<const Part*> parts, const Scene* controller);

}  // namespace animbus::editor
