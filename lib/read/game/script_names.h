#pragma once

#include <vector>

#include "read/game/faults.h"
#include "read/game/serialised.h"

namespace animbus::unity {

struct PlacedFault : FileFaults::Fault {
  /// Among the survey's.
  std::size_t file = 0;
  /// Null in a script, where the diagnostic has a span.
  const WrittenValue* value = nullptr;
};

/// The rule `script-name`: one finding for each place where a wrong name is written.
std::vector<PlacedFault> wrong_names(const Game& game);

}  // namespace animbus::unity
