#include "run/sim/value_counts.h"

namespace animbus {

void ValueCounts::add(const ValueCounts& other) {
  sum += other.sum;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
  for (const std::vector<Bar>& page : other.pages_) {
    for (const Bar& bar : page) {
      if (bar.runs > 0) add_bar(bar);
    }
  }
}

void ValueCounts::add_page(std::size_t page) {
  pages_.resize(std::max(pages_.size(), page + 1));
  pages_[page].resize(kPage);
}

std::vector<ValueCounts::Bar> ValueCounts::bars() const {
  std::vector<Bar> all;
  for (const std::vector<Bar>& page : pages_)
    std::ranges::copy_if(page, std::back_inserter(all), [](Bar bar) { return bar.runs > 0; });
  std::ranges::sort(all, {}, &Bar::lowest);
  return all;
}

}  // namespace animbus
