#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/fixed.h"

namespace animbus {

/// How a value is spread over runs, in memory that does not grow with them. Values that begin with
/// the same four digits share a bar, which keeps the lowest, so the order of adding changes
/// nothing.
class ValueCounts {
 public:
  struct Bar {
    Fixed lowest = kMaxFixed;
    std::uint64_t runs = 0;

    bool operator==(const Bar&) const = default;
  };

  Int128 sum = 0;
  Fixed min = kMaxFixed;
  Fixed max = -kMaxFixed;

  [[gnu::always_inline]] void add(Fixed value) {
    sum += value;
    min = std::min(min, value);
    max = std::max(max, value);
    add_bar({value, 1});
  }
  void add(const ValueCounts& other);
  /// Leaves the sum and the extremes alone.
  [[gnu::always_inline]] void add_bar(Bar bar) {
    const std::size_t number = bar_number(bar.lowest);
    if (number / kPage >= pages_.size() || pages_[number / kPage] == 0) [[unlikely]]
      add_page(number / kPage);
    Bar& own = bars_[pages_[number / kPage] - kPage + number % kPage];
    own.lowest = std::min(own.lowest, bar.lowest);
    own.runs += bar.runs;
  }

  /// Rising.
  std::vector<Bar> bars() const;
  bool operator==(const ValueCounts& other) const {
    return sum == other.sum && min == other.min && max == other.max && bars() == other.bars();
  }

 private:
  /// Bars are made so many at a time.
  static constexpr std::size_t kPage = 256;

  /// The first four digits, how many follow, and the sign. Rounding to three digits changes only
  /// between bars.
  [[gnu::always_inline]] static std::size_t bar_number(Fixed value) {
    const auto size = static_cast<std::uint64_t>(value < 0 ? -value : value);
    const std::size_t rough = std::bit_width(size) * 1233 >> 12;  // Times log10(2).
    const std::size_t digits = rough + (size >= kPowers[rough] ? 1 : 0);
    const std::size_t dropped = std::max<std::size_t>(digits, 4) - 4;
    const auto [factor, shift] = kReciprocals[dropped];
    const auto first_digits =
        static_cast<std::uint64_t>(UInt128{size << 1} * factor >> 64) >> shift;
    return (2 * dropped + (value < 0 ? 1 : 0)) * kPowers[4] + first_digits;
  }
  static constexpr auto kPowers = [] {
    std::array<std::uint64_t, 20> powers = {1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
    return powers;
  }();
  /// Of those powers, exact for 63 bits (Granlund and Montgomery). A division is far slower.
  static constexpr auto kReciprocals = [] {
    std::array<std::pair<std::uint64_t, int>, 16> all;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto bits = static_cast<int>(std::bit_width(kPowers[i] - 1));
      all[i] = {static_cast<std::uint64_t>(((UInt128{1} << (63 + bits)) - 1) / kPowers[i] + 1),
                bits};
    }
    return all;
  }();

  void add_page(std::size_t page);

  /// Where each page ends among `bars_`, or 0 if it has not been made.
  std::vector<std::uint32_t> pages_;
  std::vector<Bar> bars_;
};

}  // namespace animbus
