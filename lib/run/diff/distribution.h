#pragma once

#include <span>
#include <vector>

#include "run/figures/spread.h"
#include "run/sim/value_counts.h"

namespace animbus {

/// What is known of how a value is spread over the runs of one result.
class Distribution {
 public:
  Distribution() = default;
  /// From the figures alone. `runs` are those that count; 0 for an exact result.
  Distribution(const Spread& spread, double runs);
  /// From the runs themselves, of which it keeps a few hundred ranks.
  Distribution(const Spread& spread, std::span<const ValueCounts::Bar> bars);

  const Spread& spread() const { return spread_; }
  double runs() const { return runs_; }
  /// At least the standard deviation; `kUnknown` if nothing bounds it.
  double deviation() const { return deviation_; }

  /// At least the part of the runs whose value is at most `value`.
  double most_up_to(double value) const;
  /// At most the part of the runs whose value is below `value`.
  double least_below(double value) const;

 private:
  /// At most `below` of the runs have a lower value, and at least `up_to` no higher one.
  struct Rank {
    double value;
    float below;
    float up_to;
  };

  Spread spread_;
  double runs_ = 0;
  double deviation_ = kUnknown;
  /// Rising.
  std::vector<Rank> ranks_;
};

/// The most that the standard deviation can be, for the mean and the range: Bhatia and Davis's
/// bound. `kUnknown` without a range.
double widest_deviation(const Spread& spread);

/// As the tests of `noise.h`, for one of the `kSpreadFigures`. It assumes nothing of the shape: it
/// asks whether as many runs of each side lie past the percentile of the other as should.
double percentile_p_value(const Distribution& a, const Distribution& b, const SpreadFigure& figure);

}  // namespace animbus
