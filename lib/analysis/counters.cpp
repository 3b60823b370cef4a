#include "analysis/counters.h"

#include <numeric>

#include "model/walk.h"

namespace animbus {

Counters::Counters(const Program& program, const Bounds& bounds, const std::vector<Writes>& writes)
    : program_(program), bounds_(bounds), writes_(writes), reads_(writes.size()) {
  for (VarId id = 0; id < std::ssize(writes); ++id) {
    const Writes& of = writes[id];
    const bool is_own_number =
        id >= kBuiltinCount && variable_at(*program.scene, id).type == Type::number;
    const bool goes_both_ways = of.steps.low < 0 && of.steps.high > 0;
    reads_[id].is_exact =
        !(is_own_number || is_meter(id) || id == kPhaseTime) || of.is_scaled || goes_both_ways;
  }
}

void Counters::note(const Read& read) {
  Reads& reads = reads_[read.variable];
  const Writes& writes = writes_[read.variable];
  if (read.within) {
    reads.changes.insert(reads.changes.end(), {read.within->low, read.within->high + 1});
    reads.edge = std::max(reads.edge,
                          settles_at(writes.steps.low < 0 ? mirrored(*read.within) : *read.within));
    return;
  }
  reads.in_expressions = true;
  if (reads.is_exact || note_remainder(read)) return;
  const std::optional<Fixed> settled = settles_at(program_, bounds_, read, writes);
  reads.is_exact = !settled;
  if (!settled) return;
  settled_reads[read.path.back()] = *settled;
  reads.edge = std::max(reads.edge, *settled);
}

bool Counters::note_remainder(const Read& read) {
  constexpr Fixed kLongestPeriod = kOne * kOne;
  if (read.path.size() < 2) return false;
  const Node& above = program_.nodes[read.path[read.path.size() - 2]];
  if (above.op != Op::modulo || above.a != read.path.back()) return false;
  const Interval divisor = bounds_.of({above.b});
  if (!is_point(divisor) || divisor.low <= 0) return false;
  Fixed& period = reads_[read.variable].period;
  const Int128 multiple = Int128{period / std::gcd(period, divisor.low)} * divisor.low;
  if (multiple > kLongestPeriod) return false;
  period = static_cast<Fixed>(multiple);
  return true;
}

Fold Counters::fold_of(VarId variable) const {
  const Reads& reads = reads_[variable];
  const Variable& declared = variable_at(*program_.scene, variable);
  const bool falls = writes_[variable].steps.low < 0;
  const Interval range =
      falls ? mirrored({declared.min, declared.max}) : Interval{declared.min, declared.max};
  const bool is_periodic = reads.period != 1;
  // A counter that is stopped by its range goes round no more.
  if (reads.is_exact || (is_periodic && range.high < kMaxFixed)) return {};
  const Fixed edge = is_periodic && reads.edge == -kMaxFixed ? 0 : reads.edge;
  return {std::max(edge, range.low), reads.period, falls};
}

std::optional<std::vector<Fixed>> Counters::steps_of(VarId variable) const {
  const Reads& reads = reads_[variable];
  if (reads.is_exact || reads.in_expressions || writes_[variable].steps != point(0))
    return std::nullopt;
  std::vector<Fixed> changes = reads.changes;
  distinct_since(changes, 0);
  return changes;
}

}  // namespace animbus
