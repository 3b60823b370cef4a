#include "lint/gaps.h"

#include <set>

#include "base/text.h"

namespace animbus {
namespace {

constexpr std::string_view kNotEveryMoment =
    "the search tried only some of the moments at which the machines can meet";

/// The variable that takes the most values in the search's states, if that is many. The values of
/// an actor variable are those of the whole cast.
VarId busiest_variable(StateGraph& search, const Usage& usage) {
  constexpr Vertex kSample = 256;
  constexpr std::size_t kMany = 8;
  Explorer& explorer = search.explorer();
  const Relevance& relevance = explorer.relevance();
  const auto own = std::ssize(relevance.variables);
  std::vector<std::set<std::vector<Fixed>>> values(usage.variables.size());
  const auto count = static_cast<Vertex>(search.stops().size());
  for (Vertex vertex = 0; vertex < count; vertex += count / kSample + 1) {
    const State& state = explorer.state_at(vertex);
    for (VarId id = 0; id < std::ssize(values); ++id) {
      const VariableUse& use =
          id < own ? relevance.variables[id] : relevance.actor_variables[id - own];
      if (!use.in_core || usage.variables[id].input || id == kCurrentCell || id == kCurrentPhase)
        continue;
      std::vector<Fixed> held;
      if (id < own) held = {state.slots[id]};
      for (std::int32_t actor = 0; id >= own && actor < state.actor_count(); ++actor)
        held.push_back(state.actor(actor)[State::kActorVariables + id - own]);
      values[id].insert(std::move(held));
    }
  }
  const auto busiest = std::max_element(values.begin(), values.end(),
                                        [](auto& a, auto& b) { return a.size() < b.size(); });
  return busiest->size() >= kMany ? static_cast<VarId>(busiest - values.begin()) : kNone;
}

}  // namespace

std::string cause_of_gaps(StateGraph& search, const Usage& usage) {
  const Gaps& gaps = search.gaps();
  const auto name = [&](VarId id) {
    return ticked(variable_at(search.explorer().scene(), id).name);
  };
  // No budget would make up for values that are never tried.
  if (gaps.sampled == kTime && !search.explorer().scene().layers.empty())
    return std::string(kNotEveryMoment);
  if (gaps.sampled) {
    return "the search tried only some values of " +
           (gaps.sampled == kNone ? "a random number" : name(*gaps.sampled));
  }
  if (!gaps.out_of_budget) return std::string(kNotEveryCast);
  const VarId busiest = busiest_variable(search, usage);
  return std::string(kSpentBudget) + (busiest == kNone ? "" : " on the values of " + name(busiest));
}

std::string remedy_for(std::string_view cause) {
  const char* first = cause.starts_with(kSpentBudget)
                          ? "give the scene's numbers a `min` and a `max`"
                      : cause == kNotEveryCast   ? "give the first stage a `requires`"
                      : cause == kNotEveryMoment ? "let fewer machines read each other"
                                                 : "compare with constants, and with room to spare";
  return std::string(first) + ", or raise --budget; if `sim` satisfies you, `allow: undecided`";
}

}  // namespace animbus
