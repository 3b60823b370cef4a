#pragma once

#include <cstdint>
#include <memory>

#include "run/sim/table/cursor.h"
#include "run/sim/table/table.h"

namespace animbus {

/// Fills the holes of a table by watching the stepper.
///
/// It replays the step that a hole belongs to with the answers that lead there. Each further
/// question becomes an op, which the cursor runs at once for the true answer. The step, and those
/// after it that ask nothing, then become one op that counts them.
class TableRecorder {
 public:
  TableRecorder(const Program& program, const TablePlan& plan, Table& table, TableCursor& cursor);
  ~TableRecorder();

  /// The first op of every run; null if runs end before they start.
  TableOp* start();

  /// Plays the cursor's run to the end of the step, and returns the op to go on with. Where the
  /// table may not grow or cannot hold the step, it returns null, and the step is in `unrecorded`.
  TableOp* fill(TableOp* hole, bool may_grow);

  struct Step {
    Table::Handover handover;
    std::vector<TallyEvent> events;
  };
  const Step& unrecorded() const;

  /// The work of the stepper in the last `fill`.
  std::int64_t last_work() const;

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace animbus
