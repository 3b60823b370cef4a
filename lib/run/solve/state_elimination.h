#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "run/solve/allowance.h"
#include "run/solve/network.h"

namespace animbus::exact {

/// The nodes that `eliminate_states` took out, with the arcs that each had at that moment.
struct EliminationLog {
  struct Link {
    NodeId node = 0;
    Wide weight;
  };
  struct Entry {
    NodeId node = 0;
    std::uint32_t ins = 0;
    std::uint32_t outs = 0;
    Wide leaving;
  };

  std::vector<Entry> entries;
  /// For each entry, its arcs in and then its arcs out.
  std::vector<Link> links;

  /// Turns the right-hand sides of the whole network into those of what remains.
  void reduce(Direction direction, std::span<Wide> values) const;
  /// Given the solution at the nodes that remain, completes it.
  void expand(Direction direction, std::span<Wide> values) const;
};

struct Remainder {
  Network network;
  /// For each of its nodes, the id that it had. Rising.
  std::vector<NodeId> nodes;
};

struct EliminationOptions {
  /// By node, or empty: those that must stay.
  std::vector<bool> kept;
  /// A node goes if that adds no more arcs than it removes, or needs at most this many.
  std::uint64_t most_arcs = 0;
  EliminationLog* log = nullptr;
};

/// Takes nodes out one by one, the cheapest first, joining their arcs in to their arcs out. It
/// follows the arcs' direction, so lines, trees and counters that are reset vanish in linear time.
Remainder eliminate_states(Network network, const EliminationOptions& options, Allowance& budget);

}  // namespace animbus::exact
