#include "run/sim/value_counts.h"

namespace animbus {

void ValueCounts::add(const ValueCounts& other) {
  sum += other.sum;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
  for (const Bar& bar : other.bars_) {
    if (bar.runs > 0) add_bar(bar);
  }
}

void ValueCounts::add_page(std::size_t page) {
  pages_.resize(std::max(pages_.size(), page + 1));
  bars_.resize(bars_.size() + kPage);
  pages_[page] = static_cast<std::uint32_t>(bars_.size());
}

std::vector<ValueCounts::Bar> ValueCounts::bars() const {
  std::vector<Bar> all;
  std::ranges::copy_if(bars_, std::back_inserter(all), [](Bar bar) { return bar.runs > 0; });
  std::ranges::sort(all, {}, &Bar::lowest);
  return all;
}

}  // namespace animbus
