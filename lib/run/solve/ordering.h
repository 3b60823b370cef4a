#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "run/solve/network.h"

namespace animbus::exact {

/// For each node, the nodes that an arc joins it to, either way.
using Neighbours = std::vector<std::vector<NodeId>>;

Neighbours neighbours_of(const Network& network);

/// An order of elimination, in groups of nodes that have the same neighbours by their turn.
struct Ordering {
  std::vector<NodeId> nodes;
  /// Where each group ends in `nodes`.
  std::vector<std::uint32_t> ends;
};

/// Approximate minimum degree, after Amestoy, Davis and Duff. The order decides the last digits of
/// every figure, so it must not vary with a library's version. Gives up once elimination in that
/// order would need more than `most_entries` numbers.
std::optional<Ordering> minimum_degree_order(Neighbours neighbours, std::uint64_t most_entries);

}  // namespace animbus::exact
