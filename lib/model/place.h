#pragma once

#include <compare>
#include <string_view>

#include "model/scene.h"

namespace animbus {

/// Where the bus is. In a transition, that is still where it came from.
struct BusPlace {
  /// `kNone` until the bus has a ticket.
  CellId cell = kNone;
  PhaseId phase = kNone;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  auto operator<=>(const BusPlace&) const = default;
};

/// What results call the place of a run that ends before it has a ticket. No cell has this key.
inline constexpr std::string_view kStartKey = "*";

inline std::string_view key_of(const Scene& scene, BusPlace place) {
  if (place.phase != kNone) return scene.phases[place.phase].key;
  return place.cell != kNone ? scene.cells[place.cell].key : kStartKey;
}

// Places are numbered: the start, each cell, and each phase.

inline std::int32_t place_count(const Scene& scene) {
  return static_cast<std::int32_t>(1 + scene.cells.size() + scene.phases.size());
}

inline std::int32_t place_number(const Scene& scene, BusPlace place) {
  const auto cells = static_cast<std::int32_t>(scene.cells.size());
  // A product, since runs end here and there at random, and a jump would often be guessed wrong.
  return 1 + place.cell + (place.phase != kNone ? 1 : 0) * (cells + place.phase - place.cell);
}

inline BusPlace place_numbered(const Scene& scene, std::int32_t number) {
  const PhaseId phase = number - 1 - static_cast<std::int32_t>(scene.cells.size());
  return phase < 0 ? BusPlace{number - 1} : BusPlace{scene.phases[phase].stage, phase};
}

}  // namespace animbus
