#include "run/diff/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "run/diff/details.h"
#include "run/diff/noise.h"

// A rate gets Fisher's test, and a mean a t-test, which needs the figure's spread. Between two
// scenes that is measured on batches of the runs. Saved results hold none, so the widest possible
// is assumed: for the time from its range, and for a share from the histogram of loops. Against
// `solve` the exact spread counts too, since a sample may lack a rare, long branch altogether.
//
// The tests take the sides as independent. Under one seed they mostly move together, which errs
// towards noise.

namespace animbus {
namespace {

using Figure = Snapshot::Figure;
using FigureKind = Difference::Kind;

/// Tests the main figures of one pair. It counts in `unchanged` each that could have differed and
/// did not.
class PairJudge {
 public:
  PairJudge(ResultDiff& result, std::size_t& unchanged)
      : result_(result), before_(*result.before), after_(*result.after), unchanged_(unchanged) {
    if (before_.exact() == after_.exact()) return;
    expected_ = expected_histogram((before_.exact() ? before_ : after_).loops,
                                   static_cast<double>(before_.runs + after_.runs));
  }

  void judge() {
    compare_all(FigureKind::outcome, before_.outcomes, after_.outcomes);
    compare_all(FigureKind::depot, before_.depots, after_.depots);
    compare_promises();
    compare_one(FigureKind::loops, {"", before_.loops.mean}, {"", after_.loops.mean});
    compare_one(FigureKind::time, {"", before_.time.mean, before_.time_error},
                {"", after_.time.mean, after_.time_error});
    compare_all(FigureKind::share, before_.shares, after_.shares);
    compare_all(FigureKind::reached, before_.reached, after_.reached);
    compare_seconds();
    list_parts("phase", before_.shares, after_.shares);
    list_parts("road", before_.roads, after_.roads);
    list_parts("depot", before_.depots, after_.depots);
    list_parts("promise", before_.promises, after_.promises);
  }

 private:
  void list_parts(const char* kind, const std::vector<Figure>& before,
                  const std::vector<Figure>& after) {
    for_each_key(before, after, [&](const Figure* old, const Figure* now) {
      if (old == nullptr) result_.added.push_back({kind, now->key});
      if (now == nullptr) result_.removed.push_back({kind, old->key});
    });
  }

  void compare_all(FigureKind kind, const std::vector<Figure>& before,
                   const std::vector<Figure>& after) {
    for_each_figure(before, after,
                    [&](const Figure& old, const Figure& now) { compare_one(kind, old, now); });
  }

  /// A side that lacks a promise, or its figure, says nothing about it.
  void compare_promises() {
    for_each_key(before_.promises, after_.promises, [&](const Figure* old, const Figure* now) {
      if (old != nullptr && now != nullptr && !std::isnan(old->value) && !std::isnan(now->value))
        compare_one(FigureKind::promise, *old, *now);
    });
  }

  /// A phase that is always left within its first loop has no share to show a change.
  void compare_seconds() {
    const auto has_loops = [](const Snapshot& of, const Figure* seconds) {
      return of.shares[seconds - of.seconds.data()].value > 0;
    };
    for_each_key(before_.seconds, after_.seconds, [&](const Figure* old, const Figure* now) {
      if (old != nullptr && now != nullptr && !has_loops(before_, old) && !has_loops(after_, now))
        compare_one(FigureKind::seconds, *old, *now);
    });
  }

  void compare_one(FigureKind kind, const Figure& old, const Figure& now) {
    const bool noiseless = before_.exact() && after_.exact();
    if (same_figure(old.value, now.value)) {
      if (!noiseless && old.value > 0 && old.value != 1) ++unchanged_;
      return;
    }
    Difference difference{kind, now.key, old.value, now.value};
    if (!noiseless) {
      // Sampling cuts off the runs that make an exact mean infinite, so it cannot say.
      const bool has_both = !std::isnan(old.value) && !std::isnan(now.value);
      difference.p_value = has_both ? p_value_of(kind, old, now) : 1;
    }
    result_.differences.push_back(std::move(difference));
  }

  double p_value_of(FigureKind kind, const Figure& old, const Figure& now) const {
    const double gap = std::abs(old.value - now.value);
    if (old.error && now.error && !before_.exact() && !after_.exact()) {
      return wider_spread_p_value(before_.batched(old), after_.batched(now),
                                  kind == FigureKind::share ? 1 : gap);
    }
    if (kind == FigureKind::loops || kind == FigureKind::time) {
      // An exact result knows of runs too rare for the sample.
      const double sampled_mean = before_.exact() ? now.value : after_.exact() ? old.value : 0;
      return wider_spread_p_value(spread_mean(before_, old.value, deviation_of(kind, before_)),
                                  spread_mean(after_, now.value, deviation_of(kind, after_)),
                                  std::max(gap, sampled_mean));
    }
    if (kind == FigureKind::seconds) return seconds_p_value(old.value, now.value);
    const double worth = kind == FigureKind::share ? worth_of_a_run((old.value + now.value) / 2) /
                                                         std::max(unevenness(before_, now.key),
                                                                  unevenness(after_, now.key))
                                                   : kUnknown;
    const auto sampled = [&](const Snapshot& of, double rate) -> SampledRate {
      const auto runs = static_cast<double>(of.runs);
      if (kind != FigureKind::share || of.exact()) return {rate, runs};
      return {rate, std::max(1.0, std::round(worth * runs))};
    };
    return rate_p_value(sampled(before_, old.value), sampled(after_, now.value));
  }

  /// A phase's seconds are at most the run's, so their spread is at most its root mean square.
  double seconds_p_value(double old, double now) const {
    const auto most = [](const Snapshot& of) {
      return std::hypot(deviation_of(FigureKind::time, of), of.time.mean);
    };
    if (std::isnan(most(before_) + most(after_))) return 1;
    return wider_spread_p_value(spread_mean(before_, old, most(before_)),
                                spread_mean(after_, now, most(after_)), std::max(old, now));
  }

  /// What one run is worth as evidence of a share. It is the less of the two sides', since one may
  /// know of long runs that the other lacks.
  double worth_of_a_run(double share) const {
    const auto worth = [&](const Snapshot& of, const Snapshot& other) {
      if (of.exact() && expected_.empty()) return kUnknown;
      return runs_behind_share(of.exact() ? expected_ : of.loops.histogram, share) /
             static_cast<double>(of.exact() ? other.runs : of.runs);
    };
    return std::fmin(worth(before_, after_), worth(after_, before_));
  }

  /// The histogram counts the bus's loops, and a layer's may be heaped in far fewer runs. This is
  /// by how much that lowers a run's worth, if the loops of each of its phases are exponential
  /// among the runs that reach it. It is 1 for a phase of the bus.
  static double unevenness(const Snapshot& of, std::string_view phase) {
    const std::string_view layer = of.layer_of(phase);
    double sum = 0;
    for (std::size_t i = 0; i < of.shares.size() && !layer.empty(); ++i) {
      const Figure& share = of.shares[i];
      if (share.value > 0 && of.reached[i].value > 0 && of.layer_of(share.key) == layer)
        sum += 2 * share.value / of.reached[i].value;
    }
    return std::max(sum, 1.0);
  }

  /// For time without an `sd`, it is the most that its range allows. 0 if unknown.
  static double deviation_of(FigureKind kind, const Snapshot& of) {
    const double of_time = std::isnan(of.time.sd) ? widest_deviation(of.time) : of.time.sd;
    return std::fmax(kind == FigureKind::loops ? of.loops.sd : of_time, 0);
  }

  static SpreadMean spread_mean(const Snapshot& of, double mean, double deviation) {
    const auto runs = static_cast<double>(of.runs);
    return {mean, runs, deviation, std::max(runs - 1, 1.0)};
  }

  ResultDiff& result_;
  const Snapshot& before_;
  const Snapshot& after_;
  std::size_t& unchanged_;
  /// If one side is exact: the loops that the other's runs should have had.
  std::vector<LoopFigures::Bar> expected_;
};

/// For one family of figures, of which `unchanged` more could have differed.
void set_noise_apart(Diff& diff, std::vector<Difference> ResultDiff::*family,
                     std::size_t unchanged) {
  std::vector<double> p_values(unchanged, 1);
  std::vector<Difference*> tested;
  for (ResultDiff& result : diff.results) {
    for (Difference& difference : result.*family) {
      difference.real = !difference.is_undecided;
      if (!difference.p_value) continue;
      tested.push_back(&difference);
      p_values.push_back(*difference.p_value);
    }
  }
  const std::vector<double> adjusted = adjusted_for_many(p_values);
  for (std::size_t i = 0; i < tested.size(); ++i) {
    Difference& one = *tested[i];
    // Beyond three digits, maths libraries may differ.
    const double p_value = parse_double(fmt::format("{:.3g}", adjusted[unchanged + i])).value_or(0);
    one.is_undecided = one.is_undecided && p_value <= diff.alpha;
    one.real = p_value <= diff.alpha && !one.is_undecided;
    one.p_value = one.is_undecided ? std::nullopt : std::optional(p_value);
  }
}

}  // namespace

std::size_t ResultDiff::real_differences() const {
  return std::ranges::count(differences, true, &Difference::real);
}

std::size_t ResultDiff::real_details() const {
  return std::ranges::count(details, true, &Difference::real);
}

bool Diff::changed() const {
  return std::ranges::any_of(results, [](const ResultDiff& result) {
    return !result.paired() || result.real_differences() > 0;
  });
}

std::size_t Diff::count(CheckChange::Kind kind) const {
  std::size_t sum = 0;
  for (const ResultDiff& result : results)
    sum += std::ranges::count(result.checks, kind, &CheckChange::kind);
  return sum;
}

Diff compare(std::span<const Snapshot> before, std::span<const Snapshot> after, double alpha) {
  Diff diff{.alpha = alpha};
  std::size_t unchanged = 0;
  std::size_t unchanged_details = 0;
  for (const SnapshotPair& pair : pair_up(before, after)) {
    ResultDiff& result = diff.results.emplace_back(ResultDiff{pair, compare_checks(pair)});
    if (!result.paired()) continue;
    PairJudge(result, unchanged).judge();
    result.details = compare_details(*pair.before, *pair.after, unchanged_details);
  }
  // Apart, so that however many details there are, they hide no change in the main figures.
  set_noise_apart(diff, &ResultDiff::differences, unchanged);
  set_noise_apart(diff, &ResultDiff::details, unchanged_details);
  return diff;
}

}  // namespace animbus
