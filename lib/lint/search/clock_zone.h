#pragma once

#include <vector>

#include "analysis/intervals.h"

namespace animbus {

/// A set of readings of clocks that all run at one rate, as bounds on each and on the difference
/// of each two: the difference-bound matrix of timed automata. Its bounds are always the tightest.
class ClockZone {
 public:
  /// All read 0.
  explicit ClockZone(std::int32_t clocks)
      : size_(clocks + 1), bounds_(std::size_t{1} * size_ * size_) {}

  Interval readings(std::int32_t clock) const {
    return {-bound(0, clock + 1), bound(clock + 1, 0)};
  }
  /// `within` overlaps its `readings`.
  void narrow(std::int32_t clock, Interval within);
  void let_time_pass();
  void restart(std::int32_t clock);
  /// It may read anything.
  void forget(std::int32_t clock);
  /// Becomes the least zone that holds both. Returns whether it grew.
  bool add(const ClockZone& other);

 private:
  /// On the first less the second. Number 0 always reads 0.
  Fixed& bound(std::int32_t a, std::int32_t b) { return bounds_[a * size_ + b]; }
  Fixed bound(std::int32_t a, std::int32_t b) const { return bounds_[a * size_ + b]; }
  void tighten(std::int32_t a, std::int32_t b, Fixed most);

  std::int32_t size_;
  std::vector<Fixed> bounds_;
};

}  // namespace animbus
