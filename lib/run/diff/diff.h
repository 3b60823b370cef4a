#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/diff/pairing.h"

namespace animbus {

/// A figure that is not the same in both results.
struct Difference {
  enum class Kind : std::uint8_t { outcome, depot, promise, loops, time, share, reached, seconds };

  Kind kind = Kind::outcome;
  /// Of the outcome, depot, promise or phase.
  std::string key;
  double before = 0;
  double after = 0;
  /// Adjusted for the number of figures compared. Empty if there is no noise to test against.
  std::optional<double> p_value;
  bool real = true;

  /// As a check names it: `phases.floor/fast.share`.
  std::string metric() const;
};

/// A phase, road, depot or promise that only one of the results has.
struct ScenePart {
  std::string kind;
  std::string key;
};

struct ResultDiff : SnapshotPair {
  std::vector<Difference> differences;
  std::vector<ScenePart> added;
  std::vector<ScenePart> removed;

  bool paired() const { return before != nullptr && after != nullptr; }
  const Snapshot& latest() const { return after != nullptr ? *after : *before; }
  std::size_t real_differences() const;
};

struct Diff {
  static constexpr double kDefaultAlpha = 0.01;

  std::vector<ResultDiff> results;
  /// The most that the chance may be of calling any noise real.
  double alpha = kDefaultAlpha;

  /// A difference is real, or a whole result was added or removed.
  bool changed() const;
};

/// Points into the snapshots. Throws `Failure` if no two of them belong together.
Diff compare(std::span<const Snapshot> before, std::span<const Snapshot> after,
             double alpha = Diff::kDefaultAlpha);

}  // namespace animbus
