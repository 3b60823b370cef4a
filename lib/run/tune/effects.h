#pragma once

#include "run/tune/laboratory.h"
#include "run/tune/tuning.h"

namespace animbus::tuning {

/// The most runs that `ranked_knobs` makes, if `runs` are those of a full result.
std::uint64_t runs_for_ranking(std::uint64_t knobs, std::uint64_t scenarios, std::uint64_t runs);

/// The knobs at `best`, by how strongly each alone moves a checked figure from there.
std::vector<TunedKnob> ranked_knobs(const Point& best, Laboratory& laboratory);

}  // namespace animbus::tuning
