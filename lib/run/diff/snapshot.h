#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "run/figures/result.h"
#include "run/sim/simulate.h"

namespace animbus {

/// The figures of one result that `diff` compares, whether saved or just made.
struct Snapshot {
  struct Figure {
    std::string key;
    /// `kUnknown` for a null.
    double value = kUnknown;
    /// Its standard error, where that was measured on batches of the runs.
    std::optional<double> error;
  };

  static constexpr std::uint64_t kBatches = 32;

  std::string file;
  std::string scene;
  std::string scenario;
  /// `locked=true speed=0.5`, in order of name.
  std::string settings;
  Json set;
  std::uint64_t seed = 0;
  /// 0 for an exact result.
  std::uint64_t runs = 0;

  std::vector<Figure> outcomes;
  std::vector<Figure> depots;
  std::vector<Figure> shares;
  std::vector<Figure> reached;
  std::vector<Figure> roads;
  LoopFigures loops;
  TimeFigures time;
  std::optional<double> time_error;

  bool exact() const { return runs == 0; }
};

/// Whether a file is meant as results, not as a scene, which may be written in JSON too.
bool holds_results(std::string_view path, std::string_view bytes);

/// Reads what `sim`, `solve` or `merge` printed as JSON or JSON Lines. Throws `Failure`.
std::vector<Snapshot> read_snapshots(const std::string& path, std::string_view bytes);

/// Reads one object of it. Throws `Failure`.
Snapshot snapshot_of(const Json& result);

/// Simulates the runs up to `batch.end`. Throws `TooMuchWork`.
Snapshot take_snapshot(const Study& study, const Batch& batch);

}  // namespace animbus
