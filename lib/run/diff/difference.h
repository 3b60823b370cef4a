#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace animbus {

/// A figure that is not the same in both results.
struct Difference {
  /// The main figures, and from `percentile` on the details.
  enum class Kind : std::uint8_t {
    outcome,
    depot,
    promise,
    loops,
    time,
    share,
    reached,
    seconds,
    percentile,
    place,
    measure,
    variable,
    road,
  };

  Kind kind = Kind::outcome;
  /// Of the outcome, depot, promise, phase, place, measure, variable or road.
  std::string key;
  double before = 0;
  double after = 0;
  /// Adjusted for the number of figures compared. Empty if there is no noise to test against.
  std::optional<double> p_value;
  bool real = true;
  /// A side hides how the figure is spread, so that a test could only show it to be noise.
  bool is_undecided = false;
  /// `p90` for a percentile of the time, the outcome of a place, or `first.mean` of a measure.
  std::string figure;

  /// As a check names it: `phases.floor/fast.share`.
  std::string metric() const;
  /// A part of the runs or of the loops, not an amount.
  bool is_part() const;
};

/// Exact figures are good to nine digits.
bool same_figure(double a, double b);

}  // namespace animbus
