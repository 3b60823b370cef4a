#pragma once

#include <string>
#include <vector>

#include "project/project.h"

namespace animbus {

/// What lint finds in a Unity project outside its controllers.
struct GameFindings {
  /// The first of the inputs that lies in it.
  const InputFile* input = nullptr;
  /// One for each script or asset with findings, and each script among the inputs. None loads.
  std::vector<Document> files;
  /// What could not be checked.
  std::vector<std::string> gaps;
};

/// Such an input is no scene, and gets the findings that its project has for it.
bool is_script_of_a_game(Project& project, const InputFile& input);

/// For each project that holds a controller or a script of the inputs: the findings that lie in one
/// of those scripts or in a folder that was searched, or that are about a name in one of those
/// controllers.
std::vector<GameFindings> findings_of_games(Project& project, const Inputs& inputs);

}  // namespace animbus
