#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "read/yaml/tree.h"

// Work on YAML as text, where yaml-cpp falls short: it tells, for one, only where a node begins.

namespace animbus {

/// Past white space and comments.
std::size_t skip_yaml_space(std::string_view text, std::size_t at);

/// Of the quoted scalar that begins at `open`; `npos` if it has none.
std::size_t closing_quote(std::string_view text, std::size_t open);

/// The style of the scalar that begins at `at` and is not plain.
YamlNode::Style quoting_at(std::string_view text, std::size_t at);

/// Follows `value` through the scalar that is written at `at`, and returns the scalar's end.
/// Appends to `offsets`, if given, where each byte of `value` stands.
std::size_t follow_scalar(std::string_view text, std::size_t at, YamlNode::Style style,
                          std::string_view value, std::vector<std::uint32_t>* offsets = nullptr);

/// The text as yaml-cpp needs it, with every offset unchanged.
std::string prepared_for_parser(std::string_view text);

/// Where `depth` brackets first seem to be open, or `npos`.
std::size_t find_bracket_depth(std::string_view text, std::size_t depth);

/// One line of text as a quoted scalar.
std::string yaml_quoted(std::string_view text);

}  // namespace animbus
