#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "run/sim/runner.h"
#include "run/sim/table/cursor.h"
#include "run/sim/table/recorder.h"

namespace animbus {

/// What a table has saved and cost so far, in units of work on the stepper.
struct TableAccount {
  /// The part of the stepper's work that is put into the table on trust.
  static constexpr std::int64_t kInvestedPart = 10;

  /// A table is used, and may grow, while this is above 0.
  std::int64_t balance = 0;
  /// Those that never needed the stepper.
  std::uint64_t runs_in_table = 0;
};

/// One table, and the way of runs through it. What they do is summed in `runner`, and in the
/// table's counters until `add_uses_to`.
class TableEngine {
 public:
  TableEngine(const Program& program, std::uint64_t seed, Looseness looseness, std::size_t capacity,
              Runner& runner, TableAccount& account);

  bool is_usable() const;
  const TablePlan& plan() const { return plan_; }
  const Table& table() const { return table_; }

  /// Returns the first run that it has not made: it stops after any that left the table or added to
  /// it. Throws `TooMuchWork`.
  std::uint64_t run(std::uint64_t first, std::uint64_t end);
  void add_uses_to(Tally& tally) const;

 private:
  using Code = TableOp::Code;
  using Totals = TableCursor::Totals;

  /// With fixed meters: an `end` that a run has reached, and how many more have since.
  struct KnownEnd {
    const TableOp* op = nullptr;
    Totals totals;
    std::uint64_t repeats = 0;
  };

  // These make runs until one leaves the table, and return its number.
  std::uint64_t run_on_cursor(std::uint64_t first, std::uint64_t end);
  template <Code kDraw, bool kIsWatched>
  std::uint64_t run_metered(std::uint64_t first, std::uint64_t end);
  template <Code kDraw>
  std::uint64_t run_unmetered(std::uint64_t first, std::uint64_t end);

  /// Returns whether the table had all of the run.
  bool finish_on_cursor(std::uint64_t number, TableOp* op, SeededChance chance, TableMeters meters);
  void finish_slowly(std::uint64_t number, TableOp* op);
  void count_end(std::uint64_t number, Ending ending, const TableOp& op, const Totals& totals);
  /// The table's counters know how many runs broke a promise, but not which.
  void note_first_breaks(std::uint64_t number, const TableOp& end);
  void count_cursors_end(std::uint64_t number, TableOp& op);
  void reach_phases(std::uint64_t number, std::span<const TallyEvent> events,
                    bool only_without_bit);
  std::int64_t checked_work(std::uint64_t number, std::int64_t work);
  TableOp* fill(TableOp* hole, bool may_grow);
  TableOp* detour_of(TableOp* op);
  void hand_over(std::uint64_t number, const Table::Handover& handover,
                 std::span<const TallyEvent> events);

  const Program& program_;
  std::uint64_t seed_;
  Runner& runner_;
  TableAccount& account_;
  Tally& sums_;
  TablePlan plan_;
  Table table_;
  TableCursor cursor_;
  TableRecorder recorder_;
  std::vector<Fixed> start_values_;
  TableOp* start_;
  /// For each byte of `TableOp::phases`: how many runs ended in the table with each value of it.
  std::array<std::array<std::uint64_t, 256>, TableOp::kPhaseBits / 8> runs_by_phases_{};
  RecentValues times_;
  std::vector<KnownEnd> known_ends_;
  State state_;
  /// The work of the runs that have ended in the table since `run` began.
  std::int64_t saved_ = 0;
};

}  // namespace animbus
