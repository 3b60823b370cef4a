#include "run/solve/spreads.h"

#include <algorithm>
#include <cmath>

#include "run/solve/distributions.h"
#include "run/solve/sparse_mass.h"

namespace animbus::exact {
namespace {

/// Gives `value` to each percentile that is unknown and that `so_far` of the runs reach.
void reach_percentiles(double so_far, double value, Spread& spread) {
  constexpr double kRounding = 1e-12;
  for (const auto& [name, figure, percent] : kSpreadFigures) {
    if (percent != 0 && std::isnan(spread.*figure) && so_far + kRounding >= percent / 100.0)
      spread.*figure = value;
  }
}

/// Moves the probability through a chain, the earliest first.
class TimeWalk {
 public:
  TimeWalk(const Chain& chain, const Regions& regions)
      : chain_(chain),
        regions_(regions),
        now_(chain.size()),
        again_(chain.size()),
        steps_left_(static_cast<std::int64_t>(kFewestSteps + 2 * chain.edges.size())) {}

  /// Goes on until it has every percentile, or that would take too long.
  void fill(TimeFigures& time) {
    const auto all_steps = static_cast<double>(steps_left_);
    later_[0].states.emplace_back(0, 1);
    while (!later_.empty() && lacks_a_percentile(time)) {
      auto next = later_.extract(later_.begin());
      time.followed = to_double(next.key());
      ended_ += next.mapped().ended;
      for (const auto& [state, mass] : next.mapped().states) again_.add(state, mass);
      if (!pass_instant(next.key())) return;
      reach_percentiles(ended_, time.followed, time);
      // The steps grow at least in step with the time.
      const double spent = 1 - static_cast<double>(steps_left_) / all_steps;
      if (spent > kPatience && std::isfinite(time.mean) && spent * time.mean > 2 * time.followed &&
          ended_ < kPatience)
        return;
    }
  }

 private:
  static constexpr std::size_t kFewestSteps = 1'000'000;
  static constexpr double kPatience = 0.02;

  struct Arrivals {
    std::vector<std::pair<NodeId, double>> states;
    double ended = 0;
  };

  static bool lacks_a_percentile(const Spread& spread) {
    return std::ranges::any_of(kSpreadFigures, [&](const SpreadFigure& figure) {
      return figure.percent != 0 && std::isnan(spread.*figure.value);
    });
  }

  /// Returns false if that takes too long.
  bool pass_instant(Fixed time) {
    // A cycle that takes no time never quite empties, and all that is dropped could not add up to
    // the rounding of a percentile.
    constexpr double kDregs = 1e-21;
    while (!again_.empty()) {
      if (steps_left_ < 0) return false;
      std::swap(now_, again_);
      now_.drain([&](NodeId state, double mass) {
        if (mass > kDregs) pass_on(time, state, mass);
      });
    }
    return true;
  }

  void pass_on(Fixed time, NodeId state, double mass) {
    if (const std::uint32_t region = regions_.of(state); regions_.closed(region)) {
      if (!takes_time(region)) ended_ += mass;
      return;
    }
    for (const Edge& edge : chain_.edges_of(state)) {
      --steps_left_;
      const double part = mass * edge.probability;
      const Fixed then = std::min(time + chain_.labels[edge.label].seconds, kMaxFixed);
      if (edge.finishes()) {
        (then == time ? ended_ : later_[then].ended) += part;
      } else if (then != time) {
        later_[then].states.emplace_back(edge.target, part);
      } else if (part > 0) {
        again_.add(edge.target, part);
      }
    }
  }

  bool takes_time(std::uint32_t region) {
    const auto [known, is_new] = takes_time_.try_emplace(region);
    if (!is_new) return known->second;
    for (const NodeId state : regions_.members(region)) {
      for (const Edge& edge : chain_.edges_of(state))
        known->second |= chain_.labels[edge.label].seconds > 0;
    }
    return known->second;
  }

  const Chain& chain_;
  const Regions& regions_;
  SparseMass now_;
  SparseMass again_;
  std::map<Fixed, Arrivals> later_;
  /// By closed region.
  std::map<std::uint32_t, bool> takes_time_;
  double ended_ = 0;
  std::int64_t steps_left_;
};

/// By state: the probability that the condition is yet to hold for the first time.
std::vector<Wide> chances_of_holding(const Chain& chain, Equations& equations) {
  std::vector<Wide> next(chain.size());
  for (NodeId state = 0; state < chain.size(); ++state) {
    for (const Edge& edge : chain.edges_of(state)) {
      if (chain.labels[edge.label].holds_first_at != kNone) next[state] += edge.probability;
    }
  }
  return equations.gains_ahead(std::move(next));
}

/// The runs in which the condition holds, each cut off as it first does: Doob's transform.
Chain runs_until_it_holds(const Chain& chain, const std::vector<Wide>& chances) {
  Chain cut{.labels = chain.labels, .finishes = {Finish()}};
  for (Label& label : cut.labels) {
    if (label.holds_first_at != kNone) label.seconds = label.holds_first_at;
  }
  for (NodeId state = 0; state < chain.size(); ++state) {
    for (const Edge& edge : chain.edges_of(state)) {
      const bool holds = chain.labels[edge.label].holds_first_at != kNone;
      const Wide ahead = holds ? 1 : edge.finishes() ? Wide() : chances[edge.target];
      if (ahead.is_zero()) continue;
      cut.edges.push_back({holds ? Edge::kFinishes : edge.target, edge.label,
                           (ahead * edge.probability / chances[state]).to_double()});
    }
    cut.first.push_back(static_cast<std::uint32_t>(cut.edges.size()));
  }
  return cut;
}

}  // namespace

std::optional<Spread> spread_of(const ValueOdds& odds) {
  if (odds.empty()) return std::nullopt;
  Wide whole;
  for (const auto& [value, mass] : odds) whole += mass;
  Spread spread{
      .mean = 0, .min = to_double(odds.begin()->first), .max = to_double(odds.rbegin()->first)};
  Wide so_far;
  for (const auto& [value, mass] : odds) {
    spread.mean += to_double(value) * (mass / whole).to_double();
    reach_percentiles(((so_far += mass) / whole).to_double(), to_double(value), spread);
  }
  return spread;
}

void fill_time_percentiles(const Chain& chain, const Regions& regions, double endless,
                           TimeFigures& time) {
  if (time.min == time.max) return reach_percentiles(1, time.min, time);
  Spread of_those_that_end;
  reach_percentiles(1 - endless, 0, of_those_that_end);
  for (const auto& [name, figure, percent] : kSpreadFigures) {
    if (percent != 0 && std::isnan(of_those_that_end.*figure)) time.*figure = INFINITY;
  }
  TimeWalk(chain, regions).fill(time);
}

std::optional<Spread> spread_of_first(const Chain& chain, Equations& equations,
                                      const std::vector<Wide>& visits) {
  const std::vector<Wide> chances = chances_of_holding(chain, equations);
  if (chances[0].is_zero()) return std::nullopt;
  const Chain cut = runs_until_it_holds(chain, chances);
  Wide seconds;
  for (NodeId state = 0; state < cut.size(); ++state) {
    for (const Edge& edge : cut.edges_of(state))
      seconds +=
          visits[state] * chances[state] * edge.probability * seconds_of(cut.labels[edge.label]);
  }
  const Regions regions(cut.network());
  LoopFigures loops;
  TimeFigures first;
  fill_extremes(cut, regions, loops, first);
  first.mean = first.min == first.max ? first.min : (seconds / chances[0]).to_double();
  fill_time_percentiles(cut, regions, 0, first);
  return static_cast<const Spread&>(first);
}

}  // namespace animbus::exact
