#include "run/solve/overflow_trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "run/figures/intervals.h"
#include "run/sim/ending.h"
#include "run/sim/runner.h"
#include "run/solve/reduction.h"
#include "run/solve/solve.h"

namespace animbus::exact {
namespace {

struct OverflowSample {
  double runs = 0;
  double faults = 0;
  /// Of the first run that overflowed.
  std::string story;
};

OverflowSample sample_overflows(const Result& result) {
  constexpr std::uint64_t kMostRuns = 1000;
  const Study& study = result.study;
  // Every sum overflows in a run that never ends, so such runs stop where `sim` stops them.
  Program program = result.never_ends > 0 ? study.compile() : without_guards(study.compile());
  program.limits.max_work = std::max<std::int64_t>(study.max_work / 16, 1);
  Runner runner(program, 0);
  OverflowSample sample;
  std::int64_t work = 0;
  try {
    for (std::uint64_t run = 0; run < kMostRuns && work < program.limits.max_work; ++run) {
      const State& end = runner.run(run);
      work += end.work;
      ++sample.runs;
      sample.faults += end.outcome() == Outcome::fault ? 1 : 0;
      if (end.ending == Ending::overflow && sample.story.empty()) {
        sample.story = fmt::format("in run {}, {}", run, ending_story(result.scene(), end));
      }
    }
  } catch (const TooMuchWork&) {
    // The runs so far have to do, and the doubt is the greater.
    return sample;
  }
  return sample;
}

[[noreturn]] void refuse_overflow(const Result& result, const std::string& evidence) {
  throw TooLargeToSolve(
      fmt::format("some runs overflow, and following that takes too many states: {}. Give the "
                  "variable a `min` and a `max`, or sample it with `animbus sim {}`",
                  evidence, result.study.arguments));
}

}  // namespace

VarId nearly_overflowing(const Result& result) {
  constexpr double kNear = 1e10;
  const auto size = [&](VarId id) {
    const Variable& variable = result.scene().variables[id];
    const double mean = result.variables[id];
    const bool is_clamped = mean > 0 ? variable.max < kMaxFixed : variable.min > -kMaxFixed;
    return std::isfinite(mean) && !is_clamped ? std::abs(mean) : 0;
  };
  const VarId largest = std::ranges::max(reported_variables(result.scene()), {}, size);
  return size(largest) > kNear ? largest : kNone;
}

void test_for_overflow(const std::string& subject, Result& result) {
  const VarId large = nearly_overflowing(result);
  if (large != kNone && std::abs(result.variables[large]) > to_double(kMaxFixed)) {
    refuse_overflow(result,
                    fmt::format("`{}` would end at {:.3g} on average, which is past 10^12",
                                result.scene().variables[large].name, result.variables[large]));
  }
  const OverflowSample sample = sample_overflows(result);
  const Confidence faults =
      sample.runs > 0 ? rate_interval(sample.faults, sample.runs) : Confidence{0, 1};
  const double followed = result.outcome(Outcome::fault).rate;
  if (!sample.story.empty() && faults.low > followed) refuse_overflow(result, sample.story);
  result.fault_doubt = std::max(0.0, faults.high - followed);
  result.notes.push_back(fmt::format(
      "these figures assume that {} never passes 10^12, which would be a fault; {}", subject,
      sample.runs > 0 ? "that held in " + counted(std::llround(sample.runs), "sampled run")
                      : "runs are too long to test that"));
}

}  // namespace animbus::exact
