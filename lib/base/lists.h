#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

// Whole-list forms of what the standard library does only with pairs of iterators.

namespace animbus {

template <class List, class Item>
constexpr bool contains(const List& list, const Item& item) {
  return std::find(std::begin(list), std::end(list), item) != std::end(list);
}

template <class List, class More>
void append(List& list, const More& more) {
  list.insert(list.end(), std::begin(more), std::end(more));
}

/// `each` of every item.
template <class List, class Each>
auto transformed(const List& list, Each each) {
  std::vector<decltype(each(*std::begin(list)))> all;
  all.reserve(std::size(list));
  for (const auto& item : list) all.push_back(each(item));
  return all;
}

template <class Item>
void add_once(std::vector<Item>& list, const Item& item) {
  if (!contains(list, item)) list.push_back(item);
}

template <class Item>
void sort_unique(std::vector<Item>& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace animbus
