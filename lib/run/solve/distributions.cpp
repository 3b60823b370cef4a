#include "run/solve/distributions.h"

#include <algorithm>
#include <cmath>
#include <queue>

#include "run/solve/sparse_mass.h"

namespace animbus::exact {
namespace {

/// The least and the greatest sum of `amount(label)` over a run, or infinity. Sums of whole numbers
/// are exact in a double far beyond the length of any path.
template <class Amount>
class Extremes {
 public:
  Extremes(const Chain& chain, const Regions& regions, Amount amount)
      : chain_(chain),
        regions_(regions),
        amount_(amount),
        least_(chain.size(), kEndless),
        greatest_(regions.size()) {
    least_[0] = 0;
    for (std::uint32_t region = 0; region < regions.size(); ++region) {
      if (regions.members(region).size() > 1) find_least_within(region);
      leave(region);
    }
  }

  static constexpr double kEndless = std::numeric_limits<double>::infinity();
  double least = kEndless;
  double greatest = 0;

 private:
  double amount(const Edge& edge) const {
    return static_cast<double>(amount_(chain_.labels[edge.label]));
  }
  bool stays(const Edge& edge, std::uint32_t region) const {
    return !edge.finishes() && regions_.of(edge.target) == region;
  }

  void find_least_within(std::uint32_t region) {
    for (const NodeId state : regions_.members(region)) {
      if (least_[state] != kEndless) queue_.emplace(least_[state], state);
    }
    while (!queue_.empty()) {
      const auto [sum, state] = queue_.top();
      queue_.pop();
      if (sum > least_[state]) continue;
      for (const Edge& edge : chain_.edges_of(state)) {
        if (!stays(edge, region) || sum + amount(edge) >= least_[edge.target]) continue;
        least_[edge.target] = sum + amount(edge);
        queue_.emplace(least_[edge.target], edge.target);
      }
    }
  }

  void leave(std::uint32_t region) {
    const std::span<const NodeId> members = regions_.members(region);
    const bool grows = std::ranges::any_of(members, [&](NodeId state) {
      const std::span<const Edge> edges = chain_.edges_of(state);
      return std::ranges::any_of(
          edges, [&](const Edge& edge) { return amount(edge) > 0 && stays(edge, region); });
    });
    const double most = grows ? kEndless : greatest_[region];
    greatest = std::max(greatest, most);
    for (const NodeId state : members) {
      if (regions_.closed(region) && !grows) least = std::min(least, least_[state]);
      for (const Edge& edge : chain_.edges_of(state)) {
        double& low = edge.finishes() ? least : least_[edge.target];
        double& high = edge.finishes() ? greatest : greatest_[regions_.of(edge.target)];
        low = std::min(low, least_[state] + amount(edge));
        high = std::max(high, most + amount(edge));
      }
    }
  }

  using Queued = std::pair<double, NodeId>;

  const Chain& chain_;
  const Regions& regions_;
  Amount amount_;
  /// By state, and by region.
  std::vector<double> least_;
  std::vector<double> greatest_;
  std::priority_queue<Queued, std::vector<Queued>, std::greater<>> queue_;
};

class HistogramMaker {
 public:
  HistogramMaker(const Chain& chain, const Regions& regions)
      : chain_(chain),
        regions_(regions),
        now_(chain.size()),
        again_(chain.size()),
        next_(chain.size()),
        steps_left_(static_cast<std::int64_t>(kFewestSteps + 2 * chain.edges.size())) {}

  std::vector<LoopFigures::Bar> bars(bool has_tail, double mean, double wanted,
                                     std::uint64_t& followed) {
    std::vector<LoopFigures::Bar> all;
    next_.add(0, 1);
    for (std::uint64_t loops = 0; !next_.empty() && all.size() < kMostBars; ++loops) {
      std::swap(again_, next_);
      ended_ = std::exchange(ending_next_, 0);
      going_on_ = 0;
      const std::int64_t steps_before = steps_left_;
      if (!go_to_next_loop()) return all;
      followed = loops + 1;
      if (ended_ > 0) all.push_back({loops, ended_});
      if (next_.empty() && ending_next_ > 0) all.push_back({loops + 1, ending_next_});
      if (has_tail && going_on_ + ending_next_ < kTail) break;
      const double steps_to_mean =
          static_cast<double>(steps_before - steps_left_) * (mean - static_cast<double>(loops));
      const bool is_hopeless = has_tail && steps_to_mean > 2 * static_cast<double>(steps_left_);
      if (is_hopeless && static_cast<double>(loops) >= wanted) break;
    }
    return all;
  }

 private:
  static constexpr std::size_t kFewestSteps = 2'000'000;
  static constexpr std::size_t kMostBars = 10'000;
  static constexpr double kTail = 1e-12;

  /// Returns false if that takes too long.
  bool go_to_next_loop() {
    // A cycle that finishes no loop never quite empties.
    constexpr int kPatientRounds = 50;
    constexpr double kDregs = 1e-16;
    for (int round = 0; !again_.empty(); ++round) {
      if (steps_left_ < 0) return false;
      std::swap(now_, again_);
      const double least =
          round < kPatientRounds ? 0 : kDregs * (ended_ + ending_next_ + going_on_);
      now_.drain([&](NodeId state, double mass) {
        if (mass > least) pass_on(state, mass);
      });
    }
    return true;
  }

  void pass_on(NodeId state, double mass) {
    if (regions_.closed(regions_.of(state))) return;
    for (const Edge& edge : chain_.edges_of(state)) {
      --steps_left_;
      const double part = mass * edge.probability;
      const bool loops = chain_.labels[edge.label].loops > 0;
      if (edge.finishes()) {
        (loops ? ending_next_ : ended_) += part;
      } else if (part > kNegligibleProbability) {
        (loops ? next_ : again_).add(edge.target, part);
        if (loops) going_on_ += part;
      }
    }
  }

  const Chain& chain_;
  const Regions& regions_;
  // With as many loops finished as the bar at hand, and with one more.
  SparseMass now_;
  SparseMass again_;
  SparseMass next_;
  double ended_ = 0;
  double ending_next_ = 0;
  double going_on_ = 0;
  std::int64_t steps_left_;
};

/// Of the sum of `amount(label)` over a run, whose mean is known. Throws `OverBudget`.
double deviation_of_sum(const Chain& chain, Equations& equations, const std::vector<Wide>& visits,
                        double known_mean, LabelAmount amount) {
  const std::vector<Wide> ahead = amounts_ahead(chain, equations, amount);

  // The mean square less the squared mean cancels when the spread is narrow; the sum of each step's
  // squared surprise, when runs are very long. Runs that long are never narrowly spread.
  Wide square;
  Wide surprise;
  for (NodeId state = 0; state < chain.size(); ++state) {
    const double before = ahead[state].to_double();
    for (const Edge& edge : chain.edges_of(state)) {
      const Wide flow = visits[state] * edge.probability;
      const Wide after = edge.finishes() ? Wide() : ahead[edge.target];
      const double own = amount(chain.labels[edge.label]);
      if (own > 0) square += flow * (after + after + own) * own;
      const double gap = std::abs(own + after.to_double() - before);
      if (std::isfinite(gap)) surprise += flow * gap * gap;
    }
  }
  const Wide mean = ahead[0];
  const double excess = (square / (mean * mean)).to_double() - 1;
  if (known_mean > 1e6 && excess > 0.01) return known_mean * std::sqrt(excess);
  return std::sqrt(surprise.to_double());
}

}  // namespace

std::vector<Wide> amounts_ahead(const Chain& chain, Equations& equations, LabelAmount amount) {
  std::vector<Wide> next(chain.size());
  for (NodeId state = 0; state < chain.size(); ++state) {
    for (const Edge& edge : chain.edges_of(state)) {
      const double own = amount(chain.labels[edge.label]);
      if (own > 0) next[state] += edge.probability * own;
    }
  }
  return equations.gains_ahead(std::move(next));
}

void fill_extremes(const Chain& chain, const Regions& regions, LoopFigures& loops,
                   TimeFigures& time) {
  const Extremes counts(chain, regions, [](const Label& label) { return label.loops; });
  if (std::isfinite(counts.least)) loops.min = static_cast<std::uint64_t>(counts.least);
  if (std::isfinite(counts.greatest)) loops.max = static_cast<std::uint64_t>(counts.greatest);
  const Extremes seconds(chain, regions, [](const Label& label) { return label.seconds; });
  if (std::isfinite(seconds.least)) time.min = seconds.least / kOne;
  time.max = seconds.greatest / kOne;
}

void fill_deviations(const Chain& chain, Equations& equations, const std::vector<Wide>& visits,
                     LoopFigures& loops, TimeFigures& time) {
  const auto deviation = [&](double mean, bool is_constant, auto amount) {
    if (std::isinf(mean) || is_constant) return std::isinf(mean) ? mean : 0;
    try {
      return deviation_of_sum(chain, equations, visits, mean, amount);
    } catch (const OverBudget&) {
      return kUnknown;
    }
  };
  loops.sd = deviation(loops.mean, loops.min == loops.max, loops_of);
  // Where every loop lasts alike and nothing else takes time, the loops say it all.
  const Fixed loop = std::ranges::max(chain.labels, {}, &Label::seconds).seconds;
  const bool keeps_time = std::ranges::all_of(
      chain.labels, [&](const Label& label) { return label.seconds == loop * label.loops; });
  time.sd = keeps_time && loop > 0 ? loops.sd * to_double(loop)
                                   : deviation(time.mean, time.min == time.max, seconds_of);
}

std::vector<LoopFigures::Bar> loops_histogram(const Chain& chain, const Regions& regions,
                                              std::span<const Check> checks, LoopFigures& loops) {
  constexpr std::uint64_t kLongestWhole = 1000;
  double wanted = 0;
  for (const Check& check : checks) {
    const bool is_percentile = check.metric[0] == "loops" && check.metric[1].starts_with('p');
    if (is_percentile) wanted = std::max(wanted, check.bound);
  }
  return HistogramMaker(chain, regions)
      .bars(!loops.max || *loops.max > kLongestWhole, std::isfinite(loops.mean) ? loops.mean : 0,
            wanted, loops.followed);
}

void fill_percentiles(std::vector<LoopFigures::Bar> histogram, double ending, LoopFigures& loops) {
  constexpr double kRounding = 1e-12;
  double so_far = kRounding;
  for (const LoopFigures::Bar& bar : histogram) {
    so_far += bar.amount;
    if (!loops.p50 && so_far >= 0.5) loops.p50 = bar.loops;
    if (!loops.p90 && so_far >= 0.9) loops.p90 = bar.loops;
    if (!loops.p99 && so_far >= 0.99) loops.p99 = bar.loops;
  }
  if (so_far >= 0.99 * ending) loops.histogram = std::move(histogram);
}

}  // namespace animbus::exact
