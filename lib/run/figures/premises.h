#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "run/figures/study.h"

namespace animbus {

/// What the figures of a study rest on, besides its scene and scenario. Every report says it.
struct Premises {
  struct Player {
    /// By the name of each input that it drives: the values that it picks from.
    Json::Object inputs;
    /// The seconds at which runs stop for want of a limit of their own.
    std::optional<double> default_time;
  };

  /// The names of the scene's inputs, if nothing drives the scene.
  std::vector<std::string> undriven;
  /// The figures are exact, which no random player's can be.
  bool is_solved = false;
  std::optional<Player> player;
  /// What the reader had to assume or leave out.
  std::vector<std::string> remarks;
  /// The keys of the phases whose length is a guess.
  std::vector<std::string> assumed_lengths;
};

Premises premises_of(const Study& study);

/// The members `undriven`, `random_player`, `remarks` and `assumed_lengths`, each only if there is
/// something to say.
Json::Object premises_json(const Premises& premises);
/// From an object that may have those members. Throws `Failure`.
Premises premises_in(const Json& result);

}  // namespace animbus
