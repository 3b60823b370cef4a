#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/text.h"
#include "run/figures/exact_ranges.h"
#include "run/figures/intervals.h"
#include "run/figures/result.h"
#include "run/figures/undriven.h"

namespace animbus {
namespace {

/// Exact figures are good to nine digits, so `== 0.7` must not hang on the sixteenth.
constexpr double kExactTolerance = 1e-9;

using IntervalAt = std::function<Confidence(double runs)>;

/// Empty for a figure that has no interval.
IntervalAt interval_of(const Check& check, double value, const Result& result) {
  const std::string& figure = check.metric.back();
  if (figure == "rate" || figure == "reached" || figure == "broken") {
    return [value](double runs) { return rate_interval(value * runs, runs); };
  }
  if (check.metric == std::vector<std::string>{"loops", "mean"}) {
    return [value, sd = result.loops.sd](double runs) { return mean_interval(value, sd, runs); };
  }
  return {};
}

/// The first of 1, 1.5, 2, 3, 5 and 7 times a power of ten that would do.
std::optional<std::uint64_t> runs_to_settle(const IntervalAt& interval, double bound, double runs) {
  for (std::uint64_t scale = 1; scale <= 100'000'000'000; scale *= 10) {
    for (const std::uint64_t digits : {10, 15, 20, 30, 50, 70}) {
      const auto more = static_cast<double>(digits * scale);
      if (more > runs && !interval(more).straddles(bound)) return digits * scale;
    }
  }
  return std::nullopt;
}

void weigh_evidence(const Check& check, const Result& result, CheckResult& judged) {
  const IntervalAt interval = interval_of(check, judged.value, result);
  const auto runs = static_cast<double>(result.runs);
  judged.inconclusive = interval && interval(runs).straddles(check.bound);
  if (!judged.inconclusive) return;
  if (judged.value != check.bound) judged.runs_needed = runs_to_settle(interval, check.bound, runs);
  judged.evidence +=
      judged.runs_needed
          ? fmt::format("; inconclusive, but --runs {} should settle it", *judged.runs_needed)
          : "; inconclusive, and too close for more runs to settle";
}

/// Unknown if `figures` has no number for it.
double value_in(const Json& figures, const Check& check) {
  const Json* figure = &figures;
  for (std::size_t i = 0; i < check.metric.size() && figure != nullptr; ++i) {
    const bool lists_places = i == 3 && check.metric[0] == "outcomes" && figure->is_object();
    figure = figure->find(check.metric[i]);
    // `where` leaves out the places at which no run ended.
    if (lists_places && figure == nullptr) return 0;
  }
  return figure != nullptr && figure->is_number() ? figure->as_double() : kUnknown;
}

/// Empty unless the check is on a spread of a measure in which no run counts.
std::string why_no_run_counts(const Json& figures, const Check& check) {
  const std::vector<std::string>& keys = check.metric;
  if (keys[0] != "measures" || keys.size() < 4 ||
      !figures.at(keys[0]).at(keys[1]).at(keys[2]).is_null())
    return "";
  return keys[2] == "first" ? "it held in no run" : "it had a value in no run";
}

std::string why_not_sampled(const Json& figures, const Check& check) {
  const std::string& group = check.metric.front();
  if (group == "measures") return why_no_run_counts(figures, check);
  if (check.metric.back() != "first_run") return "shards of an earlier release lack it";
  return group == "promises" ? "no run broke it" : "no run ended that way";
}

std::string range_text(const Check& check, FigureRange range) {
  std::string low = in_unit_of(check, range.low);
  const std::string high = in_unit_of(check, range.high);
  if (range.low == range.high) return low;
  if (std::isinf(range.low)) return std::isinf(range.high) ? "unknown" : "at most " + high;
  return std::isinf(range.high) ? "at least " + low : fmt::format("between {} and {}", low, high);
}

/// Whether `command` has the check's figure at all. If not, `judged` says which command has.
bool is_measured(const Check& check, std::string_view command, CheckResult& judged) {
  const std::vector<std::string_view>& commands = figure_of(check).commands;
  if (contains(commands, command)) return true;
  judged.evidence =
      fmt::format("only {} measure{} it", listed(commands, "and"), commands.size() == 1 ? "s" : "");
  if (check.is_typed()) {
    judged.warning = fmt::format("`{}` is not judged: {}", check.text, judged.evidence);
  }
  return false;
}

CheckResult unjudged(const Scene& scene, const Check& check) {
  CheckResult judged{check.text};
  if (const std::optional<Diagnostic> constant = constant_check_warning(scene, check)) {
    judged.warning = constant->message + "; " + constant->help;
  }
  return judged;
}

std::string_view why_not_exact(const Check& check, double value, const Result& result) {
  if (!std::isnan(value)) return "not every overflow was followed";
  const std::vector<std::string>& keys = check.metric;
  const bool needs_an_end =
      keys[0] == "outcomes" || (keys[0] == "measures" && keys.size() > 3 && keys[2] != "first");
  return needs_an_end && result.never_ends > 0 ? "a run may never end"
                                               : "working it out would take too long";
}

CheckResult judge_exactly(const Check& check, const Result& result, const Json& figures) {
  CheckResult judged = unjudged(result.scene(), check);
  if (!is_measured(check, "solve", judged)) return judged;
  judged.evidence = why_no_run_counts(figures, check);
  if (!judged.evidence.empty()) return judged;
  const double value = value_in(figures, check);
  FigureRange range =
      std::isnan(value) ? range_of_missing(check, result) : FigureRange{value, value};
  // A run that overflows unseen is a fault, and nothing else.
  const bool is_rate = check.metric.back() == "rate";
  if (is_rate && check.metric[0] == "outcomes" && check.metric[1] == "fault") {
    range.high = std::min(1.0, range.high + result.fault_doubt);
  } else if (is_rate) {
    range.low = std::max(0.0, range.low - result.fault_doubt);
  }
  judged.value = range.low == range.high ? range.low : value;
  judged.passed = verdict_within(check, range, kExactTolerance);
  judged.evidence = "is " + range_text(check, range);
  if (!judged.passed) {
    judged.evidence = fmt::format("{}, so the figure {}; `sim` estimates it",
                                  why_not_exact(check, value, result), judged.evidence);
  }
  return judged;
}

CheckResult judge_promise(const Promise& promise, const PromiseFigures& figures,
                          const Result& result) {
  CheckResult judged{.check = fmt::format("promises.{}.broken == 0", promise.name),
                     .value = figures.broken,
                     .promise = &promise};
  if (std::isnan(figures.broken)) {
    judged.evidence = promise.is_judged_by_runs()
                          ? "following it would take too many states; `sim` estimates it"
                          : "only `lint` judges a `possible`";
    return judged;
  }
  judged.passed = figures.broken == 0;
  judged.evidence = fmt::format("is {:.7g}%", figures.broken * 100);
  if (figures.first_run) {
    judged.evidence += fmt::format(", first in run {}", *figures.first_run);
    judged.example = result.trace_command(*figures.first_run);
  }
  return judged;
}

}  // namespace

CheckResult judge_check(const Scene& scene, const Check& check, std::string_view command,
                        const Json& figures) {
  CheckResult judged = unjudged(scene, check);
  if (!is_measured(check, command, judged)) return judged;
  judged.value = value_in(figures, check);
  if (std::isnan(judged.value)) {
    judged.evidence = why_not_sampled(figures, check);
  } else {
    judged.passed = verdict_within(check, {judged.value, judged.value});
    judged.evidence = "is " + in_unit_of(check, judged.value);
  }
  return judged;
}

void conclude(Result& result) {
  const std::vector<Check>& checks = result.study.scenario->expect;
  const Json figures = checks.empty() ? Json() : to_json(result);
  const bool sampled = result.method == Method::sim;
  for (const Check& check : checks) {
    CheckResult judged = sampled ? judge_check(result.scene(), check, "sim", figures)
                                 : judge_exactly(check, result, figures);
    if (sampled && judged.passed) weigh_evidence(check, result, judged);
    result.expect.push_back(std::move(judged));
  }
  const std::vector<Promise>& promises = result.scene().promises;
  for (std::size_t id = 0; id < promises.size(); ++id)
    result.expect.push_back(judge_promise(promises[id], result.promises[id], result));
  // An endless scene should time out, so there a hint is due only if the scenario does nothing.
  const Scenario& scenario = *result.study.scenario;
  const bool is_idle = scenario.set.empty() && scenario.each_loop.empty() && !scenario.timeline &&
                       !scenario.random_player;
  if (result.outcome(Outcome::timeout).rate > 0 && (is_idle || !result.scene().endless))
    result.undriven = find_undriven_inputs(result);
  result.premises = premises_of(result.study);
  result.premises.is_solved = result.method == Method::exact;
}

}  // namespace animbus
