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
  // Each is the last of its outcome. A count of them needs no jump that depends on how a run ended.
  const auto past = [&](Ending last) { return ending > last ? 1 : 0; };
  return static_cast<Outcome>(past(Ending::depot) + past(Ending::no_integrity) +
                              past(Ending::no_actor_left) + past(Ending::cast_no_longer_fits) +
                              past(Ending::max_roads));
}

/// A clause such as "integrity fell to 0".
std::string_view describe(Ending ending);

}  // namespace animbus
