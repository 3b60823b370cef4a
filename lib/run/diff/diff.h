#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/diff/checks.h"
#include "run/diff/difference.h"
#include "run/diff/edit_list.h"

namespace animbus {

/// A phase, road, depot or promise that only one of the results has.
struct ScenePart {
  std::string kind;
  std::string key;
};

struct ResultDiff : SnapshotPair {
  std::vector<CheckChange> checks;
  /// Of the main figures, which alone say whether the result has changed.
  std::vector<Difference> differences;
  std::vector<Difference> details;
  std::vector<ScenePart> added;
  std::vector<ScenePart> removed;

  bool paired() const { return before != nullptr && after != nullptr; }
  const Snapshot& latest() const { return after != nullptr ? *after : *before; }
  std::size_t real_differences() const;
  std::size_t real_details() const;
};

struct Diff {
  static constexpr double kDefaultAlpha = 0.01;

  std::vector<ResultDiff> results;
  /// Empty if a side is saved results.
  std::optional<EditList> edits;
  /// The most that the chance may be of calling any noise in the main figures real, and as much
  /// again for the details.
  double alpha = kDefaultAlpha;
  /// What could not be run on either side, in a line each.
  std::vector<std::string> not_run;

  /// A difference in the main figures is real, or a whole result was added or removed.
  bool changed() const;
  std::size_t count(CheckChange::Kind kind) const;
};

/// Points into the snapshots.
Diff compare(std::span<const Snapshot> before, std::span<const Snapshot> after,
             double alpha = Diff::kDefaultAlpha);

}  // namespace animbus
