#include "run/solve/solve.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "run/solve/attempt.h"
#include "run/solve/cause_of_size.h"
#include "run/solve/overflow_trial.h"

namespace animbus {
namespace {

using exact::Allowance;
using exact::Attempt;
using exact::AttemptReport;

/// The multiplications of the elimination that a unit of `--max-work` stands for.
constexpr double kOperationsPerWork = 500;

std::string memory_text(std::uint64_t bytes) {
  constexpr std::uint64_t kMebibyte = 1 << 20;
  return bytes % kMebibyte == 0 ? with_commas(bytes / kMebibyte) + " MiB" : counted(bytes, "byte");
}

[[noreturn]] void refuse(const Study& study, const Allowance& budget, const AttemptReport& report) {
  const bool of_memory = report.lacking == exact::OverBudget::Kind::memory;
  const std::string limit =
      of_memory ? memory_text(budget.memory_limit) : with_commas(study.max_work) + " units of work";
  const std::string trouble = report.explored
                                  ? fmt::format("its {} are too tangled to solve within {}",
                                                counted(report.states, "state"), limit)
                                  : fmt::format("too many states to solve within {} ({} so far)",
                                                limit, with_commas(report.states));
  throw TooLargeToSolve(fmt::format("{}: {}. Sample it with `animbus sim {}`, or raise {}", trouble,
                                    report.cause, study.arguments,
                                    report.explored ? "--max-memory and --max-work"
                                    : of_memory     ? "--max-memory"
                                                    : "--max-work"));
}

std::vector<VarId> unknown_variables(const Result& result) {
  std::vector<VarId> variables = reported_variables(result.scene());
  std::erase_if(variables, [&](VarId id) { return !std::isnan(result.variables[id]); });
  return variables;
}

/// For a chain that the main figures can do without.
void reduce_budget(Attempt& attempt, const AttemptReport& main) {
  std::uint64_t& memory = attempt.budget.memory_limit;
  memory = std::min(memory, std::max(memory / 16, 4 * main.memory));
  attempt.max_work = std::min(attempt.max_work, std::max(attempt.max_work / 16, 4 * main.work));
}

/// The part of the runs that break a promise is the final mean of its flag. Each gets a chain of
/// its own, since together they would multiply the states. Only one may fail at the full price.
void follow_promises(Attempt attempt, const AttemptReport& main, Result& result) {
  const std::vector<Promise>& promises = result.scene().promises;
  bool has_failed = false;
  for (std::size_t id = 0; id < promises.size(); ++id) {
    if (!promises[id].is_judged_by_runs()) continue;
    attempt.keeping.wanted = {promises[id].flag};
    if (!try_to_solve(attempt, result).succeeded && !std::exchange(has_failed, true))
      reduce_budget(attempt, main);
    // Rounding may take it past 1. An unknown one stays so.
    result.promises[id].broken = std::min(result.variables[promises[id].flag], 1.0);
  }
}

/// The smallest chain keeps no variable for its own sake. Those that it lacks get larger chains:
/// one for all of them if that fits, or else for each half, and so on.
void find_remaining_means(Attempt attempt, const AttemptReport& main, Result& result) {
  constexpr int kMostFailures = 16;
  reduce_budget(attempt, main);
  std::vector<exact::Keeping> pending = {attempt.keeping};
  pending[0].wanted = unknown_variables(result);
  for (int failures = 0; !pending.empty() && failures < kMostFailures;) {
    attempt.keeping = std::move(pending.back());
    pending.pop_back();
    std::vector<VarId>& wanted = attempt.keeping.wanted;
    std::erase_if(wanted, [&](VarId id) { return !std::isnan(result.variables[id]); });
    if (wanted.empty() || try_to_solve(attempt, result).succeeded) continue;
    ++failures;
    const bool ignores_overflow = attempt.keeping.ignores_overflow;
    if (wanted.size() > 1) {
      const auto middle = wanted.begin() + std::ssize(wanted) / 2;
      pending.push_back({{middle, wanted.end()}, false, ignores_overflow});
      pending.push_back({{wanted.begin(), middle}, false, ignores_overflow});
    } else if (!attempt.keeping.forgets_wanted) {
      pending.insert(pending.begin(), {wanted, true, ignores_overflow});
    }
  }
}

/// The effects that matter only because they might pass 10^12, such as `score += total_loops`.
std::vector<const Effect*> overflow_risks(const Program& program) {
  const Relevance wary = find_relevance(program);
  const Relevance trusting = find_relevance(program, {.ignores_overflow = true});
  std::vector<const Effect*> risks;
  for (std::size_t at = 0; at < program.instructions.size(); ++at) {
    const Instruction& write = program.instructions[at];
    if (write.target != kNone && wary.instructions[at] && !trusting.instructions[at])
      risks.push_back(write.source);
  }
  return risks;
}

/// Leaves the `risks` out only if they do not fit.
AttemptReport find_figures(Attempt& attempt, std::span<const Effect* const> risks, Result& result) {
  if (risks.empty()) return try_to_solve(attempt, result);
  AttemptReport report = try_to_solve(attempt.with_part_of_budget(16), result);
  if (report.succeeded) return report;
  attempt.keeping.ignores_overflow = true;
  return try_to_solve(attempt, result);
}

void test_assumptions(std::span<const Effect* const> ignored_risks, Result& result) {
  const Scene& scene = result.scene();
  if (!ignored_risks.empty()) {
    exact::test_for_overflow(
        exact::quoted_expr(scene, ignored_risks.front()->target) +
            (ignored_risks.size() > 1 ? ", like all else that no decision reads," : ""),
        result);
  } else if (const VarId large = exact::nearly_overflowing(result); large != kNone) {
    exact::test_for_overflow("`" + scene.variables[large].name + "`", result);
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

Result solve_within(const Study& study, Allowance budget) {
  const Program program = exact::without_guards(study.compile());
  budget.operations = kOperationsPerWork * static_cast<double>(study.max_work);
  Attempt attempt{program, {}, budget, study.max_work};
  Result result(study);
  result.method = Method::exact;
  std::vector<const Effect*> risks = overflow_risks(program);
  const AttemptReport report = find_figures(attempt, risks, result);
  if (!report.succeeded) refuse(study, budget, report);
  find_remaining_means(attempt, report, result);
  follow_promises(attempt, report, result);
  if (!attempt.keeping.ignores_overflow) risks.clear();
  test_assumptions(risks, result);
  note_gaps(result);
  conclude(result);
  return result;
}

}  // namespace

Result solve(const Study& study, std::uint64_t max_memory) {
  return solve_within(study, {.memory_limit = max_memory});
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
