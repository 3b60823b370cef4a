#include "long_wait.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "console.h"

namespace animbus::cli {

void LongWait::update(double done) {
  // In seconds. An earlier estimate would be mostly chance.
  constexpr double kFirstEstimate = 3;
  constexpr double kLongWait = 180;
  constexpr double kShortWait = 60;
  const double spent = std::chrono::duration<double>(Clock::now() - start_).count();
  if (spent < kFirstEstimate || done <= 0) return;
  const double whole = spent / done;
  if (whole - spent < kLongWait || is_said_.exchange(true)) return;
  const double affordable = std::max(1.0, static_cast<double>(runs_) * kShortWait / whole);
  print_note(fmt::format(
      "at this rate the runs take about {:.0f} minutes; for a first look, give --runs {:.0f}",
      whole / 60, std::pow(10, std::floor(std::log10(affordable)))));
}

}  // namespace animbus::cli
