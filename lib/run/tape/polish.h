#pragma once

#include "run/tape/tape.h"

namespace animbus::tape {

/// Words from here on are *local*: they have no memory yet. Each lives from the first op that names
/// it to the last, and is not jumped into or out of on the way.
inline constexpr Word kFirstLocal = 1 << 30;

/// Drops the ops that make no difference, and gives memory to the locals, which end at `end`.
void polish(Tape& tape, Word end);

}  // namespace animbus::tape
