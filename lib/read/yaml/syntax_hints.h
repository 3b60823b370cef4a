#pragma once

#include <cstddef>
#include <optional>

#include "base/diagnostic.h"

namespace animbus::reading {

/// yaml-cpp says where it gave up, which is often lines after the cause. This skims `document` for
/// the first of the usual slips that begins before `limit`.
std::optional<Diagnostic> first_yaml_slip(Span document, std::size_t limit);

}  // namespace animbus::reading
