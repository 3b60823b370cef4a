#pragma once

#include "analysis/usage.h"
#include "engine/state.h"
#include "lint/analysis.h"

namespace animbus::test {

/// Plays on from `start` for so many steps, while the inputs do at random what the open world lets
/// them. Adds to `used`, and returns the last state.
State run_wild(const Program& program, const Usage& usage, State start, std::uint64_t run,
               int steps, Reach& used);

/// The same with the inputs of the program's scenario.
State run_tame(const Program& program, State start, std::uint64_t run, Reach& used);

/// With any inputs, and casts of any size and types.
Reach used_in_wild_runs(const Scene& scene, const Usage& usage);

/// Under each scenario, with its own cast and with others.
Reach used_in_tame_runs(const Scene& scene);

/// For the machine in focus.
void expect_within(const Analysis& analysis, const Reach& used, const Reach& possible);

}  // namespace animbus::test
