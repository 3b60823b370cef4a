#pragma once

#include <vector>

#include "read/game/faults.h"
#include "read/game/name_uses.h"

namespace animbus::unity {

struct PlacedFault : FileFaults::Fault {
  /// Only in a script does the diagnostic have a span yet.
  NamePlace place;
};

/// The rule `script-name`: one finding for each place where a wrong name is written.
std::vector<PlacedFault> wrong_names(const Game& game);

}  // namespace animbus::unity
