#include "run/solve/bounded_time.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "run/solve/distributions.h"
#include "run/solve/spreads.h"

namespace animbus::exact {
namespace {

/// The runs that are in one state at one moment, or that have ended.
struct Crowd {
  Wide mass;
  // Of their loops.
  double mean = 0;
  double variance = 0;
  std::int64_t fewest = INT64_MAX;
  std::int64_t most = 0;
  // Of their time.
  Fixed shortest = kNever;
  Fixed longest = 0;

  /// Adds the part of `from` that goes along an edge.
  void add(const Crowd& from, Wide flow, const Label& label) {
    const Wide whole = mass + flow;
    const double old_part = (mass / whole).to_double();
    const double new_part = (flow / whole).to_double();
    const double gap = from.mean + label.loops - mean;
    variance = old_part * variance + new_part * (from.variance + old_part * gap * gap);
    mean += new_part * gap;
    mass = whole;
    fewest = std::min(fewest, from.fewest + label.loops);
    most = std::max(most, from.most + label.loops);
    shortest = std::min(shortest, from.shortest + label.seconds);
    longest = std::max(longest, from.longest + label.seconds);
  }
};

/// The crowds of one reading of the clock.
struct Moment {
  std::vector<StateId> states;
  std::vector<Crowd> crowds;
  /// For each crowd and each phase that is followed: the part that has yet to enter it.
  std::vector<double> strangers;
  /// By state: its place in those, plus 1.
  std::vector<std::uint32_t> places;
};

class BoundedTime {
 public:
  BoundedTime(ChainBuilder& builder, const Limits& limits, Allowance& budget, bool follows_phases)
      : builder_(builder),
        chain_(builder.chain()),
        limits_(limits),
        budget_(budget),
        most_states_(chain_.size()),
        columns_(builder.reduction().program.phases.size(), kNone) {
    for (const Label& label : chain_.labels) {
      if (!follows_phases || label.entered == kNone || columns_[label.entered] != kNone) continue;
      columns_[label.entered] = static_cast<std::int32_t>(reached_.size());
      reached_.emplace_back();
    }
    // In the instant of `max_time`, fewer machines are due than at any other stop.
    if (!builder.reduction().program.is_plain && limits.max_time != kNever) most_states_ *= 3;
    totals_.long_run_loops.resize(columns_.size());
    totals_.long_run_values.resize(builder.reduction().tracked.size());
  }

  Totals run() {
    refuse_standing_clock();
    refuse_distant_limits();
    Moment& first = moment_at({});
    const std::size_t start = place_in(first, 0);
    first.crowds[start] = {.mass = 1, .fewest = 0, .shortest = 0};
    std::fill(first.strangers.begin(), first.strangers.end(), 1);
    while (!moments_.empty()) {
      budget_.spend(kMomentCost);
      auto taken = moments_.extract(moments_.begin());
      Moment& moment = taken.mapped();
      for (std::size_t i = 0; i < moment.states.size(); ++i) {
        pass_on(taken.key(), moment, i);
        moment.places[moment.states[i]] = 0;
      }
      moment.states.clear();
      moment.crowds.clear();
      moment.strangers.clear();
      spare_.push_back(std::move(moment));
    }
    if (counts_time()) totals_.first = spread_of(first_held_at_);
    totals_.endless.resize(totals_.labels.size());
    return std::move(totals_);
  }

  void fill(Result& result) const {
    for (std::size_t id = 0; id < columns_.size(); ++id) {
      const Wide part = columns_[id] == kNone ? Wide() : reached_[columns_[id]];
      result.phases[id].reached = std::min(1.0, (part / ended_.mass).to_double());
    }
    result.loops.sd = std::sqrt(ended_.variance);
    result.loops.min = ended_.fewest;
    result.loops.max = ended_.most;
    if (ended_.shortest == ended_.longest) {
      result.time = {spread_of({{ended_.longest, 1}}).value()};
    } else if (counts_time()) {
      result.time = {spread_of(ended_at_).value()};
    }
    result.time.min = to_double(ended_.shortest);
    result.time.max = to_double(ended_.longest);
    std::vector<LoopFigures::Bar> bars;
    for (const auto& [loops, mass] : ended_after_) {
      const double amount = (mass / ended_.mass).to_double();
      if (amount > kNegligibleProbability) bars.push_back({loops, amount});
    }
    fill_percentiles(std::move(bars), 1, result.loops);
  }

 private:
  bool counts_loops() const { return limits_.max_loops != kNever; }
  bool counts_time() const { return limits_.max_time != kNever; }

  Clock after(Clock clock, const Label& label) const {
    if (counts_time()) clock.time += label.seconds;
    if (counts_loops()) clock.loops += label.loops;
    return clock;
  }

  void refuse_standing_clock() const {
    Network standing;
    bool circles = builder_.has_laps();
    for (NodeId state = 0; state < chain_.size(); ++state) {
      // Nothing leads back to the start, so it can lead to every state and close no cycle.
      if (state == 0) {
        for (NodeId other = 1; other < chain_.size(); ++other) standing.add_arc(other, 1);
      }
      for (const Edge& edge : chain_.edges_of(state)) {
        if (edge.finishes() || after({}, chain_.labels[edge.label]) != Clock{}) continue;
        standing.add_arc(edge.target, 1);
        circles |= edge.target == state;
      }
      standing.end_node(0);
    }
    if (circles || Regions(standing).size() < chain_.size())
      throw OverBudget(OverBudget::Kind::work);
  }

  /// Some runs of a chain with a cycle go on until a limit, an edge at a time.
  void refuse_distant_limits() const {
    bool circles = Regions(chain_.network()).size() < chain_.size();
    for (NodeId state = 0; state < chain_.size(); ++state) {
      for (const Edge& edge : chain_.edges_of(state)) circles |= edge.target == state;
    }
    Fixed longest = 1;
    for (const Label& label : chain_.labels) longest = std::max(longest, label.seconds);
    const Fixed moments = std::min(limits_.max_loops / kOne, limits_.max_time / longest);
    if (circles && kMomentCost * static_cast<double>(moments) > budget_.operations)
      throw OverBudget(OverBudget::Kind::work);
  }

  Moment& moment_at(Clock clock) {
    const auto [found, is_new] = moments_.try_emplace(clock);
    if (is_new && spare_.empty()) {
      budget_.hold(sizeof(Moment) + sizeof(std::uint32_t) * most_states_);
      found->second.places.resize(most_states_);
    } else if (is_new) {
      found->second = std::move(spare_.back());
      spare_.pop_back();
    }
    return found->second;
  }

  std::size_t place_in(Moment& moment, StateId state) {
    if (moment.places[state] != 0) return moment.places[state] - 1;
    if (moment.crowds.size() == moment.crowds.capacity()) {
      const std::size_t more = std::max<std::size_t>(moment.crowds.size(), 1);
      budget_.hold(more * (sizeof(Crowd) + sizeof(StateId) + sizeof(double) * reached_.size()));
      moment.crowds.reserve(moment.crowds.size() + more);
    }
    moment.states.push_back(state);
    moment.crowds.emplace_back();
    moment.strangers.resize(moment.strangers.size() + reached_.size());
    moment.places[state] = static_cast<std::uint32_t>(moment.states.size());
    return moment.states.size() - 1;
  }

  /// Only the stepper knows what a limit does, so an edge that meets one is walked again.
  std::span<const Edge> edges_at(Clock clock, StateId state) {
    const auto meets_limit = [&](const Edge& edge) {
      const Clock then = after(clock, chain_.labels[edge.label]);
      const bool waits_for_ever =
          edge.finishes() && chain_.finishes[edge.finish()].ending == Ending::standstill;
      return then.time >= limits_.max_time || then.loops * kOne >= limits_.max_loops ||
             (waits_for_ever && limits_.max_time != kNever);
    };
    const bool is_walked_again =
        state >= chain_.size() || std::ranges::any_of(chain_.edges_of(state), meets_limit);
    const std::span<const Edge> result =
        is_walked_again ? builder_.edges_under(limits_, clock, state) : chain_.edges_of(state);
    if (builder_.states_found() > most_states_ || builder_.has_laps())
      throw OverBudget(OverBudget::Kind::work);
    if (is_walked_again) budget_.spend(kArcCost * static_cast<double>(builder_.work()));
    totals_.labels.resize(chain_.labels.size());
    totals_.finishes.resize(chain_.finishes.size());
    return result;
  }

  void pass_on(Clock clock, const Moment& moment, std::size_t place) {
    const Crowd& crowd = moment.crowds[place];
    const double* strangers = moment.strangers.data() + place * reached_.size();
    for (const Edge& edge : edges_at(clock, moment.states[place])) {
      budget_.spend(5 * kArcCost + 2 * static_cast<double>(reached_.size()));
      const Label& label = chain_.labels[edge.label];
      const Wide flow = crowd.mass * edge.probability;
      const Clock then = after(clock, label);
      const std::int32_t entered = label.entered == kNone ? kNone : columns_[label.entered];
      totals_.labels[edge.label] += flow;
      if (entered != kNone) reached_[entered] += flow * strangers[entered];
      if (counts_time() && label.holds_first_at != kNone)
        note_time(first_held_at_, clock.time + label.holds_first_at, flow);
      if (edge.finishes()) {
        if (counts_time()) note_time(ended_at_, then.time, flow);
        totals_.finishes[edge.finish()] += flow;
        ended_.add(crowd, flow, label);
        if (counts_loops() && then.loops <= kLastBar) ended_after_[then.loops] += flow;
        continue;
      }
      Moment& next = moment_at(then);
      const std::size_t target = place_in(next, edge.target);
      const Wide before = next.crowds[target].mass;
      next.crowds[target].add(crowd, flow, label);
      const double old_part = (before / next.crowds[target].mass).to_double();
      const double new_part = (flow / next.crowds[target].mass).to_double();
      double* mixed = next.strangers.data() + target * reached_.size();
      for (std::int32_t i = 0; i < std::ssize(reached_); ++i) {
        const double part = old_part * mixed[i] + (i == entered ? 0 : new_part * strangers[i]);
        mixed[i] = part > kSmallestPart ? part : 0;
      }
    }
  }

  void note_time(ValueOdds& odds, Fixed time, Wide flow) {
    constexpr std::uint64_t kBytesPerValue = 64;
    const auto [entry, is_new] = odds.try_emplace(time);
    if (is_new) budget_.hold(kBytesPerValue);
    entry->second += flow;
  }

  static constexpr double kMomentCost = 15 * kArcCost;
  /// The histogram is not followed past this many loops.
  static constexpr std::int64_t kLastBar = 1'000'000;
  /// Products of smaller numbers would be slow on some processors.
  static constexpr double kSmallestPart = 1e-200;

  ChainBuilder& builder_;
  const Chain& chain_;
  Limits limits_;
  Allowance& budget_;
  std::size_t most_states_;
  /// By phase: its index in `reached_`, if it is followed.
  std::vector<std::int32_t> columns_;
  std::vector<Wide> reached_;
  std::map<Clock, Moment> moments_;
  std::vector<Moment> spare_;
  Totals totals_;
  Crowd ended_;
  std::map<std::uint64_t, Wide> ended_after_;
  ValueOdds ended_at_;
  ValueOdds first_held_at_;
};

}  // namespace

Totals follow_to_limits(ChainBuilder& builder, const Limits& limits, Allowance& budget,
                        Result* result) {
  BoundedTime runs(builder, limits, budget, result != nullptr);
  Totals totals = runs.run();
  if (result != nullptr) runs.fill(*result);
  return totals;
}

}  // namespace animbus::exact
