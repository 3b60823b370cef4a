#pragma once

#include <string>
#include <vector>

#include "analysis/usage.h"
#include "base/diagnostic.h"
#include "lint/search/state_graph.h"

namespace animbus {

/// "the shortest way in", if the search can know that.
std::string_view way_in_heading(const StateGraph& search);

/// A witness as numbered steps, under a heading. It tells only of the variables that bear on the
/// roads taken or on `at_issue`, and of what repeats only once.
std::vector<Note> tell(const Scene& scene, const Usage& usage, const Witness& witness,
                       std::string_view heading, const Conditions& at_issue = {});

/// "`speed` is 0.5 and `hooked` is true", as the witness ends; empty for no variables of the bus.
std::string final_values(const Scene& scene, const Witness& witness,
                         const std::vector<VarId>& variables);

}  // namespace animbus
