#include "run/solve/solve.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "run/solve/assembly.h"
#include "run/solve/cause_of_size.h"
#include "run/solve/overflow_trial.h"

// Iterating until the numbers stop moving, and LU factorisation, both give wrong answers without
// warning on a chain that is rarely left. So a chain's strongly connected regions are taken in
// order, and their states eliminated without subtraction (factors.h), in numbers with a further
// exponent (wide.h). A region too tangled for that is summed as a series with a proven bound
// (series.h), or else has no result.
//
// A state holds only what can still matter:
// - Variables that no decision reads are left out, with the draws that feed them, and others are
//   forgotten where they will be overwritten.
// - A counter stops where no expression tells its values apart. An expression that would overflow
//   only after 10^8 of its steps is taken never to, and so is a sum of steps of up to a million.
// - A draw that is only compared with constants is one among the ranges that those tell apart.
// - Steps that draw nothing are no states, and a `max_loops` or `max_time` that would multiply the
//   states is followed beside them.
//
// A variable's mean, a promise and each figure of a measure get further chains, and are null if
// those do not fit.

namespace animbus {
namespace {

using exact::Allowance;

std::vector<VarId> unknown_variables(const Result& result) {
  std::vector<VarId> variables = reported_variables(result.scene());
  std::erase_if(variables, [&](VarId id) { return !std::isnan(result.variables[id]); });
  return variables;
}

void test_assumptions(std::span<const ExprId> ignored_risks, Result& result) {
  const Scene& scene = result.scene();
  if (!ignored_risks.empty()) {
    exact::test_for_overflow(
        exact::quoted_expr(scene, ignored_risks.front()) +
            (ignored_risks.size() > 1 ? ", like all else that no decision reads," : ""),
        result);
  } else if (const VarId large = exact::nearly_overflowing(result); large != kNone) {
    exact::test_for_overflow("`" + scene.variables[large].name + "`", result);
  }
}

std::vector<std::string> unknown_figures(const std::optional<Spread>& spread,
                                         const std::string& name) {
  std::vector<std::string> unknown;
  for (const SpreadFigure& figure : kSpreadFigures) {
    if (spread && std::isnan(*spread.*figure.value))
      unknown.push_back(fmt::format("`{}.{}`", name, figure.name));
  }
  if (unknown.size() == kSpreadFigures.size()) unknown = {"`" + name + "`"};
  return unknown;
}

void note_gaps_in_spreads(Result& result) {
  Spread percentiles = result.time;
  percentiles.mean = percentiles.min = percentiles.max = 0;
  if (const auto unknown = unknown_figures(percentiles, "time"); !unknown.empty()) {
    result.notes.push_back(
        fmt::format("no {}: following the runs so far would take too long; `sim` estimates {}",
                    join(unknown, ", "), unknown.size() == 1 ? "it" : "them"));
  }
  for (std::size_t id = 0; id < result.measures.size(); ++id) {
    const Measure& measure = result.scene().measures[id];
    const MeasureFigures& figures = result.measures[id];
    std::vector<std::string> unknown;
    for (const auto& [name, spread] : figures.spreads(measure))
      append(unknown, unknown_figures(*spread, std::string(name)));
    for (const auto& [name, figure] :
         {std::pair("`reached`", figures.reached), std::pair("`seconds`", figures.seconds)}) {
      if (measure.is_condition() && std::isnan(figure)) unknown.emplace_back(name);
    }
    if (unknown.empty()) continue;
    const bool has_no_end = !measure.is_condition() && result.never_ends > 0;
    result.notes.push_back(
        fmt::format("no {} for the measure `{}`: {}", join(unknown, ", "), measure.name,
                    has_no_end ? "a run may never end; give --max-loops or --max-time"
                               : "following it would take too long; `sim` estimates it"));
  }
}

void note_gaps(Result& result) {
  constexpr std::size_t kMostNames = 8;
  std::vector<std::string> names;
  for (const VarId id : unknown_variables(result)) {
    names.push_back("`" + result.scene().variables[id].name + "`");
  }
  if (!names.empty()) {
    result.notes.push_back(fmt::format(
        "no final mean for {}: keeping every value would take too many states; `sim` estimates it",
        join_some(names, kMostNames)));
  }
  for (const auto& [name, figure] :
       {std::pair("reached", &PhaseFigures::reached), std::pair("share", &PhaseFigures::share)}) {
    std::size_t missing = 0;
    for (const PhaseFigures& phase : result.phases) missing += std::isnan(phase.*figure) ? 1 : 0;
    if (missing == 0) continue;
    result.notes.push_back(fmt::format("no `{}` for {}; raise --max-memory and --max-work", name,
                                       counted(missing, "phase")));
  }
  const auto is_floor = [](const Rate& of) {
    return of.rate == std::numeric_limits<double>::min();
  };
  if (std::ranges::any_of(result.outcomes, is_floor) ||
      std::ranges::any_of(result.depots, is_floor)) {
    result.notes.emplace_back(
        "a rate of 2.23e-308, or 2.23e-306%, stands for one that is smaller still, but not 0");
  }
  if (std::isinf(result.loops.mean) && result.never_ends == 0) {
    result.notes.emplace_back("every run ends, but the mean number of loops is above 1e308");
  }
}

Result solve_within(const Study& study, Allowance budget, Layers layers = Layers::apart) {
  if (study.scenario->random_player) {
    throw TooLargeToSolve(
        "a random player can act at any moment, which is too many ways to solve; `animbus sim` "
        "estimates the figures");
  }
  Result result(study);
  result.method = Method::exact;
  test_assumptions(exact::solve_in_parts(budget, layers, result), result);
  note_gaps(result);
  note_gaps_in_spreads(result);
  conclude(result);
  return result;
}

}  // namespace

Result solve(const Study& study, std::uint64_t max_memory, Layers layers) {
  return solve_within(study, {.memory_limit = max_memory}, layers);
}

std::vector<std::variant<Result, TooLargeToSolve>> solve_all(std::span<const Study> studies,
                                                             const SolveOptions& options) {
  using Answer = std::variant<Result, TooLargeToSolve>;
  std::vector<std::optional<Answer>> answers(studies.size());
  const auto answer = [&](std::size_t index, std::uint64_t share) {
    if (options.progress) options.progress(index);
    try {
      answers[index] = solve_within(studies[index], {options.max_memory, share});
    } catch (const TooLargeToSolve& failure) {
      answers[index] = failure;
    } catch (const exact::Crowded&) {
      answers[index].reset();
    }
  };
  const auto jobs = static_cast<unsigned>(std::min<std::size_t>(options.jobs, studies.size()));
  if (jobs > 1) {
    parallel_for(studies.size(), jobs, [&](std::uint64_t index, unsigned /*worker*/) {
      answer(index, options.max_memory / jobs);
    });
  }
  std::vector<Answer> all;
  for (std::size_t index = 0; index < studies.size(); ++index) {
    if (!answers[index]) answer(index, options.max_memory);
    all.push_back(std::move(*answers[index]));
  }
  return all;
}

}  // namespace animbus
