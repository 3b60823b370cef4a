#pragma once

#include <string>
#include <vector>

#include "analysis/usage.h"
#include "base/diagnostic.h"
#include "lint/search/witness.h"

namespace animbus {

/// A witness as numbered steps, under a heading such as "the shortest way in". Of the scene's own
/// writes it tells only those that a condition reads.
std::vector<Note> tell(const Scene& scene, const Usage& usage, const Witness& witness,
                       std::string_view heading);

/// "`speed` is 0.5 and `hooked` is true", as the witness ends; empty for no variables of the bus.
std::string final_values(const Scene& scene, const Witness& witness,
                         const std::vector<VarId>& variables);

}  // namespace animbus
