#pragma once

#include <array>
#include <cstdint>

#include "engine/code.h"

namespace animbus {

/// One instruction of a table, in one cache line. It does a little, and goes on to one of the ops
/// that stand side by side at `next`.
struct alignas(64) TableOp {
  static constexpr std::int64_t kWidestRange = 64;
  static constexpr std::size_t kWidestPick = 4;
  static constexpr std::size_t kPhaseBits = 32;

  enum class Code : std::uint8_t {
    // These first add their `steps` to the run.
    flip,    ///< Draws one of two.
    pick,    ///< Draws one of a few.
    commit,  ///< Goes to `next`.
    end,

    search,  ///< Draws by the running sums in `list`.
    test,    ///< Is `variable` between `change.low` and `change.high`? No, yes.

    // The first successor of these is for a run that they end.
    shift,
    shift_drawn,
    scale,
    execute,       ///< The instruction `index`.
    evaluate,      ///< The condition `index`: no, yes.
    roll,          ///< The chance `index`: no, yes.
    weigh,         ///< Is the weight `index` above 0: no, yes.
    pick_weighed,  ///< Draws among roads; `list` has each one's weight, as an `Operand`'s two
                   ///< words.
    start_timeline,
    pass_time,   ///< See `Passage`. The cursor plays the timeline, if there is one.
    race,        ///< The same, against the wait that the table's own timeline is in.
    wait,        ///< Begins a wait of the seconds `index`. Does it take time: no, yes.
    wait_drawn,  ///< Begins a wait of the seconds in `change`, which are above 0.

    // These test promises, so they work after the run has ended too, and never end it.
    watch,          ///< The condition `index`: it would fault, no, yes.
    test_clock,     ///< As `test`, for a clock.
    restart_clock,  ///< Sets the clock `variable` to 0.

    // These give the measure `index` a new value, likewise.
    note,   ///< The one in `measured`.
    gauge,  ///< What it has by the loose variables.

    // The cursor stops at these.
    hole,       ///< Not recorded yet.
    visit,      ///< The last commit entered phases that have no bit in `phases`.
    hand_over,  ///< The stepper takes the run from here.
  };

  enum Successor { kEnded, kNo, kYes };
  /// In a `race`, the wait ends at `kStopsOnTheWay` and `kBothEnd`.
  enum Passage { kStopsOnTheWay = 1, kGetsThere, kBothEnd, kTooNearTheLimit };

  /// Whole steps of the stepper, and the draw that the next one begins with.
  struct Steps {
    /// Loops in the high half, work in the low.
    std::uint64_t counts;
    /// How much later the stretch at hand ends than the last one did.
    Fixed seconds;
    /// The tallies are worked out from this afterwards.
    std::uint64_t uses;
    /// The answer is the draw scaled to `range`, plus the number of these that it exceeds. Of a
    /// `commit`, the first is 0 if a new stretch has begun.
    std::array<std::uint64_t, kWidestPick - 1> thresholds;
  };

  /// `variable = (variable & kept) + amount + below(options) * unit`, or `variable *= amount`.
  struct Change {
    /// The results that need no clamping and end nothing.
    Fixed low;
    Fixed high;
    Fixed kept;
    Fixed amount;
    std::int64_t options;
    Fixed unit;
  };

  struct Stretch {
    /// From the last point that the table knows to the next.
    Fixed seconds;
    /// All that has passed here.
    UInt128 sum;
  };

  struct Measured {
    /// How much later it is than the end of the stretch that the meters have counted.
    Fixed seconds;
    bool has_value;
    Fixed value;
  };

  struct List {
    const Fixed* sums;
    std::size_t size;
  };

  Code code = Code::hole;
  /// Of a `pick`, see `thresholds`. Of an `end`, its number among the known ends, or 0.
  std::uint16_t range = 0;
  union {
    /// A bit for each phase that `steps` enter.
    std::uint32_t phases = 0;
    VarId variable;
    std::int32_t index;
  };
  TableOp* next = nullptr;
  union {
    Steps steps = {};
    Change change;
    Stretch stretch;
    Measured measured;
    List list;
  };

  bool has_steps() const { return code <= Code::end; }
  bool has_list() const { return code == Code::search || code == Code::pick_weighed; }
  bool passes_time() const { return code == Code::pass_time || code == Code::race; }
};

static_assert(sizeof(TableOp) == 64);

}  // namespace animbus
