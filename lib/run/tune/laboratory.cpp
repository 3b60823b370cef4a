#include "run/tune/laboratory.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "run/sim/simulate.h"
#include "run/solve/solve.h"

namespace animbus::tuning {
namespace {

// A state takes about as long as a run, and the search gives most points only a few hundred runs.
constexpr std::uint64_t kMostCheapStates = 1000;
constexpr std::int64_t kCheapSolvingWork = 1'000'000;
constexpr std::int64_t kConfirmingWork = 10'000'000;
/// In runs: the least that a result costs if it is not sampled.
constexpr std::uint64_t kLeastCharge = 100;

bool needs_sampling(const Study& study) {
  return std::ranges::any_of(study.scenario->expect, [](const Check& check) {
    return is_measured_by(check, Method::sim) && !is_measured_by(check, Method::exact);
  });
}

bool needs_solving(const Study& study) {
  return std::ranges::any_of(study.scenario->expect, [](const Check& check) {
    return is_measured_by(check, Method::exact) && !is_measured_by(check, Method::sim);
  });
}

/// Not if a check is left open, or fails on an extreme that no sample might ever show.
bool can_stand_for_sampling(const Result& result) {
  return std::ranges::all_of(aims_of(result.study, Method::exact), [&](const Aim& aim) {
    if (aim.check == result.expect.size()) return true;
    const std::optional<bool> passed = result.expect[aim.check].passed;
    return passed && (*passed || aim.given == nullptr || !is_extreme(*aim.given));
  });
}

}  // namespace

Laboratory::Laboratory(std::span<const Study> studies, std::span<const Knob> knobs,
                       const TuneOptions& options, std::uint64_t kept)
    : studies_(studies), knobs_(knobs), options_(options), kept_(kept) {}

std::optional<Result> Laboratory::solved(const Study& study, std::int64_t work, Bill& bill) const {
  const bool must = options_.method == Method::exact;
  if (!must && (options_.method || needs_sampling(study))) return std::nullopt;
  Study limited = study;
  if (!must && !needs_solving(study)) limited.max_work = std::min(work, study.max_work);
  try {
    // Each thread may be solving.
    constexpr std::uint64_t kMemory = SolveOptions::kDefaultMemory / 4;
    Result result = solve(limited, kMemory);
    bill.solved = true;
    bill.extra += std::max(kLeastCharge, result.states);
    if (must || can_stand_for_sampling(result)) return result;
  } catch (const TooLargeToSolve&) {
    if (must) throw;
    bill.extra += kLeastCharge;
  }
  return std::nullopt;
}

Result Laboratory::sampled(const Study& study, std::uint64_t seed, std::uint64_t runs,
                           unsigned jobs, Bill& bill) const {
  const Program program = study.compile();
  const Tally tally = simulate(program, {.seed = seed, .end = runs, .jobs = jobs});
  bill.runs += runs;
  return sampled_result(study, program, seed, tally);
}

std::vector<Result> Laboratory::present_results() {
  std::vector<Result> results;
  for (const Study& study : studies_) {
    Bill bill;
    try {
      std::optional<Result> exact = solved(study, kCheapSolvingWork, bill);
      const bool keeps_solving =
          exact && (exact->states <= kMostCheapStates || options_.method || needs_solving(study));
      methods_.push_back(keeps_solving ? Method::exact : Method::sim);
      results.push_back(exact ? std::move(*exact)
                              : sampled(study, options_.seed, options_.runs, options_.jobs, bill));
    } catch (const Failure& failure) {
      throw Failure(fmt::format("{}: {}", study.label(), failure.what()));
    }
    aims_.push_back(aims_of(study, methods_.back()));
    pay(bill);
  }
  return results;
}

Result Laboratory::result_of(const Experiment& experiment, unsigned jobs, Bill& bill) const {
  bill.extra = kLeastCharge;
  const Study study = study_at(studies_, experiment.scenario, knobs_, experiment.point);
  bill.extra = 0;
  try {
    if (experiment.confirms || methods_[experiment.scenario] == Method::exact) {
      const std::int64_t work = experiment.confirms ? kConfirmingWork : kCheapSolvingWork;
      if (std::optional<Result> exact = solved(study, work, bill)) return std::move(*exact);
    }
    return sampled(study, experiment.seed, experiment.runs, jobs, bill);
  } catch (const Failure&) {
    // It has used up all the work that it may.
    bill.extra += options_.runs;
    throw;
  }
}

void Laboratory::carry_out(std::span<const Experiment> experiments, const Receiver& receive) {
  // Fewer are not worth a thread.
  constexpr std::uint64_t kRunsPerThread = 200;
  std::vector<Bill> bills(experiments.size());
  parallel_for(experiments.size(), options_.jobs, [&](std::uint64_t i, unsigned /*worker*/) {
    // A few experiments may differ widely in length, so each of them may use every core.
    const std::uint64_t most =
        experiments.size() > 2 * std::size_t{options_.jobs} ? 1 : options_.jobs;
    const auto jobs = std::clamp<std::uint64_t>(experiments[i].runs / kRunsPerThread, 1, most);
    try {
      receive(i, {result_of(experiments[i], static_cast<unsigned>(jobs), bills[i])});
    } catch (const Failure& failure) {
      receive(i, {.failure = failure.what()});
    }
  });
  for (const Bill& bill : bills) pay(bill);
}

std::vector<Answer> Laboratory::answers_to(std::span<const Experiment> experiments) {
  std::vector<Answer> answers(experiments.size());
  carry_out(experiments, [&](std::size_t i, Answer answer) { answers[i] = std::move(answer); });
  return answers;
}

std::vector<Experiment> Laboratory::in_every_scenario(const Point& point, std::uint64_t seed,
                                                      std::uint64_t runs) const {
  std::vector<Experiment> experiments;
  for (std::size_t scenario = 0; scenario < studies_.size(); ++scenario)
    experiments.push_back({point, scenario, seed, runs});
  return experiments;
}

void Laboratory::pay(const Bill& bill) {
  effort_.runs += bill.runs;
  effort_.solves += bill.solved ? 1 : 0;
  spent_ += bill.runs + bill.extra;
  if (options_.progress)
    options_.progress(static_cast<double>(spent_) / static_cast<double>(options_.budget));
}

std::uint64_t Laboratory::left_after(std::uint64_t spent) const {
  return options_.budget - std::min(spent + kept_, options_.budget);
}

}  // namespace animbus::tuning
