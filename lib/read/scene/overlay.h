#pragma once

#include <memory_resource>
#include <span>
#include <string_view>

#include "read/yaml/tree.h"

// Makes YAML trees of others. The parts that stay as they were are shared, with their spans.

namespace animbus::reading {

/// The value of a key of the format, in any letter case; else a null.
const YamlNode& field_of(const YamlNode& map, std::string_view key);

/// The entries of a list, or the one value that stands alone.
std::span<const YamlNode> one_or_more(const YamlNode& node);

YamlNode map_of(std::span<const YamlEntry> entries, Span span, std::pmr::memory_resource& memory);

/// Lays each scene over those before it. What is malformed or given twice in one of them stays so,
/// for the reader to report.
YamlNode overlay_scenes(std::span<const YamlNode* const> scenes, std::pmr::memory_resource& memory);

}  // namespace animbus::reading
