#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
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

  /// `runs` is above 0.
  void add(Fixed value, std::uint64_t runs = 1);
  void add(const ValueCounts& other);
  /// Leaves the sum and the extremes alone.
  void add_bar(Bar bar);

  /// Rising.
  std::vector<Bar> bars() const;
  bool operator==(const ValueCounts&) const = default;

 private:
  std::unordered_map<std::int32_t, Bar> bars_;
};

/// Stands before a `ValueCounts` where few values come again and again, and is quicker for those.
class RecentValues {
 public:
  [[gnu::always_inline]] void add(Fixed value, ValueCounts& behind) {
    constexpr std::uint64_t kMixer = 0x9e37'79b9'7f4a'7c15;
    Slot& slot = slots_[static_cast<std::uint64_t>(value) * kMixer >> (64 - kBits)];
    if (slot.value != value) [[unlikely]] {
      if (slot.runs != 0) behind.add(slot.value, slot.runs);
      slot = {value, 0};
    }
    ++slot.runs;
  }

  /// Those that it has not passed on.
  void add_rest_to(ValueCounts& counts) const;

 private:
  static constexpr int kBits = 12;

  struct Slot {
    Fixed value = 0;
    std::uint64_t runs = 0;
  };

  std::array<Slot, 1 << kBits> slots_{};
};

}  // namespace animbus
