#pragma once

#include <vector>

#include "run/diff/pairing.h"

namespace animbus {

/// A check, a promise or "no run faults" that fails on either side, or is no longer judged.
struct CheckChange {
  enum class Kind : std::uint8_t { now_fails, still_fails, no_longer_judged, now_passes };

  Kind kind = Kind::now_fails;
  /// Null on a side that lacks it.
  const Snapshot::Verdict* before = nullptr;
  const Snapshot::Verdict* after = nullptr;

  const Snapshot::Verdict& latest() const { return after != nullptr ? *after : *before; }
};

std::vector<CheckChange> compare_checks(const SnapshotPair& pair);

}  // namespace animbus
