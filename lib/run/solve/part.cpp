#include "run/solve/part.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "run/solve/solve.h"

namespace animbus::exact {
namespace {

/// The multiplications of the elimination that a unit of `--max-work` stands for.
constexpr double kOperationsPerWork = 500;

std::string memory_text(std::uint64_t bytes) {
  constexpr std::uint64_t kMebibyte = 1 << 20;
  return bytes % kMebibyte == 0 ? with_commas(bytes / kMebibyte) + " MiB" : counted(bytes, "byte");
}

[[noreturn]] void refuse(const Study& study, const Allowance& budget, const AttemptReport& report) {
  const bool of_memory = report.lacking == OverBudget::Kind::memory;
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

/// For a chain that the main figures can do without.
void reduce_budget(Attempt& attempt, const AttemptReport& main) {
  std::uint64_t& memory = attempt.budget.memory_limit;
  memory = std::min(memory, std::max(memory / 16, 4 * main.memory));
  attempt.max_work = std::min(attempt.max_work, std::max(attempt.max_work / 16, 4 * main.work));
}

/// The targets of the effects that matter only because they might pass 10^12, such as
/// `score += total_loops`.
std::vector<ExprId> overflow_risks(const Program& program) {
  const Relevance wary = find_relevance(program);
  const Relevance trusting = find_relevance(program, {.ignores_overflow = true});
  std::vector<ExprId> risks;
  for (std::size_t at = 0; at < program.instructions.size(); ++at) {
    const Instruction& write = program.instructions[at];
    if (write.target != kNone && wary.instructions[at] && !trusting.instructions[at])
      risks.push_back(write.target);
  }
  return risks;
}

Study study_of_slice(Study study, const std::shared_ptr<const Slice>& slice) {
  if (slice) study.scene = {slice, &slice->scene};
  return study;
}

}  // namespace

Part::Part(const Study& whole, const Machines& kept, Allowance budget)
    : slice_(contains(kept, false) ? std::make_shared<Slice>(*whole.scene, kept) : nullptr),
      result_(study_of_slice(whole, slice_)),
      program_(without_guards(compile(result_.scene(), *whole.scenario))),
      attempt_{program_, {}, budget, whole.max_work},
      extra_looks_(result_.scene().machine_count()) {
  attempt_.budget.operations = kOperationsPerWork * static_cast<double>(whole.max_work);
  // The steps of a plain program have no way to make a bus look at `max_time`.
  if (slice_ && program_.limits.max_time != kNever) program_.is_plain = false;
}

// The risks of overflow are left out only if they do not fit.
void Part::find_figures() {
  if (report_.succeeded) return;
  Attempt attempt = attempt_;
  if (slice_) attempt.extra_looks = &extra_looks_;
  std::vector<ExprId> risks = overflow_risks(program_);
  report_ = try_to_solve(risks.empty() ? attempt : attempt.with_part_of_budget(16), result_);
  if (!report_.succeeded && !risks.empty()) {
    ignored_risks_ = std::move(risks);
    attempt.keeping.ignores_overflow = true;
    report_ = try_to_solve(attempt, result_);
  }
  if (!report_.succeeded) refuse(result_.study, attempt.budget, report_);
}

bool Part::can_fault_in(MachineId machine) const {
  return contains(report_.faulting, own_id(machine));
}

bool Part::can_end_a_loop_at_max_time(MachineId machine) const {
  return own_id(machine) != kNone && extra_looks_.ending_at_max_time[own_id(machine)];
}

bool Part::would_move_at_max_time(MachineId machine) const {
  return own_id(machine) != kNone && extra_looks_.moving_at_max_time[own_id(machine)];
}

bool Part::would_move_in_a_fade(MachineId machine) const {
  return own_id(machine) != kNone && extra_looks_.moving_in_fade[own_id(machine)];
}

void Part::copy_figures_to(Result& whole) const {
  for (std::size_t id = 0; id < result_.phases.size(); ++id)
    whole.phases[slice_ ? slice_->phases[id] : id] = result_.phases[id];
  for (std::size_t id = 0; id < result_.roads.size(); ++id)
    whole.roads[slice_ ? slice_->roads[id] : id] = result_.roads[id];
}

// The smallest chain keeps no variable for its own sake. Those that it lacks get larger chains: one
// for all of them if that fits, or else for each half, and so on.
void Part::find_means(const std::vector<VarId>& variables, const AttemptReport& main,
                      Result& whole) {
  constexpr int kMostFailures = 16;
  Attempt attempt = attempt_;
  reduce_budget(attempt, main);
  std::vector<Keeping> pending = {attempt.keeping};
  pending[0].wanted = variables;
  for (int failures = 0; !pending.empty() && failures < kMostFailures;) {
    attempt.keeping = std::move(pending.back());
    pending.pop_back();
    std::vector<VarId>& wanted = attempt.keeping.wanted;
    std::erase_if(wanted, [&](VarId id) { return !std::isnan(result_.variables[id]); });
    if (wanted.empty() || try_to_solve(attempt, result_).succeeded) continue;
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
  for (const VarId id : variables) whole.variables[id] = result_.variables[id];
}

// The part of the runs that break a promise is the final mean of its flag. Each gets a chain of its
// own, since together they would multiply the states. Only one may fail at the full price.
void Part::follow_promises(std::span<const std::size_t> promises, const AttemptReport& main,
                           Result& whole) {
  Attempt attempt = attempt_;
  bool has_failed = false;
  for (const std::size_t id : promises) {
    const VarId flag = whole.scene().promises[id].flag;
    attempt.keeping.wanted = {flag};
    if (!try_to_solve(attempt, result_).succeeded && !std::exchange(has_failed, true))
      reduce_budget(attempt, main);
    // Rounding may take it past 1. An unknown one stays so.
    whole.promises[id].broken = std::min(result_.variables[flag], 1.0);
  }
}

bool Part::follow_probe(const Probe& probe, const AttemptReport& main, MeasureFigures& figures) {
  Attempt attempt = attempt_;
  reduce_budget(attempt, main);
  attempt.keeping.wanted = {probe.flag, probe.value};
  attempt.keeping.probe = probe;
  result_.measures = {figures};
  const bool fits = try_to_solve(attempt, result_).succeeded;
  figures = result_.measures.front();
  return fits;
}

}  // namespace animbus::exact
