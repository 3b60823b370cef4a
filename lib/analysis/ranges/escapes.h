#pragma once

#include <vector>

#include "analysis/ranges/ranges.h"

namespace animbus {

/// How hard to look for a way on from each zone.
struct Cunning {
  /// An input that feeds arithmetic, or a wide draw, is tried at so many even steps.
  std::int32_t steps = 2;
  std::size_t most_plans = 48;
};

/// By zone: from every one of its states, some inputs and luck provably lead to an event of `goal`.
/// It adds to those that are `known` to, as far as the budget goes.
/// Each `Plan` for a zone is a way in a `Game`.
std::vector<bool> find_escapes(Ranges& ranges, const Usage& usage, Events goal,
                               std::vector<bool> known, Cunning cunning, Budget& budget);

}  // namespace animbus
