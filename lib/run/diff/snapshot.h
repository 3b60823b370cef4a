#pragma once

#include <optional>
#include <string>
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
  Json set;
  std::uint64_t seed = 0;
  /// 0 for an exact result.
  std::uint64_t runs = 0;

  /// Their keys.
  std::vector<std::string> layers;
  std::vector<Figure> outcomes;
  std::vector<Figure> depots;
  std::vector<Figure> shares;
  std::vector<Figure> reached;
  std::vector<Figure> seconds;
  std::vector<Figure> roads;
  std::vector<Figure> promises;
  LoopFigures loops;
  TimeFigures time;
  std::optional<double> time_error;

  /// `locked=true speed=0.5`, in order of name.
  std::string settings;

  bool exact() const { return runs == 0; }
  /// The key of the layer that has the phase with this key; empty for one of the bus.
  std::string_view layer_of(std::string_view phase) const;
  /// Works out what follows from the rest: `settings`, and a spread for a time that lacks one.
  void complete();
};

Snapshot snapshot_of(const Result& result);

/// Simulates the runs up to `batch.end`. Throws `TooMuchWork`.
Snapshot take_snapshot(const Study& study, const Batch& batch);

}  // namespace animbus
