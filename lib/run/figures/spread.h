#pragma once

#include <array>
#include <limits>
#include <string_view>

namespace animbus {

/// For a figure that the method cannot give. An infinite mean is infinity; both are null in JSON.
inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// How a value is spread over the runs.
struct Spread {
  double mean = kUnknown;
  double min = kUnknown;
  double p50 = kUnknown;
  double p90 = kUnknown;
  double p95 = kUnknown;
  double p99 = kUnknown;
  double max = kUnknown;
};

struct SpreadFigure {
  std::string_view name;
  double Spread::*value;
  /// Of a percentile; otherwise 0.
  int percent = 0;
};

inline constexpr std::array<SpreadFigure, 7> kSpreadFigures = {{{"mean", &Spread::mean},
                                                                {"min", &Spread::min},
                                                                {"p50", &Spread::p50, 50},
                                                                {"p90", &Spread::p90, 90},
                                                                {"p95", &Spread::p95, 95},
                                                                {"p99", &Spread::p99, 99},
                                                                {"max", &Spread::max}}};

}  // namespace animbus
