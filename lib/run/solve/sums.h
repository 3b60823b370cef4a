#pragma once

#include <deque>

#include "engine/program.h"

namespace animbus::exact {

/// Turns `x = x + E` into `x += E`, and likewise for `-`, so that `x` is seen to be a counter.
/// The program then points into `sources`.
void shorten_sums(Program& program, std::deque<Effect>& sources);

}  // namespace animbus::exact
