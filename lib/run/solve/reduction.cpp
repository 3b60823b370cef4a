#include "run/solve/reduction.h"

#include <algorithm>
#include <numeric>

#include "analysis/bounds.h"
#include "run/figures/study.h"

namespace animbus::exact {
namespace {

/// How a program uses one variable.
struct Handling {
  bool written = false;
  bool moved = false;
  bool may_fault = false;
  /// Every write adds to it, or every write takes from it, and no bound is in the way.
  bool only_rises = true;
  bool only_falls = true;
  /// Every write sets it or adds to it, and no bound is in the way.
  bool counts = true;
  std::int32_t reads = 0;
  /// The reads that are `x % CONSTANT`, and a multiple of those constants; 0 if that is too large.
  std::int32_t remainder_reads = 0;
  Fixed period = 1;
};

void note_write(const Program& program, const Bounds& bounds, const Instruction& write,
                Handling& of) {
  using Arithmetic = Instruction::Arithmetic;
  const Interval amount = bounds.of(write.value);
  const Interval range = program.ranges[write.variable];
  const bool adds = write.arithmetic == Arithmetic::add;
  const bool takes = write.arithmetic == Arithmetic::subtract;
  const bool rises =
      range.high == kMaxFixed && ((adds && amount.low >= 0) || (takes && amount.high <= 0));
  const bool falls =
      range.low == -kMaxFixed && ((adds && amount.high <= 0) || (takes && amount.low >= 0));
  of.written = true;
  of.may_fault |= bounds.may_fault(write);
  of.only_rises &= rises;
  of.only_falls &= falls;
  of.counts &= (rises && range.low <= 0) || write.arithmetic == Arithmetic::assign;
  if (write.target != kNone) --of.reads;
}

void note_remainder(Fixed divisor, Handling& of) {
  if (divisor <= 0 || of.period == 0) return;
  const Int128 period = Int128{of.period / std::gcd(of.period, divisor)} * divisor;
  of.period = period <= Int128{kOne} * kOne ? static_cast<Fixed>(period) : 0;
  ++of.remainder_reads;
}

std::vector<Handling> find_handling(const Program& program, const Bounds& bounds) {
  std::vector<Handling> all(program.ranges.size());
  for (const Node& node : program.nodes) {
    if (node.op == Op::variable) ++all[node.value].reads;
    if (node.op == Op::modulo && program.nodes[node.a].op == Op::variable &&
        program.nodes[node.b].op == Op::constant) {
      note_remainder(program.nodes[node.b].value, all[program.nodes[node.a].value]);
    }
  }
  for (const Test& test : program.tests) {
    if (test.expr == kNone) ++all[test.variable].reads;
  }
  for (const Instruction& write : program.instructions) {
    if (write.code == Instruction::Code::write)
      note_write(program, bounds, write, all[write.variable]);
  }
  for (const Move& move : program.timeline.moves) {
    all[move.target].written = all[move.target].moved = true;
  }
  for (const VarId trigger : program.triggers) all[trigger].written = true;
  return all;
}

bool is_tally(const Program& program, VarId variable, const Handling& of) {
  return variable >= kBuiltinCount && program.scene->variables[variable].type == Type::number &&
         of.written && !of.moved && !of.may_fault && (of.only_rises || of.only_falls);
}

bool is_periodic(VarId variable, const Handling& of) {
  const bool is_meter = variable >= kCellLoops && variable <= kTime;
  return (is_meter || (variable >= kBuiltinCount && of.counts && !of.moved && !of.may_fault)) &&
         of.reads > 0 && of.reads == of.remainder_reads && of.period != 0;
}

}  // namespace

Program without_guards(Program program) {
  Limits& limits = program.limits;
  if (!program.scenario->max_loops) limits.max_loops = kNever;
  limits.max_roads = limits.max_instant_moves = limits.max_instant_steps = kNever;
  return program;
}

Reduction::Reduction(Program whole, const Keeping& keeping, bool limits_decide)
    : program(std::move(whole)),
      core(find_relevance(program, {.wanted = keeping.wanted,
                                    .limits_decide = limits_decide,
                                    .ignores_overflow = keeping.ignores_overflow})) {
  const Bounds bounds(program, {}, keeping.ignores_overflow);
  const std::vector<Handling> handling = find_handling(program, bounds);
  drop_irrelevant_code(program, core);
  std::vector<bool> exact(handling.size());
  for (const VarId variable : keeping.wanted) exact[variable] = !keeping.forgets_wanted;
  exact[kTotalLoops] = program.limits.max_loops != kNever;
  exact[kTime] = program.limits.max_time != kNever;
  horizons = find_horizons(program, bounds, core);
  std::erase_if(horizons, [&](const Horizon& one) {
    return !one.of_actor &&
           (exact[one.variable] ||
            std::count(keeping.wanted.begin(), keeping.wanted.end(), one.variable) > 0);
  });

  std::vector<VarId> forgettable;
  for (const VarId variable : reported_variables(*program.scene)) {
    const Handling& of = handling[variable];
    VariableUse& use = core.variables[variable];
    if (!of.written && !(variable == kIntegrity && core.actors_change)) {
      constant.push_back(variable);
      use.in_core = false;
    }
    if (use.in_core && is_tally(program, variable, of)) {
      tallies.push_back(variable);
      use.in_core = of.reads > 0;
    }
    if (!use.in_core) continue;
    tracked.push_back(variable);
    if (use.cutoff != kNever) cutoffs.push_back({variable, use.cutoff});
    if (!exact[variable] && variable != kIntegrity && !of.moved && !of.may_fault) {
      forgettable.push_back(variable);
    }
  }
  for (VarId variable = 0; variable < std::ssize(handling); ++variable) {
    if (core.variables[variable].in_core && !exact[variable] &&
        is_periodic(variable, handling[variable])) {
      periods.push_back({variable, handling[variable].period});
    }
  }
  core.variables[kRcActive].in_core = false;
  core.variables[kInterrupted].in_core = handling[kInterrupted].written;
  liveness_.emplace(program, std::move(forgettable));
  packer_.emplace(program, core);
}

}  // namespace animbus::exact
