#pragma once

#include <string>
#include <vector>

#include "project/project.h"

namespace animbus {

/// What lint finds in a Unity project outside its controllers.
struct GameFindings {
  /// The first of the inputs that lies in it.
  const InputFile* controller = nullptr;
  /// One for each script or asset with findings. None loads.
  std::vector<Document> files;
  /// What could not be checked.
  std::vector<std::string> gaps;
};

/// For each project that holds a controller of the inputs: the findings that lie in a folder that
/// was searched, or that are about a name in one of those controllers.
std::vector<GameFindings> findings_of_games(Project& project, const Inputs& inputs);

}  // namespace animbus
