#include "read/unity/controller.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/failure.h"
#include "base/text.h"

namespace animbus::unity {

void SizeLimit::spend(std::size_t parts) {
  constexpr std::size_t kMaxParts = 1'000'000;
  spent_ += parts;
  if (spent_ <= kMaxParts) return;
  throw Failure(
      fmt::format("{}: its layers pass the limit of {} states, transitions and conditions; split "
                  "the controller",
                  file_, with_commas(kMaxParts)));
}

void SizeLimit::check_depth(int depth) const {
  constexpr int kMaxDepth = 100;
  if (depth <= kMaxDepth) return;
  throw Failure(fmt::format(
      "{}: state machines or blend trees lead into each other past the limit of {} levels; "
      "flatten them",
      file_, kMaxDepth));
}

Fixed nearest_fixed(double value) {
  if (std::isnan(value)) return 0;
  const double most = to_double(kMaxFixed);
  const double bounded = std::clamp(value, -most, most);
  const double whole = std::trunc(bounded);
  return static_cast<Fixed>(whole) * kOne + std::llround((bounded - whole) * kOne);
}

}  // namespace animbus::unity
