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
  /// Fades and their interruptions, offsets, live speeds, `sum`, and phases' roads to cells.
  bool fades = false;
  /// One or two layers, `l0` and `l1`, which half of the time only watch the bus.
  bool layers = false;
  /// With `layers`: two or three, and little that makes one machine's stops matter to another. Half
  /// of the scenarios end at a `max_time` at which much else happens.
  bool loosely_coupled = false;
  /// Every scenario has a timeline with a `wait_until`.
  bool reacts = false;
  /// The same scene, with the measures `held`, a condition, and `amount`, a number, at its end.
  bool measures = false;
  /// More phases, long lists of roads and of effects, and fades that can mostly be cut.
  bool crowded = false;
  /// Short loops in which little happens, and a timeline that stirs them now and then.
  bool restful = false;
};

/// The text of a small scene that loads and has a ticket, mixing the features of the format. The
/// same seed gives the same text everywhere.
std::string random_scene(std::uint64_t seed, SceneMix mix = {});

/// How many seeds a property is tried on: `usual`, unless ANIMBUS_SEEDS says otherwise.
std::uint64_t seed_count(std::uint64_t usual);

}  // namespace animbus::test
