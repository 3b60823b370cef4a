#include "run/solve/totals.h"

#include <cmath>
#include <map>

#include "run/solve/spreads.h"

namespace animbus::exact {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();

/// A sum of numbers of either sign, each times a weight.
class SignedSum {
 public:
  void add(Fixed value, Wide weight) {
    (value < 0 ? below_ : above_) += weight * to_double(std::abs(value));
  }
  double over(Wide whole) const {
    return (above_ / whole).to_double() - (below_ / whole).to_double();
  }

 private:
  Wide above_;
  Wide below_;
};

class ClosedRegion {
 public:
  ClosedRegion(ChainBuilder& builder, std::span<const NodeId> members, Totals& totals)
      : builder_(builder), chain_(builder.chain()), members_(members), totals_(totals) {}

  void add_probability(const std::vector<Wide>& visits) {
    bool takes_time = false;
    for (const NodeId state : members_) {
      probability_ += visits[state];
      for (const Edge& edge : chain_.edges_of(state)) {
        totals_.endless[edge.label] = true;
        takes_time |= chain_.labels[edge.label].seconds > 0;
        loops_ |= chain_.labels[edge.label].loops > 0;
      }
    }
    (takes_time ? totals_.circling_in_time : totals_.circling_at_once) += probability_;
    PhaseId& example = takes_time ? totals_.staying_in : totals_.spinning_in;
    if (example == kNone) {
      const State& state = builder_.state(members_[0]);
      const Label& next = chain_.labels[chain_.edges_of(members_[0]).front().label];
      example = state.position(takes_time ? kBus : next.mover).phase;
    }
    if (takes_time) return;
    for (const NodeId state : members_) {
      for (const Edge& edge : chain_.edges_of(state))
        add_once(totals_.spinners, chain_.labels[edge.label].mover);
    }
  }

  /// Weighs what holds after each loop, which is when `sim` would stop such a run.
  void add_long_run(const std::vector<Wide>& frequencies) {
    add_long_run_loops(frequencies);
    Wide whole;
    for_each_stop(frequencies, [&](const Edge& /*edge*/, Wide weight) { whole += weight; });
    const Reduction& reduction = builder_.reduction();
    std::vector<SignedSum> values(reduction.tracked.size());
    Liveness::Mask forgotten = 0;
    for_each_stop(frequencies, [&](const Edge& edge, Wide weight) {
      const Wide part = weight * probability_ / whole;
      const State& state = builder_.state(edge.target);
      forgotten |= reduction.liveness().forgotten_in(state);
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i].add(state.slots[reduction.tracked[i]], part);
      }
    });
    for (std::size_t i = 0; i < values.size(); ++i) {
      const bool known = (forgotten & reduction.liveness().bit_of(reduction.tracked[i])) == 0;
      totals_.long_run_values[i] += known ? values[i].over(1) : kUnknown;
    }
  }

 private:
  void add_long_run_loops(const std::vector<Wide>& frequencies) {
    const auto for_each_loop = [&](auto visit) {
      for_each_edge(frequencies, [&](const Edge& edge, Wide weight) {
        const Label& label = chain_.labels[edge.label];
        if (label.looped_by(label.mover) != kNone) visit(label, weight);
      });
    };
    std::vector<Wide> wholes(builder_.reduction().program.scene->machine_count());
    for_each_loop([&](const Label& label, Wide weight) { wholes[label.mover] += weight; });
    for_each_loop([&](const Label& label, Wide weight) {
      totals_.long_run_loops[label.looped_by(label.mover)] +=
          weight * probability_ / wholes[loops_ ? kBus : label.mover];
    });
  }

  template <class Visit>
  void for_each_edge(const std::vector<Wide>& frequencies, Visit visit) const {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      for (const Edge& edge : chain_.edges_of(members_[i]))
        visit(edge, frequencies[i] * edge.probability);
    }
  }

  template <class Visit>
  void for_each_stop(const std::vector<Wide>& frequencies, Visit visit) const {
    for_each_edge(frequencies, [&](const Edge& edge, Wide weight) {
      if (!loops_ || chain_.labels[edge.label].loops > 0) visit(edge, weight);
    });
  }

  ChainBuilder& builder_;
  const Chain& chain_;
  std::span<const NodeId> members_;
  Totals& totals_;
  Wide probability_;
  bool loops_ = false;
};

/// The probability of everything, which differs from 1 by rounding alone. Dividing by it makes the
/// only outcome of a scene exactly 1.
Wide certainty(const Totals& totals) {
  Wide whole;
  for (const Wide part : totals.finishes) whole += part;
  return whole + totals.circling_in_time + totals.circling_at_once;
}

void fill_outcomes(const Chain& chain, const Totals& totals, Result& result) {
  std::array<Wide, kOutcomeCount> outcomes;
  std::vector<Wide> depots(result.depots.size());
  std::array<std::map<BusPlace, Wide>, kOutcomeCount> places;
  Wide spinning;
  for (std::size_t id = 0; id < totals.finishes.size(); ++id) {
    const Finish& finish = chain.finishes[id];
    outcomes[index_of(outcome_of(finish.ending))] += totals.finishes[id];
    if (!totals.finishes[id].is_zero())
      places[index_of(outcome_of(finish.ending))][finish.place] += totals.finishes[id];
    if (finish.ending == Ending::depot) depots[finish.place.cell] += totals.finishes[id];
    if (finish.ending == Ending::timeline_spin) spinning += totals.finishes[id];
  }
  outcomes[index_of(Outcome::timeout)] += totals.circling_in_time;
  outcomes[index_of(Outcome::fault)] += totals.circling_at_once;
  const Wide whole = certainty(totals);
  const auto rate = [&](Wide part) { return std::min(1.0, (part / whole).to_double()); };
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    result.outcomes[i].rate = rate(outcomes[i]);
    result.where[i] = transformed(places[i], [&](const auto& entry) {
      return PlaceRate{entry.first, rate(entry.second)};
    });
  }
  if (!totals.circling_in_time.is_zero()) result.where[index_of(Outcome::timeout)].reset();
  if (!totals.circling_at_once.is_zero()) result.where[index_of(Outcome::fault)].reset();
  for (std::size_t id = 0; id < depots.size(); ++id) result.depots[id].rate = rate(depots[id]);
  result.never_ends = rate(spinning + totals.circling_in_time + totals.circling_at_once);
}

/// The mean of something that labels count.
struct LabelMean {
  Wide finite;
  bool infinite = false;

  void add(const Totals& totals, std::size_t label, double amount) {
    finite += totals.labels[label] * amount;
    infinite |= amount > 0 && totals.endless[label];
  }
  double over(Wide whole) const { return infinite ? kInfinite : (finite / whole).to_double(); }
};

/// A machine that may loop for ever has the shares of the long run.
void fill_shares(const std::vector<LabelMean>& loops, const Totals& totals, Result& result) {
  const Scene& scene = result.scene();
  const auto machine_of = [&](std::size_t id) { return scene.machine_of(scene.phases[id]); };
  std::vector<bool> is_endless(scene.machine_count());
  for (std::size_t id = 0; id < loops.size(); ++id) {
    if (loops[id].infinite) is_endless[machine_of(id)] = true;
  }
  const auto is_known = [&](std::size_t id) {
    return !is_endless[machine_of(id)] || !totals.long_run_loops.empty();
  };
  const auto part = [&](std::size_t id) {
    return is_endless[machine_of(id)] ? totals.long_run_loops[id] : loops[id].finite;
  };
  std::vector<Wide> wholes(scene.machine_count());
  for (std::size_t id = 0; id < loops.size(); ++id) {
    if (is_known(id)) wholes[machine_of(id)] += part(id);
  }
  for (std::size_t id = 0; id < loops.size(); ++id) {
    const Wide all = wholes[machine_of(id)];
    result.phases[id].share = !is_known(id)   ? kUnknown
                              : all.is_zero() ? 0
                                              : (part(id) / all).to_double();
  }
}

double tally_mean(const ChainBuilder& builder, const Totals& totals, std::size_t index) {
  const Reduction& reduction = builder.reduction();
  SignedSum sum;
  for (std::size_t label = 0; label < totals.labels.size(); ++label) {
    const Fixed amount = builder.chain().additions[label * reduction.tallies.size() + index];
    if (amount != 0 && totals.endless[label]) return amount > 0 ? kInfinite : -kInfinite;
    sum.add(amount, totals.labels[label]);
  }
  const Fixed start = reduction.program.scene->variables[reduction.tallies[index]].start;
  return to_double(start) + sum.over(certainty(totals));
}

}  // namespace

Totals add_up(ChainBuilder& builder, const Equations& equations, const std::vector<Wide>& visits) {
  const Chain& chain = builder.chain();
  const Regions& regions = equations.regions();
  Totals totals{.labels = std::vector<Wide>(chain.labels.size()),
                .finishes = std::vector<Wide>(chain.finishes.size()),
                .endless = std::vector<bool>(chain.labels.size()),
                .long_run_loops = std::vector<Wide>(builder.reduction().program.phases.size()),
                .long_run_values = std::vector<double>(builder.reduction().tracked.size())};
  for (NodeId state = 0; state < chain.size(); ++state) {
    if (regions.closed(regions.of(state))) continue;
    for (const Edge& edge : chain.edges_of(state)) {
      const Wide flow = visits[state] * edge.probability;
      totals.labels[edge.label] += flow;
      if (edge.finishes()) totals.finishes[edge.finish()] += flow;
    }
  }
  bool long_run_fits = true;
  for (std::uint32_t region = 0; region < regions.size(); ++region) {
    if (!regions.closed(region)) continue;
    ClosedRegion closed(builder, regions.members(region), totals);
    closed.add_probability(visits);
    try {
      if (long_run_fits) closed.add_long_run(equations.long_run(region));
    } catch (const OverBudget&) {
      long_run_fits = false;
      totals.long_run_loops.clear();
      totals.long_run_values.assign(totals.long_run_values.size(), kUnknown);
    }
  }
  return totals;
}

void fill_means(const Chain& chain, const Totals& totals, Result& result) {
  struct PhaseMeans {
    LabelMean loops, seconds, entries;
  };
  std::vector<PhaseMeans> phases(result.phases.size());
  std::vector<LabelMean> roads(result.roads.size());
  LabelMean loops;
  LabelMean seconds;
  for (std::size_t id = 0; id < totals.labels.size(); ++id) {
    const Label& label = chain.labels[id];
    loops.add(totals, id, label.loops);
    seconds.add(totals, id, to_double(label.seconds));
    if (label.phase != kNone) {
      phases[label.phase].loops.add(totals, id, label.loops);
      phases[label.phase].seconds.add(totals, id, to_double(label.loop_seconds));
    }
    if (label.layer_loop != kNone) phases[label.layer_loop].loops.add(totals, id, 1);
    for (const PhaseId phase : label.layer_phases)
      phases[phase].seconds.add(totals, id, to_double(label.seconds));
    if (label.entered != kNone) phases[label.entered].entries.add(totals, id, 1);
    for (const RoadId road : label.roads) {
      if (road != kNone) roads[road].add(totals, id, 1);
    }
  }

  fill_outcomes(chain, totals, result);
  const Wide whole = certainty(totals);
  result.loops.mean = loops.over(whole);
  result.time.mean = seconds.over(whole);
  std::vector<LabelMean> phase_loops;
  for (std::size_t id = 0; id < phases.size(); ++id) {
    result.phases[id].loops = phases[id].loops.over(whole);
    result.phases[id].seconds = phases[id].seconds.over(whole);
    result.phases[id].entries = phases[id].entries.over(whole);
    phase_loops.push_back(phases[id].loops);
  }
  fill_shares(phase_loops, totals, result);
  for (std::size_t id = 0; id < roads.size(); ++id) result.roads[id] = roads[id].over(whole);
}

void fill_variables(ChainBuilder& builder, const Totals& totals, Result& result) {
  const Reduction& reduction = builder.reduction();
  const auto offer = [&](VarId variable, double mean) {
    if (std::isnan(result.variables[variable])) result.variables[variable] = mean;
  };
  for (const VarId variable : reduction.constant)
    offer(variable, to_double(builder.constant(variable)));
  const Wide whole = certainty(totals);
  const std::size_t count = reduction.tracked.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (!builder.is_exact(reduction.tracked[i])) continue;
    SignedSum sum;
    for (std::size_t id = 0; id < totals.finishes.size(); ++id) {
      sum.add(builder.chain().final_values[id * count + i], totals.finishes[id]);
    }
    offer(reduction.tracked[i], sum.over(whole) + totals.long_run_values[i] / whole.to_double());
  }
  for (std::size_t i = 0; i < reduction.tallies.size(); ++i) {
    offer(reduction.tallies[i], tally_mean(builder, totals, i));
  }
}

void fill_measure(const ChainBuilder& builder, const Totals& totals, Result& result) {
  const Chain& chain = builder.chain();
  const Reduction& reduction = builder.reduction();
  const Probe& probe = reduction.probe.value();
  MeasureFigures& figures = result.measures.front();
  if (reduction.follows_condition()) {
    LabelMean seconds;
    for (std::size_t id = 0; id < totals.labels.size(); ++id)
      seconds.add(totals, id, to_double(chain.labels[id].seconds_held));
    figures.seconds = seconds.over(certainty(totals));
    // Rounding may take it past 1. An unknown one stays so.
    figures.reached = std::min(result.variables[probe.flag], 1.0);
    figures.first = figures.reached == 0 ? std::nullopt : totals.first;
    return;
  }
  // A run that never ends has no last test.
  if (!(totals.circling_in_time + totals.circling_at_once).is_zero()) return;
  const auto final_value = [&](std::size_t finish, VarId variable) {
    const auto index = std::ranges::find(reduction.tracked, variable) - reduction.tracked.begin();
    return chain.final_values[finish * reduction.tracked.size() + index];
  };
  ValueOdds odds;
  for (std::size_t id = 0; id < totals.finishes.size(); ++id) {
    if (!totals.finishes[id].is_zero() && final_value(id, probe.flag) != 0)
      odds[final_value(id, probe.value)] += totals.finishes[id];
  }
  probe.spread_in(figures) = spread_of(odds);
}

}  // namespace animbus::exact
