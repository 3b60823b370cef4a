#include "run/diff/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/failure.h"
#include "run/diff/noise.h"

namespace animbus {
namespace {

using Figure = Snapshot::Figure;
using FigureKind = Difference::Kind;

/// Exact figures are good to nine digits.
bool same_figure(double a, double b) {
  return (std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= 1e-9 * std::max(a, b);
}

/// Calls `visit(before, after)` for each key of either list, with null where one lacks it.
template <class Visit>
void for_each_key(const std::vector<Figure>& before, const std::vector<Figure>& after,
                  Visit visit) {
  std::map<std::string_view, const Figure*> left;
  for (const Figure& figure : before) left[figure.key] = &figure;
  for (const Figure& figure : after) {
    const auto node = left.extract(figure.key);
    visit(node ? node.mapped() : nullptr, &figure);
  }
  for (const Figure& figure : before) {
    if (left.contains(figure.key)) visit(&figure, nullptr);
  }
}

/// Tests the figures of one pair. For each that could have differed and did not, it adds a 1 to
/// `unchanged`.
class PairJudge {
 public:
  PairJudge(ResultDiff& result, std::vector<double>& unchanged)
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
    for_each_key(before, after, [&](const Figure* old, const Figure* now) {
      const Figure absent{(old != nullptr ? old : now)->key, 0, 0.0};
      compare_one(kind, old != nullptr ? *old : absent, now != nullptr ? *now : absent);
    });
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
      if (!noiseless && old.value > 0 && old.value != 1) unchanged_.push_back(1);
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
      const double odd_run = kind == FigureKind::share ? 1 : gap;
      const double deviation =
          std::max(deviation_behind(before_, *old.error), deviation_behind(after_, *now.error));
      const auto batched = [&](const Snapshot& of, double mean) -> SampledMean {
        return {mean, error_of(of, deviation, odd_run), Snapshot::kBatches - 1};
      };
      return mean_p_value(batched(before_, old.value), batched(after_, now.value));
    }
    if (kind == FigureKind::loops || kind == FigureKind::time) {
      return mean_p_value(by_spread(kind, before_, after_), by_spread(kind, after_, before_));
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
    const double deviation = std::max(most(before_), most(after_));
    const auto sampled = [&](const Snapshot& of, double mean) -> SampledMean {
      if (of.exact()) return {mean};
      return {mean, error_of(of, deviation, std::max(old, now)),
              std::max(static_cast<double>(of.runs) - 1, 1.0)};
    };
    return mean_p_value(sampled(before_, old), sampled(after_, now));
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

  /// `deviation` is the wider of the two sides': with skewed figures, a sample that lacks the long
  /// runs also understates its spread. One in which all runs are alike may just have missed an odd
  /// one, which is off by `odd_run`.
  static double error_of(const Snapshot& of, double deviation, double odd_run) {
    const auto runs = static_cast<double>(of.runs);
    return std::hypot(deviation / std::sqrt(runs), odd_run / runs);
  }

  static double deviation_behind(const Snapshot& of, double error) {
    return error * std::sqrt(static_cast<double>(of.runs));
  }

  static double mean_of(FigureKind kind, const Snapshot& of) {
    return kind == FigureKind::loops ? of.loops.mean : of.time.mean;
  }

  /// For time without an `sd`, it is the most that its range allows (the Bhatia-Davis bound). 0 if
  /// unknown.
  static double deviation_of(FigureKind kind, const Snapshot& of) {
    const TimeFigures& time = of.time;
    const double bound = std::sqrt((time.max - time.mean) * (time.mean - time.min));
    const double of_time = std::isnan(time.sd) ? bound : time.sd;
    return std::fmax(kind == FigureKind::loops ? of.loops.sd : of_time, 0);
  }

  static SampledMean by_spread(FigureKind kind, const Snapshot& of, const Snapshot& other) {
    const double mean = mean_of(kind, of);
    if (of.exact()) return {mean};
    const double deviation = std::max(deviation_of(kind, of), deviation_of(kind, other));
    // An exact result knows of runs too rare for the sample.
    const double odd_run =
        std::max(std::abs(mean - mean_of(kind, other)), other.exact() ? mean : 0);
    const double freedom = std::max(static_cast<double>(of.runs) - 1, 1.0);
    return {mean, error_of(of, deviation, odd_run), freedom};
  }

  ResultDiff& result_;
  const Snapshot& before_;
  const Snapshot& after_;
  std::vector<double>& unchanged_;
  /// If one side is exact: the loops that the other's runs should have had.
  std::vector<LoopFigures::Bar> expected_;
};

/// `p_values` starts with one for each figure that could have differed and did not.
void set_noise_apart(Diff& diff, std::vector<double> p_values) {
  const std::size_t first = p_values.size();
  std::vector<Difference*> tested;
  for (ResultDiff& result : diff.results) {
    for (Difference& difference : result.differences) {
      if (!difference.p_value) continue;
      tested.push_back(&difference);
      p_values.push_back(*difference.p_value);
    }
  }
  const std::vector<double> adjusted = adjusted_for_many(p_values);
  for (std::size_t i = 0; i < tested.size(); ++i) {
    // Beyond three digits, maths libraries may differ.
    const double p_value = parse_double(fmt::format("{:.3g}", adjusted[first + i])).value_or(0);
    tested[i]->p_value = p_value;
    tested[i]->real = p_value <= diff.alpha;
  }
}

}  // namespace

std::string Difference::metric() const {
  switch (kind) {
    case Kind::outcome: return "outcomes." + key + ".rate";
    case Kind::depot: return "depots." + key + ".rate";
    case Kind::promise: return "promises." + key + ".broken";
    case Kind::loops: return "loops.mean";
    case Kind::time: return "time.mean";
    case Kind::share: return "phases." + key + ".share";
    case Kind::seconds: return "phases." + key + ".seconds";
    default: return "phases." + key + ".reached";
  }
}

std::size_t ResultDiff::real_differences() const {
  return std::ranges::count_if(differences,
                               [](const Difference& difference) { return difference.real; });
}

bool Diff::changed() const {
  return std::ranges::any_of(results, [](const ResultDiff& result) {
    return !result.paired() || result.real_differences() > 0;
  });
}

Diff compare(std::span<const Snapshot> before, std::span<const Snapshot> after, double alpha) {
  Diff diff{.alpha = alpha};
  std::vector<double> unchanged;
  bool any_pair = false;
  for (const SnapshotPair& pair : pair_up(before, after)) {
    ResultDiff& result = diff.results.emplace_back(ResultDiff{pair});
    if (result.paired()) PairJudge(result, unchanged).judge();
    any_pair |= result.paired();
  }
  if (!any_pair) {
    throw Failure(
        "the two have no scene and scenario in common, so there is nothing to compare; give both "
        "the same scenarios, as with --scenarios FILE");
  }
  set_noise_apart(diff, std::move(unchanged));
  return diff;
}

}  // namespace animbus
