#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace animbus {

enum class Outcome : std::uint8_t { arrived, crashed, interrupted, stranded, timeout, fault };

inline constexpr std::size_t kOutcomeCount = 6;
inline constexpr std::array<std::string_view, kOutcomeCount> kOutcomeNames = {
    "arrived", "crashed", "interrupted", "stranded", "timeout", "fault"};

constexpr std::size_t index_of(Outcome outcome) { return static_cast<std::size_t>(outcome); }
constexpr std::string_view name_of(Outcome outcome) { return kOutcomeNames[index_of(outcome)]; }

/// Why a run ended, grouped by outcome in `Outcome`'s order.
enum class Ending : std::uint8_t {
  depot,
  no_integrity,
  interrupted,
  no_actor_left,
  no_road_from_ticket,
  cast_no_longer_fits,
  max_loops,
  max_time,
  standstill,
  max_roads,
  always_broken,
  division_by_zero,
  overflow,
  no_such_actor,
  too_many_actors,
  negative_weight,
  negative_length,
  no_ignition,
  bad_bounds,
  spin,
  timeline_spin,
  /// No result at all: whoever runs the bus must report the limit.
  too_much_work,
};

constexpr Outcome outcome_of(Ending ending) {
  if (ending == Ending::depot) return Outcome::arrived;
  if (ending == Ending::no_integrity) return Outcome::crashed;
  if (ending <= Ending::no_actor_left) return Outcome::interrupted;
  if (ending <= Ending::cast_no_longer_fits) return Outcome::stranded;
  return ending <= Ending::max_roads ? Outcome::timeout : Outcome::fault;
}

/// A clause such as "integrity fell to 0".
std::string_view describe(Ending ending);

}  // namespace animbus
