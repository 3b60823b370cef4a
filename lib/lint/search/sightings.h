#pragma once

#include <cstdint>
#include <vector>

#include "analysis/reach.h"
#include "engine/policies.h"

namespace animbus {

/// What the searches of one scene have seen a bus do.
struct Sightings {
  enum Truth : std::uint8_t { kSeenFalse = 1, kSeenTrue = 2 };

  explicit Sightings(const Scene& scene)
      : reach(scene), of_others(scene), verdicts(scene.roads.size()), truths(scene.exprs.size()) {}

  static constexpr std::uint8_t bit(Verdict verdict) {
    return 1U << static_cast<unsigned>(verdict);
  }

  void mark(std::vector<bool> Reach::*list, std::int32_t id, bool is_in_focus = true) {
    std::vector<bool>& set = (is_in_focus ? reach : of_others).*list;
    if (is_in_focus && !set[id]) ++count;
    set[id] = true;
  }

  /// Of the machine in focus, and of the others.
  Reach reach;
  Reach of_others;
  /// Of cells, phases and roads in `reach`.
  std::size_t count = 0;
  /// By road: the `bit` of each verdict that it has had.
  std::vector<std::uint8_t> verdicts;
  /// By expression: how a test of a variable has come out. Any other read counts as both.
  std::vector<std::uint8_t> truths;
};

}  // namespace animbus
