#pragma once

#include <optional>
#include <string>

#include "analysis/ranges/ranges.h"

namespace animbus {

/// Why a road is closed in every state of a box, by its own keys.
struct Closure {
  enum class Kind : std::uint8_t { condition, contradiction, weight, chance };

  Kind kind = Kind::condition;
  /// The part of `when` that is false, the last of those that cannot hold together, or the number.
  ExprId culprit = kNone;
  /// For a contradiction: the parts before it that it contradicts.
  Conditions against;
};

std::optional<Closure> find_closure(const Scene& scene, Ranges& ranges, const Box& box,
                                    RoadId road);

/// What the box says of the variables in `expr`: "`heaves` is at most 3". Of a condition that
/// never holds there, it says only what keeps it false. Empty if nothing.
std::string describe_values(const Scene& scene, Ranges& ranges, const Box& box, ExprId expr);

/// In backticks; empty if there is nothing that the author wrote.
std::string condition_words(const Scene& scene, const Conditions& parts);

}  // namespace animbus
