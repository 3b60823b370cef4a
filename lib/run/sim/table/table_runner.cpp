#include "run/sim/table/table_runner.h"

#include "run/sim/table/engine.h"

namespace animbus {

TableRunner::TableRunner(const Program& program, std::uint64_t seed, TableOptions options)
    : program_(program),
      seed_(seed),
      options_(options),
      runner_(program, seed),
      account_(std::make_unique<TableAccount>()) {
  // Every rest and handover copies all variables.
  constexpr std::size_t kMostVariables = 1024;
  usable_ = program.ranges.size() <= kMostVariables;
  // Planning takes time in step with the program's size.
  account_->balance =
      options.advance - 4 * (std::ssize(program.nodes) + std::ssize(program.candidates));
}

TableRunner::~TableRunner() = default;

void TableRunner::run(std::uint64_t first, std::uint64_t end) {
  while (first < end) {
    review_engine();
    if (engine_ && account_->balance > 0) {
      first = engine_->run(first, end);
    } else {
      account_->balance += 1 + runner_.run(first++).work / TableAccount::kInvestedPart;
    }
  }
}

Looseness TableRunner::best_looseness() const {
  const Table& table = engine_->table();
  const bool is_large = table.size() > options_.capacity / 8;
  const bool is_full = !table.has_room_for(TableOp::kWidestRange);
  if (options_.looseness == Looseness::nothing) {
    // Once it outgrows the processor's caches, it is no faster than the smaller table.
    return is_large || is_full ? Looseness::continuous : Looseness::nothing;
  }
  if (options_.looseness == Looseness::everything || is_full ||
      (is_large && account_->balance <= 0)) {
    return Looseness::everything;
  }
  const bool has_proved_itself =
      !is_large && account_->runs_in_table >= options_.runs_before_fixing;
  return has_proved_itself && engine_->plan().could_fix_meters && !tried_fixed_meters_
             ? Looseness::nothing
             : Looseness::continuous;
}

void TableRunner::review_engine() {
  if (const Looseness best = engine_ ? best_looseness() : options_.looseness;
      best != options_.looseness) {
    engine_->add_uses_to(runner_.sums());
    engine_.reset();
    options_.looseness = best;
    account_->balance = std::max(account_->balance, options_.advance);
  }
  if (engine_ || !usable_ || account_->balance <= 0) return;
  tried_fixed_meters_ |= options_.looseness == Looseness::nothing;
  engine_ = std::make_unique<TableEngine>(program_, seed_, options_.looseness, options_.capacity,
                                          runner_, *account_);
  usable_ = engine_->is_usable();
  if (!usable_) engine_.reset();
}

Tally TableRunner::tally() const {
  Tally sums = runner_.sums();
  if (engine_) engine_->add_uses_to(sums);
  return runner_.completed(std::move(sums));
}

std::uint64_t TableRunner::runs_in_table() const { return account_->runs_in_table; }

}  // namespace animbus
