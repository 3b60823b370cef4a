#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace animbus::exact {

/// A number that is not negative, with a double's digits and no practical bound on its exponent. A
/// chain may leave a region once in 10^500 steps, and where it then goes still has plain odds.
class Wide {
 public:
  Wide() = default;
  /// `value` is finite and not negative.
  Wide(double value) : digits_(value) {
    while (digits_ != 0 && !is_scaled()) rescale();
  }

  /// Stands for a quantity that is known to be above 0, and no more than that.
  static Wide trace() { return {1, -kFarScale}; }

  bool is_zero() const { return digits_ == 0; }

  /// Never 0 unless it is 0, so that "rare" stays apart from "never". May be infinity.
  double to_double() const {
    if (scale_ == 0 || is_zero()) return digits_;
    double value = digits_;
    for (std::int64_t i = std::min<std::int64_t>(scale_, 4); i > 0; --i) value *= kStep;
    for (std::int64_t i = std::max<std::int64_t>(scale_, -4); i < 0; ++i) value /= kStep;
    return std::max(value, std::numeric_limits<double>::min());
  }

  friend Wide operator*(Wide a, Wide b) { return {a.digits_ * b.digits_, a.scale_ + b.scale_}; }
  friend Wide operator/(Wide a, Wide b) { return {a.digits_ / b.digits_, a.scale_ - b.scale_}; }
  friend Wide operator+(Wide a, Wide b) {
    if (a.scale_ == b.scale_) [[likely]] {
      return {a.digits_ + b.digits_, a.scale_};
    }
    if (a.is_zero() || (!b.is_zero() && a.scale_ < b.scale_)) std::swap(a, b);
    return a.scale_ - b.scale_ == 1 ? Wide(a.digits_ + b.digits_ / kStep, a.scale_) : a;
  }
  Wide& operator+=(Wide other) { return *this = *this + other; }
  friend bool operator<(Wide a, Wide b) {
    if (a.scale_ == b.scale_ || a.is_zero() || b.is_zero()) return a.digits_ < b.digits_;
    return a.scale_ < b.scale_;
  }

 private:
  static constexpr double kStep = 0x1p512;
  static constexpr std::int64_t kFarScale = 1'000'000'000;

  Wide(double digits, std::int64_t scale) : digits_(digits), scale_(scale) {
    if (!is_scaled()) [[unlikely]] {
      rescale();
    }
  }

  bool is_scaled() const { return digits_ >= 0x1p-256 && digits_ < 0x1p256; }
  void rescale() {
    const bool large = digits_ > 1;
    digits_ *= large ? 1 / kStep : kStep;
    scale_ = is_zero() ? 0 : scale_ + (large ? 1 : -1);
  }

  /// The number is `digits_` times `kStep` to the power of `scale_`.
  double digits_ = 0;
  std::int64_t scale_ = 0;
};

}  // namespace animbus::exact
