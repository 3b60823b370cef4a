#pragma once

#include <functional>

#include "lint/search/state_graph.h"

// Long runs stray. These leave out what a way does not need, and add the shorter way to the graph.

namespace animbus {

/// The nearest state found that `will_do`, which `state` does.
Vertex shortcut_to(StateGraph& search, Vertex state, Budget& budget,
                   const std::function<bool(Vertex)>& will_do);

/// A short route to an incident like that one.
Route shortcut_to(StateGraph& search, StateGraph::Incident incident, Budget& budget);

}  // namespace animbus
