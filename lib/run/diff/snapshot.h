#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "run/diff/distribution.h"
#include "run/diff/noise.h"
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

  /// Where the runs of the outcome `key` end.
  struct Endings {
    std::string key;
    std::vector<Figure> places;
  };

  struct MeasureShot {
    struct Values {
      /// `first`, `final`, `lowest` or `highest`.
      std::string key;
      Distribution values;
    };

    std::string key;
    double reached = kUnknown;
    Figure seconds;
    std::vector<Values> spreads;
  };

  /// Of a check, of a promise, or that no run faults.
  struct Verdict {
    enum class Kind : std::uint8_t { expect, promise, fault };

    Verdict(Kind its_kind, std::string its_name);

    Kind kind;
    /// The check as it is written, or the name of the promise.
    std::string name;
    /// The same however the check is spaced.
    std::string key;
    double value = kUnknown;
    std::optional<bool> passed;
    bool inconclusive = false;
  };

  static constexpr std::uint64_t kBatches = 32;

  std::string file;
  /// For a file of a Git commit: its id, and `REV:path`.
  std::string commit;
  std::string file_in_commit;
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
  Distribution times;
  std::vector<Figure> variables;
  /// Those that are known.
  std::vector<Endings> endings;
  std::vector<MeasureShot> measures;
  std::vector<Verdict> verdicts;
  Premises premises;
  /// The errors of its means were measured.
  bool is_batched = false;
  /// As it is without a sweep. Null for saved results.
  std::shared_ptr<const Study> study;

  /// `locked=true speed=0.5`, in order of name.
  std::string settings;

  bool exact() const { return runs == 0; }
  /// The key of the layer that has the phase with this key; empty for one of the bus.
  std::string_view layer_of(std::string_view phase) const;
  /// One of its means, with the spread that the batches show, if any.
  SpreadMean batched(const Figure& mean) const;
  /// Works out what follows from the rest: `settings`, `times`, the verdict on faults, and a spread
  /// for a time that lacks one.
  void complete();
};

/// Calls `visit(before, after)` for each key of either list, with null where one lacks it.
template <class Item, class Visit>
void for_each_key(const std::vector<Item>& before, const std::vector<Item>& after, Visit visit) {
  std::multimap<std::string_view, const Item*> left;
  for (const Item& item : before) left.emplace(item.key, &item);
  const Item* const none = nullptr;
  for (const Item& item : after) {
    const auto node = left.extract(item.key);
    visit(node ? node.mapped() : none, &item);
  }
  for (const Item& item : before) {
    if (left.extract(item.key)) visit(&item, none);
  }
}

/// The same with references, where a figure that one list lacks is 0.
template <class Visit>
void for_each_figure(const std::vector<Snapshot::Figure>& before,
                     const std::vector<Snapshot::Figure>& after, Visit visit) {
  for_each_key(before, after, [&](const Snapshot::Figure* old, const Snapshot::Figure* now) {
    const Snapshot::Figure absent{(old != nullptr ? old : now)->key, 0, 0.0};
    visit(old != nullptr ? *old : absent, now != nullptr ? *now : absent);
  });
}

/// A sampled result comes with its tally.
Snapshot snapshot_of(const Result& result, const Tally* tally = nullptr);

/// Simulates the runs up to `batch.end`. Throws `TooMuchWork`.
Snapshot take_snapshot(const Study& study, const Batch& batch);

}  // namespace animbus
