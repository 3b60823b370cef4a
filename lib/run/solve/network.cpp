#include "run/solve/network.h"

#include <algorithm>

namespace animbus::exact {

// Tarjan's search. Boost.Graph's needs a copy of the arcs: on a grid of a million states it takes
// nearly four times as long, and 90 MiB more.
Regions::Regions(const Network& network)
    : found_in_(network.size(), kNoNode), rank_(network.size(), kNoNode) {
  struct Frame {
    NodeId node;
    std::uint32_t arc;
    /// The lowest place in `open` that it leads to.
    NodeId lowest;
  };
  std::vector<Frame> path;
  // Until its region is found, a node's rank is its place here.
  std::vector<NodeId> open;
  const auto visit = [&](NodeId node) {
    rank_[node] = static_cast<NodeId>(open.size());
    open.push_back(node);
    path.push_back({node, network.first[node], rank_[node]});
  };

  members_.reserve(network.size());
  visit(0);
  while (!path.empty()) {
    Frame& top = path.back();
    if (top.arc < network.first[top.node + 1]) {
      const NodeId next = network.targets[top.arc++];
      if (rank_[next] == kNoNode) {
        visit(next);
      } else if (found_in_[next] == kNoNode) {
        top.lowest = std::min(top.lowest, rank_[next]);
      }
      continue;
    }
    const Frame done = top;
    path.pop_back();
    if (done.lowest == rank_[done.node]) {
      add(network, std::span(open).subspan(done.lowest));
      open.resize(done.lowest);
    } else {
      path.back().lowest = std::min(path.back().lowest, done.lowest);
    }
  }
}

void Regions::add(const Network& network, std::span<NodeId> nodes) {
  std::sort(nodes.begin(), nodes.end());
  NodeId rank = 0;
  for (const NodeId node : nodes) {
    found_in_[node] = size();
    rank_[node] = rank++;
    members_.push_back(node);
  }
  const auto stays = [&](NodeId node) {
    const auto arcs = network.targets.begin();
    return network.exits[node].is_zero() &&
           std::all_of(arcs + network.first[node], arcs + network.first[node + 1],
                       [&](NodeId target) { return found_in_[target] == size(); });
  };
  closed_.push_back(std::ranges::all_of(nodes, stays));
  first_.push_back(static_cast<std::uint32_t>(members_.size()));
}

Network Regions::cut_out(const Network& network, std::uint32_t region) const {
  std::size_t arcs = 0;
  for (const NodeId node : members(region)) arcs += network.first[node + 1] - network.first[node];
  Network part;
  part.targets.reserve(arcs);
  part.weights.reserve(arcs);
  for (const NodeId node : members(region)) {
    Wide exit = network.exits[node];
    for (std::uint32_t arc = network.first[node]; arc < network.first[node + 1]; ++arc) {
      const NodeId target = network.targets[arc];
      if (found_in_[target] == found_in_[node]) {
        part.add_arc(rank_[target], network.weights[arc]);
      } else {
        exit += network.weights[arc];
      }
    }
    part.end_node(exit);
  }
  return part;
}

}  // namespace animbus::exact
