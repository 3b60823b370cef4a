#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "run/solve/network.h"

namespace animbus::exact {

/// How to eliminate a network in small dense matrices, and what that will cost. A *front* holds a
/// group of nodes to eliminate, its pivots, and the later nodes that they touch, its border.
struct FrontPlan {
  struct Front {
    /// Where its pivots, and then its border, stand in `nodes` and its arcs in `arcs`.
    std::size_t first_node = 0;
    std::uint32_t first_arc = 0;
    std::uint32_t arc_count = 0;
    std::uint32_t pivots = 0;
    std::uint32_t size = 0;
    /// How many of the latest borders that no front has yet taken over go into it.
    std::uint32_t children = 0;
  };
  struct Entry {
    NodeId from = 0;
    std::uint32_t arc = 0;
  };

  /// In the order of elimination.
  std::vector<Front> fronts;
  std::vector<NodeId> nodes;
  std::vector<Entry> arcs;

  /// The numbers that the factors hold, and the most that are needed beside them at one time.
  std::uint64_t entries = 0;
  std::uint64_t passing_entries = 0;
  double operations = 0;

  std::span<const NodeId> nodes_of(const Front& front) const {
    return {nodes.data() + front.first_node, front.size};
  }
  std::uint64_t memory_bytes() const {
    return sizeof(Front) * fronts.size() + sizeof(NodeId) * nodes.size() +
           sizeof(Entry) * arcs.size();
  }
};

/// Empty if the factors would hold more than `most_entries` numbers.
std::optional<FrontPlan> plan_fronts(const Network& network, std::uint64_t most_entries);

}  // namespace animbus::exact
