#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "output/results/table.h"
#include "run/diff/difference.h"

namespace animbus {

/// Its name, old, new and the change.
Row figure_row(const Difference& one, std::string (*escape)(std::string_view));

/// In their order, without the small ones, and with only the largest few of each kind.
std::vector<const Difference*> most_telling(const std::vector<const Difference*>& all);

}  // namespace animbus
