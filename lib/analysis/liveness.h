#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "analysis/relevance.h"
#include "engine/state.h"

namespace animbus {

/// What a bus can forget at each place, because it is overwritten before anything reads it. With
/// layers, that is only each machine's own counters.
class Liveness {
 public:
  /// A bit for each of `variables`.
  using Mask = std::uint64_t;
  static constexpr std::size_t kMostVariables = 64;

  /// What only rises while a machine stays where it is.
  static constexpr std::array<VarId, 3> kCounters = {kCellLoops, kPhaseLoops, kPhaseTime};

  /// What may yet be read.
  struct Live {
    Mask variables = 0;
    /// Beside `kCounters`: all values from here up decide alike.
    std::array<Fixed, kCounters.size()> cutoffs{};

    Live& operator|=(const Live& other);
    bool operator==(const Live&) const = default;
  };

  /// Forgets what it can of the core, but never what is `kept`. With `stops_anywhere`, the world
  /// may stop a loop without a timeline's help.
  Liveness(const Program& program, const Relevance& core, const std::vector<VarId>& kept,
           bool stops_anywhere);

  Mask bit_of(VarId variable) const { return bits_[variable]; }
  Mask forgotten_in(const MachineState& state) const { return all_ & ~at(state).variables; }
  /// All values of one of `kCounters` from here up decide alike; `kNever` for any other variable.
  Fixed cutoff_in(const MachineState& state, VarId counter) const;
  /// Gives what is forgotten its starting value. The state is at rest, and has not ended.
  void forget(State& state) const;

 private:
  class Analysis;

  Live at(const MachineState& state) const;

  const Program& program_;
  std::vector<VarId> variables_;
  /// By `VarId`.
  std::vector<Mask> bits_;
  Mask all_ = 0;
  /// By `PhaseId`, in a loop; by `RoadId`, in its transition. Empty if nothing can be forgotten.
  std::vector<Live> in_loop_;
  std::vector<Live> on_road_;
};

}  // namespace animbus
