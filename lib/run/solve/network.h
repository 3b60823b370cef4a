#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "run/solve/wide.h"

namespace animbus::exact {

using NodeId = std::uint32_t;
inline constexpr NodeId kNoNode = UINT32_MAX;

/// A Markov chain reduced to what its equations need. A node's weights are those of *leaving* it:
/// an arc to itself is left out, which is what spares the solver from ever computing 1 - p.
struct Network {
  /// The arcs of node `n` are `first[n]` up to `first[n + 1]`. Several may have the same target.
  std::vector<std::uint32_t> first = {0};
  std::vector<NodeId> targets;
  std::vector<Wide> weights;
  /// By node: the weight of leaving the network.
  std::vector<Wide> exits;

  NodeId size() const { return static_cast<NodeId>(exits.size()); }
  std::uint64_t memory_bytes() const { return 20 * (exits.size() + targets.size()); }

  /// Adds an arc to the node that the next `end_node` completes.
  void add_arc(NodeId target, Wide weight) {
    if (target == size()) return;
    targets.push_back(target);
    weights.push_back(weight);
  }
  void end_node(Wide exit) {
    exits.push_back(exit);
    first.push_back(static_cast<std::uint32_t>(targets.size()));
  }

  /// The sum of a node's weights, with its exit.
  Wide leaving(NodeId node) const {
    Wide sum = exits[node];
    for (std::uint32_t arc = first[node]; arc < first[node + 1]; ++arc) sum += weights[arc];
    return sum;
  }
};

/// The strongly connected components that node 0 leads to. Arcs lead only to later ones.
class Regions {
 public:
  explicit Regions(const Network& network);

  std::uint32_t size() const { return static_cast<std::uint32_t>(closed_.size()); }
  /// Rising.
  std::span<const NodeId> members(std::uint32_t region) const {
    const std::uint32_t found = size() - 1 - region;
    return {members_.data() + first_[found], first_[found + 1] - first_[found]};
  }
  /// For a node that node 0 leads to.
  std::uint32_t of(NodeId node) const { return size() - 1 - found_in_[node]; }
  /// Nothing leaves it.
  bool closed(std::uint32_t region) const { return closed_[size() - 1 - region]; }

  /// One region by itself, in the order of `members`. Arcs that leave it become exits.
  Network cut_out(const Network& network, std::uint32_t region) const;

 private:
  void add(const Network& network, std::span<NodeId> nodes);

  // In the order in which they were found, which is the reverse.
  std::vector<NodeId> members_;
  std::vector<std::uint32_t> first_ = {0};
  std::vector<bool> closed_;
  // By node.
  std::vector<std::uint32_t> found_in_;
  std::vector<NodeId> rank_;
};

/// The two sets of equations of a network, with `out` a node's `leaving`:
///
///     forward:   x[j] * out[j] = b[j] + sum of x[i] * weight(i, j)    visits, from what flows in
///     backward:  x[i] * out[i] = b[i] + sum of weight(i, j) * x[j]    what is still to be gained
enum class Direction { forward, backward };

}  // namespace animbus::exact
