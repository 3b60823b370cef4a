#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "run/solve/allowance.h"
#include "run/solve/chain.h"
#include "run/solve/edge_walker.h"

namespace animbus::exact {

/// The loops finished and the time passed, where they are no part of a state.
struct Clock {
  Fixed time = 0;
  std::int64_t loops = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  auto operator<=>(const Clock&) const = default;
};

/// Builds the chain of a program, breadth first.
class ChainBuilder {
 public:
  /// All its steps together may take `max_work` units of work.
  ChainBuilder(Reduction& reduction, std::int64_t max_work, Allowance& budget,
               ExtraLooks* extra_looks = nullptr);

  /// Throws `OverBudget`.
  void explore();
  /// The edges from a state under `limits`, for a chain that was explored without them. They may
  /// add labels and finishes to the chain, and lead to states past its size, in the instant of
  /// `max_time`. Valid until the next call.
  std::span<const Edge> edges_under(const Limits& limits, Clock clock, StateId state);

  const Reduction& reduction() const { return reduction_; }
  const Chain& chain() const { return chain_; }
  const EdgeWalker& walker() const { return walker_; }
  /// With those that have yet to be explored.
  std::size_t states_found() const { return states_.size(); }
  std::int64_t work() const { return work_; }
  bool has_laps() const { return !laps_.empty(); }
  /// The state being explored has too many edges by itself.
  bool step_is_too_wide() const { return sequences_ > most_sequences_ / 10; }

  /// Valid until the next call. A variable that is no part of a state has its value at the start.
  const State& state(StateId id) { return restore(id); }
  /// The value of one of `Reduction::constant`.
  Fixed constant(VarId variable) const { return unpacked_.slots[variable]; }
  /// Whether the final values of a tracked variable are true: it was never cut off, and no run
  /// ended without it.
  bool is_exact(VarId variable) const;

 private:
  void expand(StateId id, const Clock* clock);
  State& restore(StateId id);
  std::uint32_t target_of(StateId origin, const State& from);
  std::uint32_t finish_of(const State& end);
  std::uint32_t label_of_edge();
  void merge_equal_edges();
  bool draws_uniformly() const;
  std::uint64_t memory_bytes() const;

  Reduction& reduction_;
  std::int64_t max_work_;
  std::int64_t most_sequences_;
  Allowance& budget_;
  EdgeWalker walker_;

  Chain chain_;
  StateStore states_;
  StateStore labels_;
  StateStore finishes_;
  std::unordered_map<StateId, Lap> laps_;
  std::uint64_t lap_bytes_ = 0;
  std::uint64_t label_bytes_ = 0;
  std::int64_t work_ = 0;
  /// By `VarId`.
  std::vector<bool> cut_off_;
  Liveness::Mask lost_ = 0;

  State start_;
  State unpacked_;
  std::int64_t sequences_ = 0;
  std::vector<Edge> edges_;
  std::string key_;
  std::uint32_t last_label_ = 0;
};

}  // namespace animbus::exact
