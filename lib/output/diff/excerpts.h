#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace animbus {

/// Of long texts, the words around those in which they differ, with `…` for the rest.
std::pair<std::string, std::string> differing_excerpts(std::string_view before,
                                                       std::string_view after);

}  // namespace animbus
