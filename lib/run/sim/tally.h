#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <vector>

#include "engine/outcome.h"
#include "model/place.h"
#include "run/sim/readings.h"
#include "run/sim/value_counts.h"

namespace animbus {

/// How many runs had each number of loops.
class LoopCounts {
 public:
  void add(std::uint64_t loops, std::uint64_t runs = 1) {
    if (loops < small_.size()) [[likely]] {
      small_[loops] += runs;
    } else {
      add_rare(loops, runs);
    }
  }

  /// Rising, with no zero count.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> bars() const;
  bool operator==(const LoopCounts& other) const { return bars() == other.bars(); }

 private:
  void add_rare(std::uint64_t loops, std::uint64_t runs);

  std::vector<std::uint64_t> small_;
  std::map<std::uint64_t, std::uint64_t> large_;
};

/// Sums over runs. They are integers, so adding them up in any order gives the same result.
struct Tally {
  static constexpr std::uint64_t kNoRun = std::numeric_limits<std::uint64_t>::max();

  struct OutcomeSum {
    std::uint64_t count = 0;
    std::uint64_t first_run = kNoRun;

    void add(const OutcomeSum& other) {
      count += other.count;
      first_run = std::min(first_run, other.first_run);
    }
    bool operator==(const OutcomeSum&) const = default;
  };

  struct PhaseSum {
    std::uint64_t loops = 0;
    std::uint64_t entries = 0;
    std::uint64_t reached = 0;
    Int128 seconds = 0;

    bool operator==(const PhaseSum&) const = default;
  };

  /// Those of a condition, then those of a number.
  struct MeasureSum {
    ValueCounts first;
    Int128 seconds = 0;
    ValueCounts final;
    ValueCounts lowest;
    ValueCounts highest;

    static constexpr std::array kCounts = {&MeasureSum::first, &MeasureSum::final,
                                           &MeasureSum::lowest, &MeasureSum::highest};

    [[gnu::always_inline]] void add(const Reading& reading, bool is_condition) {
      if (is_condition) {
        if (reading.first != kNever) first.add(reading.first);
        seconds += reading.seconds;
      } else if (reading.has_extremes()) {
        if (reading.last) final.add(*reading.last);
        lowest.add(reading.lowest);
        highest.add(reading.highest);
      }
    }
    bool operator==(const MeasureSum&) const = default;
  };

  explicit Tally(const Scene& scene);

  std::array<OutcomeSum, kOutcomeCount> outcomes{};
  /// By `place_number`, and by outcome.
  std::vector<std::array<std::uint64_t, kOutcomeCount>> ends;
  LoopCounts loops;
  ValueCounts time;
  std::vector<PhaseSum> phases;
  std::vector<std::uint64_t> roads;
  /// By `VarId`: final values, for the reported variables.
  std::vector<Int128> variables;
  /// Beside `Scene::promises`: the runs that break each.
  std::vector<OutcomeSum> promises;
  /// Beside `Scene::measures`.
  std::vector<MeasureSum> measures;
  /// False if it holds runs of a release that kept only the places of arrivals, and no bars of
  /// time.
  bool is_detailed = true;

  /// Counts how a run ended at the place with that number. Its time, and what it did on the way,
  /// are counted elsewhere.
  [[gnu::always_inline]] void add_end(std::uint64_t run, Ending ending, std::int32_t place,
                                      std::uint64_t run_loops) {
    const std::size_t outcome = index_of(outcome_of(ending));
    outcomes[outcome].add({1, run});
    ++ends[place][outcome];
    loops.add(run_loops);
  }

  /// Counts those of a run that has ended.
  void add_readings(const Scene& scene, const Readings& readings);

  std::uint64_t runs() const;
  void add(const Tally& other);
  bool operator==(const Tally&) const = default;
};

}  // namespace animbus
