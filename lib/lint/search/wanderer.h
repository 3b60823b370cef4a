#pragma once

#include <functional>
#include <random>
#include <vector>

#include "analysis/ranges/ladder.h"
#include "lint/search/state_graph.h"

namespace animbus {

/// Adds long runs to a graph, to get where a search that goes by distance never would. Each run
/// starts from a state that was the first or the quickest to show something, and keeps to one habit
/// of inputs and luck, most often an extreme one. The dice are seeded alike on every machine.
class Wanderer {
 public:
  /// How many steps a state is from what is looked for; `kNone` if it cannot get there.
  using Compass = std::function<std::int32_t(Vertex)>;

  Wanderer(StateGraph& search, const Usage& usage, const Ladder& ladder, Budget& budget);

  /// Until the budget is spent, or there is `enough`.
  void wander(const std::function<bool()>& enough, const Compass& compass = nullptr);
  /// Tries to have the bus play so many more loops from there.
  void loop_on(Vertex from, std::int32_t loops);
  /// States that differ from each other in what conditions can tell, oldest first.
  std::vector<Vertex> landmarks();
  /// The same for two states that no condition tells apart.
  std::string broad_features(Vertex state);

 private:
  /// A state to start runs from.
  struct Camp {
    Vertex vertex = kNone;
    Fixed time = 0;
    std::int32_t depth = 0;
    std::int32_t runs = 0;
    /// By the compass at hand, once that has been asked.
    std::optional<std::int32_t> distance;
  };

  /// Returns whether one of the states met since the last call shows anything new.
  bool note_new_states();
  bool claim(const Camp& camp);
  Camp* pick_camp(const Compass& compass);
  void run_from(Vertex from, const std::function<bool()>& enough, const Compass& compass);
  Habit new_habit();
  std::int32_t below(std::size_t n) { return static_cast<std::int32_t>(dice_() % n); }

  StateGraph& search_;
  Budget& budget_;
  BoxSpace space_;
  /// A state shows its place with all its bands of the first, alone and with the time, and with
  /// each band of the second.
  Partition broad_;
  Partition narrow_;
  StateStore shown_;
  std::string key_;
  /// By what is shown.
  std::vector<Camp> camps_;
  Vertex noted_ = 0;
  /// The standard fixes its output.
  std::mt19937_64 dice_;
};

}  // namespace animbus
