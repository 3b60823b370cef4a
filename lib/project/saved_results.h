#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "run/diff/snapshot.h"

namespace animbus {

/// Whether a file is meant as results, not as a scene, which may be written in JSON too.
bool holds_results(std::string_view path, std::string_view bytes);

/// Reads what `sim`, `solve` or `merge` printed as JSON or JSON Lines. Throws `Failure`.
std::vector<Snapshot> read_snapshots(const std::string& path, std::string_view bytes);

}  // namespace animbus
