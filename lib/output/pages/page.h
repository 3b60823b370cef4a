#pragma once

#include <string_view>

#include "base/json.h"
#include "base/text.h"
#include "output/pictures/layout.h"

namespace animbus {

/// As `kRoomOnPage`, with the names and details that a picked node shows.
inline constexpr Room kRoomWhenPicked = {600, kRoomOnPage.label_width, kRoomOnPage.label_lines};

/// Fills in one of assets.h. Every text in `data` is made printable.
void write_page(std::string_view assets, std::string_view title, const Json& data, const Sink& out);

/// A `Graph` of web/data.js.
Json graph_json(const Scene& scene, const Diagram& diagram, const Layout& layout);

/// `each` of every item.
template <class Items, class Each>
Json::Array json_array(const Items& items, Each each) {
  Json::Array array;
  array.reserve(std::size(items));
  for (const auto& item : items) array.emplace_back(each(item));
  return array;
}

template <class Items>
Json::Array json_array(const Items& items) {
  return Json::Array(std::begin(items), std::end(items));
}

}  // namespace animbus
