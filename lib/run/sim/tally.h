#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <vector>

#include "engine/outcome.h"
#include "model/scene.h"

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

  explicit Tally(const Scene& scene);

  std::array<OutcomeSum, kOutcomeCount> outcomes{};
  /// By `CellId`.
  std::vector<std::uint64_t> arrivals;
  LoopCounts loops;
  Int128 time = 0;
  Fixed shortest = kMaxFixed;
  Fixed longest = 0;
  std::vector<PhaseSum> phases;
  std::vector<std::uint64_t> roads;
  /// By `VarId`: final values, for the reported variables.
  std::vector<Int128> variables;
  /// Beside `Scene::promises`: the runs that break each.
  std::vector<OutcomeSum> promises;

  /// Counts how a run ended in `cell`, or several alike; what they did on the way is counted
  /// elsewhere.
  [[gnu::always_inline]] void add_run(std::uint64_t run, Ending ending, CellId cell,
                                      std::uint64_t run_loops, Fixed run_time,
                                      std::uint64_t times = 1) {
    outcomes[index_of(outcome_of(ending))].add({times, run});
    if (ending == Ending::depot) arrivals[cell] += times;
    loops.add(run_loops, times);
    time += Int128{run_time} * times;
    shortest = std::min(shortest, run_time);
    longest = std::max(longest, run_time);
  }

  std::uint64_t runs() const;
  void add(const Tally& other);
  bool operator==(const Tally&) const = default;
};

}  // namespace animbus
