#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

// What C++23 has for lists, and C++20 lacks.

namespace animbus {

template <class List, class Item>
constexpr bool contains(const List& list, const Item& item) {
  return std::find(std::begin(list), std::end(list), item) != std::end(list);
}

template <class Item, class List>
void append(std::vector<Item>& list, const List& more) {
  list.insert(list.end(), std::begin(more), std::end(more));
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
