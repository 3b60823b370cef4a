#include "run/sim/value_counts.h"

#include <algorithm>
#include <cstdlib>

namespace animbus {
namespace {

/// The first four digits, and how many follow. Rounding to three digits changes only between bars.
std::int32_t bar_number(Fixed value) {
  constexpr std::int32_t kFiveDigits = 10'000;
  auto digits = static_cast<std::uint64_t>(std::abs(value));
  std::int32_t dropped = 0;
  for (; digits >= std::uint64_t{kFiveDigits} * 100; digits /= 1000) dropped += 3;
  for (; digits >= kFiveDigits; digits /= 10) ++dropped;
  const std::int32_t number = dropped * kFiveDigits + static_cast<std::int32_t>(digits);
  return value < 0 ? -number : number;
}

}  // namespace

void ValueCounts::add(Fixed value, std::uint64_t runs) {
  sum += Int128{value} * runs;
  min = std::min(min, value);
  max = std::max(max, value);
  add_bar({value, runs});
}

void ValueCounts::add(const ValueCounts& other) {
  sum += other.sum;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
  for (const auto& [number, bar] : other.bars_) add_bar(bar);
}

void ValueCounts::add_bar(Bar bar) {
  Bar& own = bars_[bar_number(bar.lowest)];
  own.lowest = std::min(own.lowest, bar.lowest);
  own.runs += bar.runs;
}

std::vector<ValueCounts::Bar> ValueCounts::bars() const {
  std::vector<Bar> all;
  all.reserve(bars_.size());
  for (const auto& [number, bar] : bars_) all.push_back(bar);
  std::ranges::sort(all, {}, &Bar::lowest);
  return all;
}

void RecentValues::add_rest_to(ValueCounts& counts) const {
  for (const auto& [value, runs] : slots_) {
    if (runs != 0) counts.add(value, runs);
  }
}

}  // namespace animbus
