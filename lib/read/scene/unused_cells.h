#pragma once

#include <memory_resource>
#include <span>

#include "read/expr/parse.h"
#include "read/yaml/tree.h"

namespace animbus::reading {

/// `scene` without the stages and depots that none of `own` has and no chain of roads leads to.
/// `own` are those of its parts that are no libraries.
YamlNode without_unused_cells(const YamlNode& scene, std::span<const YamlNode* const> own,
                              LeftOut& left_out, std::pmr::memory_resource& memory);

}  // namespace animbus::reading
