#pragma once

#include <cstdint>
#include <memory>

#include "run/sim/runner.h"
#include "run/sim/table/plan.h"

namespace animbus {

class TableEngine;
struct TableAccount;

/// For tests, which need every path taken on small scenes.
struct TableOptions {
  /// In ops of about a hundred bytes.
  std::size_t capacity = 1 << 16;
  Looseness looseness = Looseness::continuous;
  /// The work that may go into the table before it has saved any.
  std::int64_t advance = 20'000;
  /// The runs that a finite table must have served before one with fixed meters is tried.
  std::uint64_t runs_before_fixing = 200'000;
};

/// Gives the same tally as `Runner`, but faster: it records what the stepper does in a table, as
/// regular-expression engines do, and sends later runs through that. It leaves runs to the stepper
/// while the table has cost more than it has saved, and tries another kind where one does not suit.
class TableRunner {
 public:
  TableRunner(const Program& program, std::uint64_t seed, TableOptions options = {});
  ~TableRunner();

  /// The runs `first` up to `end`, which are later than all before. Throws `TooMuchWork`.
  void run(std::uint64_t first, std::uint64_t end);
  Tally tally() const;
  /// How many runs never needed the stepper.
  std::uint64_t runs_in_table() const;

 private:
  Looseness best_looseness() const;
  void review_engine();

  const Program& program_;
  std::uint64_t seed_;
  TableOptions options_;
  Runner runner_;
  std::unique_ptr<TableAccount> account_;
  std::unique_ptr<TableEngine> engine_;
  bool usable_;
  bool tried_fixed_meters_ = false;
};

}  // namespace animbus
