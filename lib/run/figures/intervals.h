#pragma once

#include <cstdint>

namespace animbus {

struct Confidence {
  double low = 0;
  double high = 0;

  bool straddles(double value) const { return low < value && value < high; }
};

/// The 95% Clopper-Pearson interval of `count` in `runs`, to six digits: beyond them, maths
/// libraries differ.
Confidence rate_interval(double count, double runs);

/// The 95% normal interval of a mean.
Confidence mean_interval(double mean, double sd, double runs);

/// The fewest runs that keep the interval of any rate within `precision` of it.
std::uint64_t runs_for_precision(double precision);

}  // namespace animbus
