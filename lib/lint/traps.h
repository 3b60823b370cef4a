#pragma once

#include <vector>

#include "lint/aim.h"
#include "lint/search/state_graph.h"

namespace animbus {

class Analysis;

/// Where a search has not closed a cycle, because a counter runs on, this many loops stand for it.
inline constexpr std::int32_t kManyLoops = 200;

/// States that a bus can get into and loop on in, from which it provably never gets to its `Aim`.
struct Trap {
  StateGraph* search = nullptr;
  /// The nearest state of no return in one of `phases`, with the variables as they end up.
  Vertex entry = kNone;
  /// Those in which the bus ends up.
  std::vector<Vertex> states;
  /// Where it loops in them; never empty.
  std::vector<PhaseId> phases;
  CellId stage = kNone;
  /// Some count goes on for ever, so that `states` are only the last that the search met.
  bool runs_on = false;
};

/// The roads that a bus looks at in the trap, but for those from one of its phases to another.
std::vector<RoadId> exits_of(const Scene& scene, const Trap& trap);

/// By state: the search knows a way from there to the aim, or the aim does not concern it.
std::vector<bool> hopeful_states(const Analysis& analysis, StateGraph& search);

/// Whether ranges that start from the state prove it.
bool never_gets_to_aim(const Analysis& analysis, StateGraph& search, Vertex state,
                       const Precision& precision, Budget& budget);

/// The nearest for which `AllTimings` proves it, or `kNone`.
Vertex first_state_doomed_at_all_timings(Analysis& analysis, StateGraph& search);

/// At most one for each stage. `doomed` has, for each search, states of which that is known.
std::vector<Trap> find_traps(Analysis& analysis, const std::vector<std::vector<Vertex>>& doomed);

}  // namespace animbus
