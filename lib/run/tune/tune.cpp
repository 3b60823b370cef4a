#include "run/tune/tune.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "run/tune/confirmation.h"
#include "run/tune/conflicts.h"
#include "run/tune/effects.h"
#include "run/tune/line_changes.h"
#include "run/tune/search.h"

namespace animbus {
namespace tuning {
namespace {

using Verdict = Tuning::Verdict;

/// A full result on the search's seed, and one on a fresh seed.
constexpr std::uint64_t kResultsOfFinalist = 2;

/// Enough to judge the present values and one other point, to search a little, and to rank.
std::uint64_t least_budget(std::uint64_t knobs, std::uint64_t scenarios, std::uint64_t runs) {
  return 3 * kResultsOfFinalist * scenarios * runs + runs_for_ranking(knobs, scenarios, runs);
}

void settle_budget(std::uint64_t knobs, std::uint64_t scenarios, TuneOptions& options) {
  constexpr std::uint64_t kFewestFullRuns = 100;
  if (options.runs == 0) {
    options.runs = TuneOptions::kDefaultRuns;
    while (options.budget != 0 && options.runs > kFewestFullRuns &&
           options.budget < 2 * least_budget(knobs, scenarios, options.runs)) {
      options.runs = std::max(options.runs / 2, kFewestFullRuns);
    }
  }
  const std::uint64_t least = least_budget(knobs, scenarios, options.runs);
  if (options.budget == 0) {
    options.budget = std::max(2 * least, TuneOptions::kResultsInBudget * scenarios *
                                             std::max(options.runs, TuneOptions::kDefaultRuns));
  }
  if (options.budget < least) {
    throw Failure(fmt::format("--budget {} is too small for {} of {} each; give at least {}",
                              options.budget, counted(scenarios, "scenario"),
                              counted(options.runs, "run"), least));
  }
}

/// For the further seeds of a figure that has no interval, if the budget can spare them.
std::uint64_t runs_for_doubts(std::uint64_t scenarios, const TuneOptions& options) {
  const std::uint64_t runs = Confirmer::kFurtherSeeds * scenarios * options.runs;
  return runs <= options.budget / 4 ? runs : 0;
}

/// A point's full results, and what they come to.
struct Finalist {
  Point point;
  std::vector<Result> results;
  Verdict verdict = Verdict::not_met;
};

class Tuner {
 public:
  Tuner(std::span<const Study> studies, std::span<const Knob> knobs, const TuneOptions& options)
      : studies_(studies),
        knobs_(knobs),
        options_(options),
        runs_of_finalist_(kResultsOfFinalist * options.runs * studies.size()),
        laboratory_(studies, knobs, options,
                    runs_for_ranking(knobs.size(), studies.size(), options.runs)),
        race_(laboratory_, runs_of_finalist_ + runs_for_doubts(studies.size(), options)),
        confirmer_(laboratory_) {}

  void tune(Tuning& found) {
    found.before = laboratory_.present_results();
    refuse_if_unchecked();
    Finalist best = best_finalist(found.before);
    found.verdict = best.verdict;
    found.after = std::move(best.results);
    found.knobs = ranked_knobs(best.point, laboratory_);
    if (found.verdict != Verdict::already_met)
      found.changes =
          line_changes(studies_, knobs_, best.point, options_.keeps_to_own_file, found.notes);
    if (found.verdict == Verdict::not_met)
      found.conflicts = conflicts_in(race_, laboratory_, best.point);
    found.effort = laboratory_.effort();
    found.effort.points = race_.trials().size();
    found.has_tried_every_point =
        count_points(knobs_, found.effort.points + 1) == found.effort.points;
    found.has_spent_budget = race_.is_out_of_budget();
    note_failures(found.notes);
  }

 private:
  void refuse_if_unchecked() const {
    for (std::size_t scenario = 0; scenario < studies_.size(); ++scenario) {
      // One is always that no run faults.
      if (laboratory_.aims(scenario).size() > 1) return;
    }
    const Scene& scene = *studies_.front().scene;
    throw Failure(fmt::format(
        "{}: {} has no check that `tune` can judge, so there is nothing to aim at; give a scenario "
        "an `expect`, or add a flag such as --expect 'crashed < 5%'",
        scene.file, scene.name));
  }

  /// Takes results on the search's seed.
  Finalist judged(Finalist finalist) {
    race_.record(finalist.point, finalist.results);
    if (!all_pass(finalist.results, laboratory_)) return finalist;
    const bool is_confirmed = confirmer_.confirms(finalist.point, finalist.results);
    finalist.verdict = is_confirmed ? Verdict::met : Verdict::unconfirmed;
    if (!is_confirmed) race_.refute(finalist.point);
    return finalist;
  }

  /// Empty if some scenario has no result, which the race is told.
  std::optional<Finalist> finalist_at(const Point& point) {
    Finalist finalist{point};
    for (Answer& answer : laboratory_.answers_to(
             laboratory_.in_every_scenario(point, options_.seed, options_.runs))) {
      if (!answer.result) {
        race_.disqualify(point, answer.failure);
        return std::nullopt;
      }
      finalist.results.push_back(std::move(*answer.result));
    }
    return judged(std::move(finalist));
  }

  bool is_better(const Finalist& one, const Finalist& other) const {
    if (one.verdict != other.verdict) return one.verdict < other.verdict;
    return one.verdict == Verdict::not_met && race_.score(one.point) < race_.score(other.point);
  }

  Finalist best_finalist(const std::vector<Result>& present) {
    constexpr int kMostFinalists = 8;
    std::optional<Finalist> best;
    if (std::ranges::all_of(knobs_, &Knob::can_stay)) {
      best = judged({home_of(knobs_), present});
      if (best->verdict == Verdict::met) return {best->point, best->results, Verdict::already_met};
    }
    for (int count = 0; count < kMostFinalists; ++count) {
      const std::optional<Point> point = search(knobs_, options_.seed, race_);
      if (!point || race_.trials().at(*point).is_refuted || (best && *point == best->point)) break;
      if (laboratory_.runs_left() < runs_of_finalist_) break;
      const bool seems_to_fit = race_.fits(*point);
      std::optional<Finalist> next = finalist_at(*point);
      const bool is_last = next && (next->verdict == Verdict::met || !seems_to_fit);
      if (next && (!best || is_better(*next, *best))) best = std::move(next);
      if (is_last) break;
      race_.be_strict();
    }
    if (!best) throw Failure("no values in the ranges give results: " + first_failure());
    return *best;
  }

  std::string first_failure() const {
    for (const auto& entry : race_.trials()) {
      if (!entry.second.failure.empty()) return entry.second.failure;
    }
    return "the budget is too small to try any; raise --budget";
  }

  void note_failures(std::vector<std::string>& notes) const {
    const auto count = std::ranges::count_if(
        race_.trials(), [](const auto& entry) { return !entry.second.failure.empty(); });
    if (count == 0) return;
    notes.push_back(fmt::format("{} gave no results, and {} passed over: {}",
                                counted(count, "point"), count == 1 ? "was" : "were",
                                first_failure()));
  }

  std::span<const Study> studies_;
  std::span<const Knob> knobs_;
  const TuneOptions& options_;
  std::uint64_t runs_of_finalist_;
  Laboratory laboratory_;
  Race race_;
  Confirmer confirmer_;
};

void note_what_is_left_out(std::span<const Study> studies, Tuning& found) {
  constexpr std::size_t kMostNamed = 4;
  std::vector<std::string> others;
  for (const Scenario& scenario : found.scene().scenarios) {
    const auto is_it = [&](const Study& study) { return study.scenario->name == scenario.name; };
    if (std::ranges::none_of(studies, is_it)) others.push_back(scenario.name);
  }
  if (!others.empty() && !found.changes.empty()) {
    found.notes.push_back("the new values are not checked under the other scenarios: " +
                          join_some(others, kMostNamed));
  }
  for (const Result& result : found.after) {
    for (const Check& check : result.study.scenario->expect) {
      if (!found.is_met() || result.method == Method::exact || !is_extreme(check)) continue;
      add_once(found.notes,
               fmt::format("{} holds in the runs that were made, but more runs may go further",
                           ticked(check.text)));
    }
    for (const std::string& note : result.notes)
      found.notes.push_back(fmt::format("scenario {}: {}", result.study.scenario->name, note));
  }
}

}  // namespace
}  // namespace tuning

Tuning tune(std::span<const Study> studies, std::span<const KnobRange> ranges,
            TuneOptions options) {
  tuning::settle_budget(ranges.size(), studies.size(), options);
  Tuning found{.options = options};
  found.options.progress = nullptr;
  const std::vector<tuning::Knob> knobs = tuning::make_knobs(ranges, studies, found.notes);
  tuning::Tuner(studies, knobs, options).tune(found);
  tuning::note_what_is_left_out(studies, found);
  return found;
}

}  // namespace animbus
