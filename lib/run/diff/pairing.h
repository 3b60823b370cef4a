#pragma once

#include <span>
#include <vector>

#include "run/diff/snapshot.h"

namespace animbus {

/// One result before and after. One that was added or removed has a null.
struct SnapshotPair {
  const Snapshot* before = nullptr;
  const Snapshot* after = nullptr;
};

/// Pairs results by scene, scenario and `set`, allowing for a renamed file or scene and an edited
/// `set`; two lone results are always a pair. They come in the order of `after`, and those that
/// were removed come last.
std::vector<SnapshotPair> pair_up(std::span<const Snapshot> before,
                                  std::span<const Snapshot> after);

}  // namespace animbus
