#pragma once

#include <cstdint>

#include "run/sim/seeded_chance.h"
#include "run/sim/table/op.h"

namespace animbus {

/// What is left of a run's limits. While neither is negative, the next step of the stepper cannot
/// meet a limit, so a run can always be handed over at a rest.
struct TableMeters {
  /// As in `TableOp::Steps::counts`.
  std::uint64_t counts_left = 0;
  Fixed seconds_left = 0;
  /// Those entered so far.
  std::uint32_t phases = 0;

  /// False, and nothing is added, if that would come too near a limit.
  bool add_steps(TableOp& op) {
    constexpr std::uint64_t kSignBits = 0x8000'0000'8000'0000;
    const std::uint64_t counts = counts_left - op.steps.counts;
    if ((counts & kSignBits) != 0) [[unlikely]]
      return false;
    const Fixed seconds = seconds_left - op.steps.seconds;
    if (seconds < 0) [[unlikely]]
      return false;
    counts_left = counts;
    seconds_left = seconds;
    phases |= op.phases;
    ++op.steps.uses;
    return true;
  }
};

/// Stands in for the meters in a table whose states include them.
struct UseCounter {
  /// -1 takes a walk back.
  int change = 1;

  bool add_steps(TableOp& op) const {
    op.steps.uses += change;
    return true;
  }
};

/// Where a `kDraw` leads. It has no branch that depends on the draw.
template <TableOp::Code kDraw>
inline TableOp* after_draw(const TableOp& op, SeededChance& chance) {
  const std::uint64_t draw = chance.next();
  const auto& thresholds = op.steps.thresholds;
  std::int64_t answer = draw > thresholds[0] ? 1 : 0;
  if constexpr (kDraw == TableOp::Code::pick) {
    __builtin_prefetch(op.next);
    __builtin_prefetch(op.next + 1);
    answer += SeededChance::below(draw, op.range) + (draw > thresholds[1] ? 1 : 0) +
              (draw > thresholds[2] ? 1 : 0);
  }
  return op.next + answer;
}

/// All that a finite scene runs: it goes on while the ops are `kDraw`s and no limit is near.
template <TableOp::Code kDraw, class Meters>
inline TableOp* follow_draws(TableOp* op, SeededChance& chance, Meters&& meters) {
  while (op->code == kDraw && meters.add_steps(*op)) op = after_draw<kDraw>(*op, chance);
  return op;
}

}  // namespace animbus
