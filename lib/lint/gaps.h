#pragma once

#include <string>
#include <string_view>

#include "lint/search/state_graph.h"

// Why a search has not seen every state, as a clause.

namespace animbus {

inline constexpr std::string_view kSpentBudget = "the search ran out of budget";
inline constexpr std::string_view kNotEveryCast = "the search could not try every cast";
inline constexpr std::string_view kNoReplay =
    "the search found a way that no run could be made to follow";

std::string cause_of_gaps(StateGraph& search, const Usage& usage);
/// What may settle a doubt that has that cause.
std::string remedy_for(std::string_view cause);

}  // namespace animbus
