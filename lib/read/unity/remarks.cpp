#include "read/unity/remarks.h"

#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "read/unity/names.h"

namespace animbus::unity {
namespace {

struct Assumption {
  bool (*is_made_for)(const State&);
  bool concerns_lint;
  std::string_view words;
};

template <Motion::Guess kGuess>
bool has_guess(const State& state) {
  return (state.motion->guesses & kGuess) != 0;
}

bool adds(const State& state) {
  return std::ranges::any_of(state.drives,
                             [](const Drive& it) { return it.kind == Drive::Kind::add; });
}

bool drives_only_locally(const State& state) {
  return std::ranges::any_of(state.drives, [](const Drive& it) { return it.only_if.has_value(); });
}

constexpr std::array<Assumption, 8> kAssumptions = {{
    {has_guess<Motion::unread>, true, "1 s for clips that were not found or could not be read"},
    {has_guess<Motion::usual_frame_rate>, true,
     "30 frames a second for a model whose own rate could not be read"},
    {has_guess<Motion::other_weights>, false,
     "Freeform Cartesian weights for a directional blend tree, which is exact only on a child"},
    {has_guess<Motion::too_large>, false,
     "the mean length of its children for a blend tree that is too large to follow"},
    {has_guess<Motion::synced_weight>, false, "the default weight of a layer with synced timing"},
    {[](const State& it) { return it.is_uncounted; }, false,
     "no loops for another layer's short or live states, where they decide nothing"},
    {adds, false, "no limit to what a parameter driver adds up"},
    {drives_only_locally, false, "that a Local Only driver runs only while `IsLocal` is set"},
}};

std::vector<std::string> states_without_a_way_in(const Layer& layer) {
  std::vector<bool> has_way_in(layer.states.size());
  for (const Machine& machine : layer.machines) {
    if (machine.default_state != kNone) has_way_in[machine.default_state] = true;
  }
  for_each_transition(layer, [&](const Transition& it) {
    if (it.to.kind == Destination::Kind::state) has_way_in[it.to.index] = true;
  });
  std::vector<std::string> names;
  for (std::size_t i = 0; i < has_way_in.size(); ++i) {
    if (!has_way_in[i]) names.push_back(layer.states[i].name);
  }
  return names;
}

}  // namespace

std::vector<std::string> remarks_on(std::span<const Layer* const> layers, Purpose purpose) {
  std::vector<std::string> remarks;
  for (const Assumption& assumption : kAssumptions) {
    if (purpose == Purpose::lint && !assumption.concerns_lint) continue;
    std::vector<std::string> states;
    for (const Layer* layer : layers) {
      for (const State& state : layer->states) {
        if (!assumption.is_made_for(state)) continue;
        states.push_back(layer == layers.front() ? state.name : layer->name + "/" + state.name);
      }
    }
    if (!states.empty())
      remarks.push_back(fmt::format("assumed {}: {}", assumption.words, some_of(states)));
  }
  std::size_t behaviours = 0;
  std::size_t drives = 0;
  std::size_t elsewhere = 0;
  for (const Layer* layer : layers) {
    behaviours += layer->other_behaviours;
    drives += layer->idle_drives;
    elsewhere += layer->parts_elsewhere;
  }
  if (elsewhere > 0) {
    remarks.push_back(fmt::format("left out {} kept in another file", counted(elsewhere, "state")));
  }
  if (purpose != Purpose::lint && !layers.empty()) {
    if (const auto names = states_without_a_way_in(*layers.front()); !names.empty())
      remarks.push_back("left out the scripts that alone can play " + some_of(names));
  }
  if (behaviours > 0) remarks.push_back("left out " + counted(behaviours, "behaviour"));
  if (drives > 0 && purpose != Purpose::lint) {
    remarks.push_back(fmt::format(
        "left out {} of parameter drivers, for a parameter that is missing, built in, animated or "
        "of the wrong type",
        counted(drives, "line")));
  }
  return remarks;
}

}  // namespace animbus::unity
