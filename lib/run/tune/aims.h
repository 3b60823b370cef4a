#pragma once

#include <vector>

#include "run/figures/result.h"

// Checks of every kind on one scale, so that a search can tell nearer from further.

namespace animbus::tuning {

/// One bound to keep to. An `==` is two of them.
struct Aim {
  /// Into `Result::expect`. One past its end stands for "no run faults".
  std::size_t check = 0;
  /// Null for a promise and for faults, which are rates that must be 0.
  const Check* given = nullptr;
  /// 1 if the figure must be above the bound, and -1 if below.
  double side = -1;
  /// The margin that counts as room to spare. 0 where only the bound itself will do.
  double room = 0;
  /// Whether chance can make few runs miss it where many would not.
  bool is_noisy = false;
};

/// For the checks that `method` can judge, and for faults.
std::vector<Aim> aims_of(const Study& study, Method method);

/// How far inside the bound the figure is; below 0 unless the check passed. On this scale the noise
/// of a rate hardly depends on the rate.
double margin_of(const Aim& aim, const Result& result);

/// About one standard error of a margin.
double noise_of(std::uint64_t runs);

/// Of the figure itself; unknown if there is none.
double value_of(const Aim& aim, const Result& result);

/// Where the figure is on the scale of margins, be the check met or not; unknown if there is none.
double position_of(const Aim& aim, const Result& result);

bool is_measured_by(const Check& check, Method method);
/// A `min` or a `max`, which goes further out with more runs.
bool is_extreme(const Check& check);
/// Such as a `count`, which means nothing at another number of runs.
bool depends_on_runs(const Check& check);

}  // namespace animbus::tuning
