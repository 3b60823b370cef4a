#pragma once

#include "read/game/survey.h"

namespace animbus::unity {

/// Clears `is_in_use` for the files that no scene of the game leads to, such as the demos that come
/// with a bought asset. It does nothing where that cannot be told.
void mark_unused_files(Survey& survey);

}  // namespace animbus::unity
