#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/source.h"
#include "read/game/name_uses.h"
#include "read/game/packages.h"
#include "read/game/serialised.h"
#include "read/unity/root.h"

// What a project's scripts and data say about its animators, as plain data.

namespace animbus::unity {

struct GameFile {
  enum class Kind : std::uint8_t { script, scene, prefab, controller, asset, clip, quoted };

  /// Absolute.
  std::string path;
  /// From the project's folder.
  std::string name;
  Kind kind = Kind::script;
  /// 0 if it has no `.meta` file.
  Digest guid = 0;
  /// The game can load it by name.
  bool is_loadable = false;
  /// False only if it is known that no scene of the game leads to it.
  bool is_in_use = true;
  /// Of a script, only `is_unreadable` and `is_pointer`.
  Serialised contents;
  /// Of a script: it hands names to an Animator, and it may give one another controller.
  bool drives_animators = false;
  bool swaps_controllers = false;
  /// Of a script: the other scripts whose types it names.
  std::vector<std::size_t> named_scripts;

  /// It cannot be read, and could name a parameter or a state.
  bool hides_names() const;
};

struct Survey {
  Root root;
  Packages packages;
  /// Scripts come first.
  std::vector<GameFile> files;
  std::unordered_map<Digest, std::size_t> by_guid;
  /// Links to folders, from the project's folder.
  std::vector<std::string> links;
  std::vector<NameUse> uses;
  /// Sorted. Strings of scripts and data that may get to an Animator by a way that is not followed.
  std::vector<Digest> loose_strings;
  /// Sorted. The names of enumerators, classes and objects, and their lower case.
  std::vector<Digest> own_names;
  /// Whether those can get to a method that sets a parameter, and to one that plays a state.
  bool sets_own_names = false;
  bool plays_own_names = false;
  /// For each method: the script and the place of the calls whose names were not traced.
  std::multimap<std::string_view, std::pair<std::size_t, Span>> untraced;
  /// A state's name is read from data.
  bool plays_from_data = false;
  /// Keeps alive what `uses` point into.
  std::vector<std::shared_ptr<const Source>> sources;
};

/// Reads each file on one of `jobs` threads. What cannot be read is marked, and is no error.
Survey take_survey(const Root& root, unsigned jobs);

}  // namespace animbus::unity
