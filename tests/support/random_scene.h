#pragma once

#include <cstdint>
#include <string>

namespace animbus::test {

struct SceneMix {
  /// Nothing continuous: no `uniform`, no gradual move, no `*=` by a fraction, no read of `time`.
  bool finite = false;
  /// Every scenario has a `max_loops`.
  bool limited = true;
  /// The same scene, with sums and comparisons spelt in another way.
  bool respelt = false;
  /// The same scene, with a promise of each form at its end: `plain`, `armed`, `owed`, `timely`
  /// and `can`.
  bool promises = false;
};

/// The text of a small scene that loads and has a ticket, mixing the features of the format. The
/// same seed gives the same text everywhere.
std::string random_scene(std::uint64_t seed, SceneMix mix = {});

/// How many seeds a property is tried on: `usual`, unless ANIMBUS_SEEDS says otherwise.
std::uint64_t seed_count(std::uint64_t usual);

}  // namespace animbus::test
