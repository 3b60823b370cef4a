#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/state_store.h"
#include "engine/state.h"
#include "run/solve/network.h"

namespace animbus::exact {

/// What happens along an edge, as far as any figure counts it. Time passes, and then at most one
/// machine moves; but a bus with no layers may go on through its transition.
struct Label {
  Fixed seconds = 0;
  /// The part of them that the bus spends in a loop of `phase`.
  Fixed loop_seconds = 0;
  PhaseId phase = kNone;
  /// The loops of `phase` that finish: 0 or 1.
  std::int32_t loops = 0;
  PhaseId entered = kNone;
  /// The road that ends a stay, and an immediate one from the phase that it leads to.
  std::array<RoadId, 2> roads = {kNone, kNone};
  /// The one that has entered the phase, taken the roads or finished a loop.
  MachineId mover = kBus;
  /// The phase of a layer whose loop finishes.
  PhaseId layer_loop = kNone;
  /// The phases of layers that are in a loop for all the `seconds`.
  std::vector<PhaseId> layer_phases;
  /// Of the condition that a `Probe` follows: the part of the `seconds` for which it holds, and
  /// after how many of them it first does, or `kNone`.
  Fixed seconds_held = 0;
  Fixed holds_first_at = kNone;

  PhaseId entered_by(MachineId machine) const { return machine == mover ? entered : kNone; }
  PhaseId looped_by(MachineId machine) const {
    if (machine != mover) return kNone;
    return loops > 0 ? phase : layer_loop;
  }
  bool operator==(const Label&) const = default;
};

/// One way for a run to end.
struct Finish {
  Ending ending = Ending::depot;
  BusPlace place;
  /// Of a fault: where the machine was whose turn it was.
  CellId cell = kNone;
  PhaseId phase = kNone;
  ExprId culprit = kNone;
};

struct Edge {
  static constexpr std::uint32_t kFinishes = 1U << 31;

  /// A state, or `kFinishes` plus a finish.
  std::uint32_t target = 0;
  std::uint32_t label = 0;
  double probability = 0;

  bool finishes() const { return target >= kFinishes; }
  std::uint32_t finish() const { return target - kFinishes; }
};

/// A scene under a scenario as a Markov chain. A run starts in state 0.
struct Chain {
  /// The edges of state `s` are `first[s]` up to `first[s + 1]`.
  std::vector<std::uint32_t> first = {0};
  std::vector<Edge> edges;
  std::vector<Label> labels;
  /// For each label, what it adds to each of `Reduction::tallies`.
  std::vector<Fixed> additions;
  std::vector<Finish> finishes;
  /// For each finish, the value of each of `Reduction::tracked`.
  std::vector<Fixed> final_values;

  NodeId size() const { return static_cast<NodeId>(first.size() - 1); }
  std::span<const Edge> edges_of(NodeId state) const {
    return {edges.data() + first[state], first[state + 1] - first[state]};
  }

  Network network() const {
    Network result;
    result.targets.reserve(edges.size());
    result.weights.reserve(edges.size());
    result.exits.reserve(size());
    for (NodeId state = 0; state < size(); ++state) {
      double exit = 0;
      for (const Edge& edge : edges_of(state)) {
        if (edge.finishes()) {
          exit += edge.probability;
        } else {
          result.add_arc(edge.target, edge.probability);
        }
      }
      result.end_node(exit);
    }
    return result;
  }
};

}  // namespace animbus::exact
