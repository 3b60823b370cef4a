#pragma once

#include <vector>

#include "run/figures/result.h"
#include "run/solve/chain_builder.h"
#include "run/solve/equations.h"

namespace animbus::exact {

/// What a run does on average, by the chain's labels and finishes.
struct Totals {
  /// The mean times that a run goes along an edge with each label, outside closed regions.
  std::vector<Wide> labels;
  /// The probability of each finish.
  std::vector<Wide> finishes;

  // The runs that enter a closed region, and circle there for ever.
  Wide circling_in_time;
  Wide circling_at_once;
  /// By label: some of them go along it again and again.
  std::vector<bool> endless;
  /// A phase in which a run circles in each of those two ways, if there is one.
  PhaseId staying_in = kNone;
  PhaseId spinning_in = kNone;
  /// The machines that move in a run that circles at once.
  std::vector<MachineId> spinners;
  /// By phase: its loops in the long run for each of the bus, times their probability; where the
  /// bus finishes none, for each of its own machine. Empty if unknown.
  std::vector<Wide> long_run_loops;
  /// By tracked variable: its long-run mean, times their probability; `kUnknown` if unknown.
  std::vector<double> long_run_values;
  /// Of the condition that a `Probe` follows.
  std::optional<Spread> first = Spread();
};

/// `visits` are those of `equations`, which are those of the builder's chain.
Totals add_up(ChainBuilder& builder, const Equations& equations, const std::vector<Wide>& visits);

/// Fills in the outcomes with their places, the depots, the means, the roads, and the phases but
/// for `reached`.
void fill_means(const Chain& chain, const Totals& totals, Result& result);

/// Fills in each final mean that is still unknown, and that this chain gives.
void fill_variables(ChainBuilder& builder, const Totals& totals, Result& result);

/// Fills in what the chain's `Probe` finds, once `fill_variables` has.
void fill_measure(const ChainBuilder& builder, const Totals& totals, Result& result);

}  // namespace animbus::exact
