#include "run/tune/race.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/lists.h"

// Successive halving on common random numbers: every point gets the same first runs, and the better
// half of those that may still win get more.
//
// A point that fits scores 1 for each changed knob, up to about 1 for its distance, a little for
// each further digit, and up to 2 for a check that sits on its bound, or 4 if that is sampled.

namespace animbus::tuning {
namespace {

/// Each round of a point has four times the runs of the one before.
constexpr std::uint64_t kGrowth = 4;
constexpr std::uint64_t kFewestRuns = 32;
constexpr std::uint64_t kFairRuns = 500;

/// What it costs to sit right on a bound: as much as to change another knob by much.
constexpr double kNoRoomCost = 2;
constexpr double kLeastSaving = 0.02;
/// Scores from here up are of points that do not fit, and grow with how far they miss.
constexpr double kMisfit = 1e6;
constexpr double kLeastMiss = 1e-3;
/// So that the nearest point rather fails few checks than many.
constexpr double kFailureCost = 0.05;
constexpr double kHopeless = std::numeric_limits<double>::infinity();

/// The benefit of the doubt for a noisy margin. It is generous while runs are cheap, since all
/// points share their luck.
double doubt_after(std::uint64_t runs) {
  const double standard_errors = runs < kFairRuns / kGrowth ? 3 : runs < kFairRuns ? 2.3 : 1.5;
  return standard_errors * noise_of(runs);
}

}  // namespace

Race::Race(Laboratory& laboratory, std::uint64_t reserve)
    : laboratory_(laboratory), reserve_(reserve), full_runs_(laboratory.options().runs) {}

double Race::score(const Trial& trial, double luck) const {
  if (!trial.failure.empty()) return kHopeless;
  double misses = trial.is_refuted ? kLeastMiss : 0;
  double squared_misses = misses * misses;
  double tightness = 0;
  for (std::size_t scenario = 0; scenario < trial.readings.size(); ++scenario) {
    const Reading& reading = trial.readings[scenario];
    const std::span<const Aim> aims = laboratory_.aims(scenario);
    for (std::size_t i = 0; i < aims.size(); ++i) {
      const bool is_open = aims[i].is_noisy && reading.runs < full_runs_;
      const double margin = reading.margins[i] + (is_open ? luck * doubt_after(reading.runs) : 0);
      if (margin < 0) {
        misses += kFailureCost - margin;
        squared_misses += (kLeastMiss - margin) * (kLeastMiss - margin);
      } else if (margin < aims[i].room) {
        const double lack = 1 - margin / aims[i].room;
        tightness += lack * lack;
        // Fresh runs would hardly confirm it.
        if (aims[i].is_noisy && reading.runs != Reading::kExact &&
            margin < 2 * noise_of(full_runs_))
          tightness += lack * lack;
      }
    }
  }
  if (misses == 0) return trial.cost + kNoRoomCost * tightness;
  // Squares lead a search along a valley, but would spread the misses of the nearest point over
  // checks that could pass.
  const double miss = has_given_up_ ? misses * (1 + 0.05 * trial.cost)
                                    : std::sqrt(squared_misses) * (1 + 0.001 * trial.cost);
  return kMisfit * (1 + miss);
}

double Race::score(const Point& point) const {
  const auto found = trials_.find(point);
  return found == trials_.end() ? kHopeless : score(found->second, 0);
}

bool Race::fits(const Point& point) const { return score(point) < kMisfit; }

bool Race::fits_well(const Point& point) const {
  return fits(point) && score(point) - trials_.at(point).cost < kNoRoomCost / 2;
}

/// Only a point that may fit gets the benefit of the doubt: the others are too many.
double Race::hope(const Trial& trial) const {
  const double with_luck = score(trial, 1);
  return with_luck < kMisfit ? with_luck : score(trial, 0);
}

double Race::bar(const Point& leader, double least_gain) const {
  const double led = score(leader);
  return led < kMisfit ? led - kLeastSaving : kMisfit + (led - kMisfit) * (1 - least_gain);
}

double Race::cost_limit(const Point& leader) const {
  return fits(leader) ? bar(leader, 0) : kHopeless;
}

bool Race::may_win_between(const Point& one, const Point& other, double cost,
                           const Point& leader) const {
  constexpr double kLeastGain = 0.1;
  const Trial& second = trials_.at(other);
  Trial best = trials_.at(one);
  // Towards a point with no results, anything may happen.
  if (!best.failure.empty() || !second.failure.empty())
    return best.failure.empty() || second.failure.empty();
  best.cost = cost;
  best.is_refuted = false;
  for (std::size_t scenario = 0; scenario < best.readings.size(); ++scenario) {
    std::vector<double>& margins = best.readings[scenario].margins;
    for (std::size_t i = 0; i < margins.size(); ++i)
      margins[i] = std::max(margins[i], second.readings[scenario].margins[i]);
  }
  return score(best, 0) < bar(leader, kLeastGain);
}

std::uint64_t Race::next_runs(std::size_t scenario, std::uint64_t runs) const {
  std::uint64_t next = full_runs_;
  if (std::ranges::any_of(laboratory_.studies()[scenario].scenario->expect, depends_on_runs))
    return next;
  while (next / kGrowth > runs && next / kGrowth >= kFewestRuns) next /= kGrowth;
  return next;
}

std::vector<Experiment> Race::wanted_for(const Point& point) const {
  const Trial& trial = trials_.at(point);
  std::vector<Experiment> wanted;
  if (!trial.failure.empty() || trial.is_refuted) return wanted;
  const bool may_fit = hope(trial) < kMisfit;
  const bool seems_to_fit = score(trial, 0) < kMisfit;
  for (std::size_t scenario = 0; scenario < trial.readings.size(); ++scenario) {
    const Reading& reading = trial.readings[scenario];
    if (reading.runs >= (may_fit ? full_runs_ : std::min(kFairRuns, full_runs_))) continue;
    const std::span<const Aim> aims = laboratory_.aims(scenario);
    bool is_in_doubt = seems_to_fit && (is_strict_ || reading.runs < kFairRuns);
    for (std::size_t i = 0; i < aims.size(); ++i) {
      is_in_doubt |= aims[i].is_noisy && reading.margins[i] - noise_of(reading.runs) < aims[i].room;
    }
    if (is_in_doubt) {
      wanted.push_back(
          {point, scenario, laboratory_.options().seed, next_runs(scenario, reading.runs)});
    }
  }
  return wanted;
}

Reading Race::reading_of(std::size_t scenario, const Result& result) const {
  return {result.method == Method::exact ? Reading::kExact : result.runs,
          transformed(laboratory_.aims(scenario),
                      [&](const Aim& aim) { return margin_of(aim, result); }),
          result.loops.mean, result.time.mean};
}

void Race::measure(std::span<const Experiment> experiments) {
  std::uint64_t runs = reserve_;
  for (const Experiment& experiment : experiments) runs += experiment.runs;
  is_out_of_budget_ |= !experiments.empty() && runs > laboratory_.budget_left();
  if (is_out_of_budget_) return;
  std::vector<Reading> readings(experiments.size());
  std::vector<std::string> failures(experiments.size());
  laboratory_.carry_out(experiments, [&](std::size_t i, Answer answer) {
    if (answer.result) readings[i] = reading_of(experiments[i].scenario, *answer.result);
    failures[i] = std::move(answer.failure);
  });
  for (std::size_t i = 0; i < experiments.size(); ++i) {
    Trial& trial = trials_[experiments[i].point];
    trial.cost = cost_of(laboratory_.knobs(), experiments[i].point);
    trial.readings.resize(laboratory_.studies().size());
    Reading& reading = trial.readings[experiments[i].scenario];
    if (reading.runs > 0 && readings[i].runs > 0)
      sequels_.try_emplace({experiments[i].scenario, reading}, readings[i]);
    reading = std::move(readings[i]);
    if (trial.failure.empty()) trial.failure = std::move(failures[i]);
  }
}

bool Race::follows_twin(const Experiment& experiment) {
  // So many runs alike leave a difference in a rate of about a third of the room.
  constexpr double kLeastLikeness = 0.15;
  Reading& reading = trials_.at(experiment.point).readings[experiment.scenario];
  const auto sequel = sequels_.find({experiment.scenario, reading});
  if (sequel == sequels_.end() || is_strict_) return false;
  const std::span<const Aim> aims = laboratory_.aims(experiment.scenario);
  for (std::size_t i = 0; i < aims.size(); ++i) {
    const bool may_differ =
        aims[i].is_noisy
            ? static_cast<double>(reading.runs) * aims[i].room * aims[i].room < kLeastLikeness
            : sequel->second.margins[i] < 0;
    if (may_differ) return false;
  }
  reading = sequel->second;
  return true;
}

void Race::enter(std::span<const Point> points) {
  // The budget is looked at after so many, whatever the number of threads.
  constexpr std::size_t kMostAtOnce = 64;
  std::vector<Point> fresh(points.begin(), points.end());
  sort_unique(fresh);
  std::vector<Experiment> batch;
  for (const Point& point : fresh) {
    if (trials_.contains(point)) continue;
    for (Experiment& first : laboratory_.in_every_scenario(point, laboratory_.options().seed, 0)) {
      first.runs = next_runs(first.scenario, 0);
      batch.push_back(std::move(first));
    }
    if (batch.size() >= kMostAtOnce || batch.back().runs > kFairRuns)
      measure(std::exchange(batch, {}));
  }
  measure(batch);
}

void Race::run(std::span<const Point> points, Point& leader) {
  constexpr double kLeastGain = 0.02;
  // So many go on to a long round at a time, since the first to lead rules most others out.
  constexpr std::size_t kMostInLongRound = 2;
  std::vector<Point> field(points.begin(), points.end());
  sort_unique(field);
  std::erase_if(field, [&](const Point& point) { return !trials_.contains(point); });
  do {
    std::ranges::stable_sort(field, {},
                             [&](const Point& point) { return score(trials_.at(point), 0.25); });
    std::erase_if(field, [&](const Point& point) {
      if (!wanted_for(point).empty()) return false;
      if (score(point) < bar(leader, kLeastGain)) leader = point;
      return true;
    });
    const double to_beat = bar(leader, kLeastGain);
    std::erase_if(field, [&](const Point& point) { return hope(trials_.at(point)) >= to_beat; });
    std::vector<Experiment> round;
    std::size_t in_long_round = 0;
    for (std::size_t i = 0; i < (field.size() + 1) / 2; ++i) {
      std::vector<Experiment> wanted = wanted_for(field[i]);
      if (std::erase_if(wanted, [&](const Experiment& next) { return follows_twin(next); }) > 0)
        continue;
      const bool is_long = std::ranges::max(wanted, {}, &Experiment::runs).runs >= kFairRuns;
      if (!is_long || ++in_long_round <= kMostInLongRound) append(round, wanted);
    }
    measure(round);
  } while (!field.empty() && !is_out_of_budget_);
}

void Race::record(const Point& point, std::span<const Result> results) {
  Trial& trial = trials_[point];
  trial.cost = cost_of(laboratory_.knobs(), point);
  trial.readings.clear();
  for (const Result& result : results)
    trial.readings.push_back(reading_of(trial.readings.size(), result));
}

void Race::refute(const Point& point) { trials_.at(point).is_refuted = true; }

void Race::disqualify(const Point& point, std::string failure) {
  trials_.at(point).failure = std::move(failure);
}

}  // namespace animbus::tuning
