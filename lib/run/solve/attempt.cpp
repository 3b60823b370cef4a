#include "run/solve/attempt.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "run/solve/bounded_time.h"
#include "run/solve/cause_of_size.h"
#include "run/solve/distributions.h"
#include "run/solve/far_limits.h"
#include "run/solve/reached.h"
#include "run/solve/spreads.h"

namespace animbus::exact {
namespace {

std::string place_text(const Scene& scene, CellId cell, PhaseId phase) {
  if (phase != kNone) return "in " + scene.phases[phase].key;
  return cell != kNone ? "in " + scene.cells[cell].key : "at the start";
}

/// There is no run to trace, so the result itself says why runs fault or never end.
void note_troubles(const Chain& chain, const Totals& totals, Result& result) {
  constexpr std::size_t kMostNotes = 3;
  const Scene& scene = result.scene();
  if (!totals.circling_in_time.is_zero() && !scene.endless) {
    result.notes.push_back("a run can go on for ever, as " +
                           place_text(scene, kNone, totals.staying_in) +
                           "; that counts as a timeout");
  }
  std::vector<std::string> notes;
  if (!totals.circling_at_once.is_zero()) {
    notes.push_back("a run can fault: it circles for ever with no time passing, " +
                    place_text(scene, kNone, totals.spinning_in));
  }
  for (std::size_t id = 0; id < totals.finishes.size() && notes.size() < kMostNotes; ++id) {
    const Finish& finish = chain.finishes[id];
    if (outcome_of(finish.ending) != Outcome::fault || totals.finishes[id].is_zero()) continue;
    const std::string note =
        fmt::format("a run can fault: {}{}, {}",
                    finish.ending == Ending::timeline_spin
                        ? "the timeline repeats for ever with no time passing"
                        : describe(finish.ending),
                    finish.culprit == kNone ? "" : " at " + quoted_expr(scene, finish.culprit),
                    place_text(scene, finish.cell, finish.phase));
    add_once(notes, note);
  }
  append(result.notes, notes);
}

void report_endings(const Chain& chain, const Totals& totals, const Scene& scene,
                    AttemptReport& report) {
  report.faulting = totals.spinners;
  for (std::size_t id = 0; id < totals.finishes.size(); ++id) {
    const Finish& finish = chain.finishes[id];
    if (totals.finishes[id].is_zero()) continue;
    report.stands_still |= finish.ending == Ending::standstill;
    if (outcome_of(finish.ending) == Outcome::fault)
      add_once(report.faulting, finish.cell == kNone ? kBus : scene.cells[finish.cell].machine);
  }
}

/// Empty unless the `limits` that the chain lacks, if any, are too far to matter.
std::optional<Totals> solve_equations(ChainBuilder& builder, const Limits* limits, Allowance budget,
                                      Result* result) {
  const Chain& chain = builder.chain();
  const std::uint64_t held = budget.memory_held;
  Equations equations(chain.network(), budget);
  if (limits != nullptr && !limits_are_far(chain, equations, *limits)) return std::nullopt;
  const std::vector<Wide> visits = equations.visits();
  Totals totals = add_up(builder, equations, visits);
  if (builder.reduction().follows_condition()) {
    totals.first = spread_of_first(chain, equations, visits);
    // A limit, however far, may come before the latest.
    if (limits != nullptr && totals.first && std::isinf(totals.first->max))
      totals.first->max = kUnknown;
  }
  if (result == nullptr) return totals;

  fill_means(chain, totals, *result);
  LoopFigures& loops = result->loops;
  fill_extremes(chain, equations.regions(), loops, result->time);
  fill_deviations(chain, equations, visits, loops, result->time);
  const Regions regions = std::move(equations).release();
  budget.memory_held = held;
  fill_percentiles(loops_histogram(chain, regions, result->study.scenario->expect, loops),
                   1 - result->never_ends, loops);
  fill_time_percentiles(chain, regions, totals.circling_in_time.to_double(), result->time);
  // The figures stand without it, so it may not hold them up for long.
  budget.operations = std::min(
      budget.operations, budget.operations / 20 + 4000 * static_cast<double>(chain.edges.size()));
  fill_reached(chain, regions, visits, budget, *result);
  if (limits != nullptr) apply_far_limits(*limits, *result);
  return totals;
}

Totals totals_up_to_limits(ChainBuilder& builder, const Limits& limits, Allowance budget,
                           Result* result) {
  budget.operations /= 8;
  Totals totals = follow_to_limits(builder, limits, budget, result);
  if (result != nullptr) fill_means(builder.chain(), totals, *result);
  return totals;
}

/// Rounding must not set a mean beside the only value that there is.
void settle_constant_means(Result& result) {
  LoopFigures& loops = result.loops;
  if (loops.min && loops.min == loops.max) loops.mean = static_cast<double>(*loops.min);
  if (result.time.min == result.time.max) result.time.mean = result.time.min;
}

}  // namespace

AttemptReport try_with(const Attempt& attempt, Clocks clocks, Result& result) {
  Program program = attempt.program;
  program.limits.max_work = attempt.max_work / attempt.parts;
  const Limits limits = program.limits;
  Reduction reduction(std::move(program), attempt.keeping, clocks == Clocks::in_states);
  if (clocks == Clocks::beside_states) {
    reduction.program.limits.max_loops = reduction.program.limits.max_time = kNever;
  }
  Allowance budget = attempt.budget;
  budget.memory_limit /= attempt.parts;
  ChainBuilder builder(reduction, limits.max_work, budget, attempt.extra_looks);
  AttemptReport report;
  try {
    builder.explore();
    budget.memory_limit = attempt.budget.memory_limit;
    report = {.memory = budget.memory_held, .work = builder.work(), .explored = true};
    Result* whole = attempt.keeping.wanted.empty() ? &result : nullptr;
    std::optional<Totals> totals = solve_equations(
        builder, clocks == Clocks::beside_states ? &limits : nullptr, budget, whole);
    if (!totals) totals = totals_up_to_limits(builder, limits, budget, whole);
    if (whole != nullptr) {
      settle_constant_means(result);
      result.states = builder.chain().size();
      note_troubles(builder.chain(), *totals, result);
      report_endings(builder.chain(), *totals, result.scene(), report);
    }
    fill_variables(builder, *totals, result);
    if (reduction.probe) fill_measure(builder, *totals, result);
    report.succeeded = true;
  } catch (const OverBudget& over) {
    report.lacking = over.kind;
    report.states = builder.states_found();
    if (attempt.keeping.wanted.empty()) report.cause = cause_of_size(builder);
  }
  return report;
}

AttemptReport try_to_solve(const Attempt& attempt, Result& result) {
  const Limits& limits = attempt.program.limits;
  if (limits.max_loops == kNever && limits.max_time == kNever) {
    return try_with(attempt, Clocks::in_states, result);
  }
  // A limit may make an endless chain small, or a small one vast. Try each way cheaply first.
  AttemptReport inside;
  bool may_fit_beside = true;
  for (const std::int64_t parts : {64, 8, 1}) {
    const Attempt part = attempt.with_part_of_budget(parts);
    if (!inside.explored) inside = try_with(part, Clocks::in_states, result);
    if (inside.succeeded) break;
    if (!may_fit_beside) continue;
    AttemptReport beside = try_with(part, Clocks::beside_states, result);
    if (beside.succeeded) return beside;
    may_fit_beside = !beside.explored;
  }
  return inside;
}

}  // namespace animbus::exact
