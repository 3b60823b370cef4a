#pragma once

#include <span>
#include <vector>

#include "base/source.h"

namespace animbus {

/// Takes out the scalars at these spans, each of which is a key's value or an item of it. The key
/// goes with its last. It takes one from each list; call it again for the others.
/// Each edit is within a line, and spares its comment.
std::vector<Edit> removal_of(const Source& source, std::span<const Span> unwanted);

}  // namespace animbus
