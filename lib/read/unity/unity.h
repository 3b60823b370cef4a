#pragma once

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

}  // namespace animbus::unity
