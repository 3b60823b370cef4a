#include "lint/search/clock_zone.h"

namespace animbus {
namespace {

constexpr Fixed kNoBound = kMaxFixed;

}  // namespace

void ClockZone::narrow(std::int32_t clock, Interval within) {
  tighten(clock + 1, 0, within.high);
  tighten(0, clock + 1, -within.low);
}

void ClockZone::tighten(std::int32_t a, std::int32_t b, Fixed most) {
  if (most >= bound(a, b)) return;
  for (std::int32_t from = 0; from < size_; ++from) {
    for (std::int32_t to = 0; to < size_; ++to) {
      if (bound(from, a) == kNoBound || bound(b, to) == kNoBound) continue;
      bound(from, to) = std::min(bound(from, to), bound(from, a) + most + bound(b, to));
    }
  }
}

void ClockZone::let_time_pass() {
  for (std::int32_t clock = 1; clock < size_; ++clock) bound(clock, 0) = kNoBound;
}

void ClockZone::restart(std::int32_t clock) {
  for (std::int32_t other = 0; other < size_; ++other) {
    bound(clock + 1, other) = bound(0, other);
    bound(other, clock + 1) = bound(other, 0);
  }
  bound(clock + 1, clock + 1) = 0;
}

void ClockZone::forget(std::int32_t clock) {
  restart(clock);
  for (std::int32_t other = 0; other < size_; ++other) {
    if (other != clock + 1) bound(clock + 1, other) = kNoBound;
  }
}

bool ClockZone::add(const ClockZone& other) {
  bool grew = false;
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    grew |= other.bounds_[i] > bounds_[i];
    bounds_[i] = std::max(bounds_[i], other.bounds_[i]);
  }
  return grew;
}

}  // namespace animbus
