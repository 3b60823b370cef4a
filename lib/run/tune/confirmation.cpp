#include "run/tune/confirmation.h"

#include <algorithm>
#include <cmath>

#include "model/metrics.h"

namespace animbus::tuning {
namespace {

/// How many runs it should take for no check to be inconclusive: 0 if none is.
std::uint64_t runs_to_be_sure(std::span<const Result> results) {
  constexpr std::uint64_t kTooMany = 1'000'000'000'000'000;
  std::uint64_t runs = 0;
  for (const Result& result : results) {
    for (const CheckResult& check : result.expect) {
      if (check.inconclusive) runs = std::max(runs, 2 * check.runs_needed.value_or(kTooMany));
    }
  }
  return runs;
}

/// Of a figure that has no interval: whether it is near its bound, for how much it varies.
bool may_be_luck(const Aim& aim, const Result& first, const Result& second) {
  if (aim.given == nullptr || second.method == Method::exact) return false;
  const bool is_rate = figure_of(*aim.given).scale == MetricFigure::Scale::part &&
                       aim.given->metric.back() != "share";
  const double difference = std::abs(position_of(aim, first) - position_of(aim, second));
  return !is_rate && margin_of(aim, second) < 3 * std::max(difference, noise_of(second.runs));
}

}  // namespace

bool all_pass(std::span<const Result> results, const Laboratory& laboratory) {
  for (std::size_t scenario = 0; scenario < results.size(); ++scenario) {
    const auto is_missed = [&](const Aim& aim) { return margin_of(aim, results[scenario]) < 0; };
    if (results[scenario].failed() || std::ranges::any_of(laboratory.aims(scenario), is_missed))
      return false;
  }
  return true;
}

bool Confirmer::can_afford(std::uint64_t runs) const {
  return runs <= laboratory_.runs_left() / laboratory_.studies().size();
}

bool Confirmer::passes_afresh(const Point& point, std::uint64_t runs,
                              std::vector<Result>& results) {
  std::vector<Experiment> experiments = laboratory_.in_every_scenario(point, ++last_seed_, runs);
  for (Experiment& experiment : experiments) experiment.confirms = true;
  std::vector<Result> fresh;
  for (Answer& answer : laboratory_.answers_to(experiments)) {
    if (!answer.result) return false;
    fresh.push_back(std::move(*answer.result));
  }
  results = std::move(fresh);
  return all_pass(results, laboratory_);
}

bool Confirmer::confirms(const Point& point, std::vector<Result>& results) {
  if (std::ranges::count(results, Method::sim, &Result::method) == 0) return true;
  const std::vector<Result> searched = results;
  const std::uint64_t full_runs = laboratory_.options().runs;
  for (std::uint64_t runs = full_runs; runs > 0; runs = runs_to_be_sure(results)) {
    // Half of what is left stays for other points.
    if (runs > full_runs && !can_afford(2 * runs)) return false;
    if (!passes_afresh(point, runs, results)) return false;
  }
  bool is_in_doubt = false;
  for (std::size_t scenario = 0; scenario < results.size(); ++scenario) {
    for (const Aim& aim : laboratory_.aims(scenario))
      is_in_doubt |= may_be_luck(aim, searched[scenario], results[scenario]);
  }
  for (std::uint64_t seed = 0; is_in_doubt && seed < kFurtherSeeds; ++seed) {
    std::vector<Result> further = results;
    if (can_afford(full_runs) && passes_afresh(point, full_runs, further)) continue;
    results = std::move(further);
    return false;
  }
  return true;
}

}  // namespace animbus::tuning
