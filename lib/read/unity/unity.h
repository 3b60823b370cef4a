#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "read/load.h"
#include "read/unity/project.h"

// Unity's animator controllers as scenes.

namespace animbus::unity {

/// True for `.controller` and `.overrideController`, in any letter case.
bool is_controller_name(std::string_view path);

/// True if the bytes begin as a file of Unity's does, or as a pointer that Git LFS left for one.
bool is_unity_file(std::string_view bytes);

/// A document for each layer that has states, with spans that point into the controller; or one
/// that does not load and says why. `path` names the file and places it in its project. Safe from
/// any thread. Throws `Failure` past a limit.
std::vector<Document> load_controller(const std::string& path, std::string_view bytes,
                                      Projects& projects, const LoadOptions& options = {});

/// What a scene file that includes a controller gives anew.
struct Amendments {
  std::set<std::string> clips;
  /// For each layer that it names: the states that get a length.
  std::map<std::string, std::set<std::string>> layers;
};

/// One scene for running, with the first layer as its stage and all others beside it. A state whose
/// length is a guess plays the amended clip of the state's own name, if there is one.
Document load_whole_controller(const std::string& path, std::string_view bytes, Projects& projects,
                               const Amendments& amendments);

}  // namespace animbus::unity
