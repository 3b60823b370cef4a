#include "run/solve/state_elimination.h"

#include <array>
#include <bit>
#include <utility>

namespace animbus::exact {
namespace {

class StateEliminator {
 public:
  StateEliminator(Network network, const EliminationOptions& options, Allowance& budget)
      : options_(options),
        budget_(budget),
        nodes_(network.size()),
        exits_(std::move(network.exits)),
        slots_(nodes_.size(), kNoArc) {
    budget.require(network.memory_bytes() + memory_for(network.targets.size()));
    arcs_.reserve(network.targets.size() + nodes_.size() / 8);
    for (NodeId node = 0; node < nodes_.size(); ++node) {
      for (std::uint32_t arc = network.first[node]; arc < network.first[node + 1]; ++arc) {
        outs_.push_back({network.targets[arc], network.weights[arc]});
      }
      join(node, 1);
      outs_.clear();
    }
  }

  Remainder run() {
    for (auto node = static_cast<NodeId>(nodes_.size()); node-- > 0;) offer(node);
    while (lowest_ < queues_.size()) {
      if (queues_[lowest_].empty()) {
        ++lowest_;
        continue;
      }
      const NodeId node = queues_[lowest_].back();
      queues_[lowest_].pop_back();
      if (nodes_[node].queue != lowest_) continue;
      nodes_[node].queue = kNoQueue;
      if (queue_for(node) <= lowest_) {
        take_out(node);
      } else {
        offer(node);
      }
    }
    return remainder();
  }

 private:
  static constexpr std::uint32_t kNoArc = UINT32_MAX;
  static constexpr std::uint8_t kNoQueue = UINT8_MAX;
  enum Side { kOut, kIn };

  /// It stands in two lists, and drops out of each when next met with its far end gone.
  struct Link {
    /// By `Side`: the far end, and the next of that list.
    std::array<NodeId, 2> end;
    std::array<std::uint32_t, 2> next;
    Wide weight;
  };
  struct Junction {
    std::array<std::uint32_t, 2> head = {kNoArc, kNoArc};
    std::array<std::uint32_t, 2> degree = {0, 0};
    std::uint8_t queue = kNoQueue;
    bool gone = false;
  };

  std::uint64_t memory_for(std::uint64_t arcs) const {
    const std::uint64_t logged = options_.log != nullptr ? options_.log->links.size() : 0;
    return 48 * nodes_.size() + sizeof(Link) * arcs + sizeof(EliminationLog::Link) * logged;
  }

  /// Stops at the first arc for which `visit` is true, and returns what points to it.
  template <class Visit>
  std::uint32_t* search(NodeId node, Side side, Visit visit) {
    std::uint32_t* at = &nodes_[node].head[side];
    while (*at != kNoArc) {
      Link& arc = arcs_[*at];
      ++steps_;
      if (nodes_[arc.end[side]].gone) {
        *at = arc.next[side];
      } else if (visit(*at, arc.end[side])) {
        break;
      } else {
        at = &arc.next[side];
      }
    }
    return at;
  }

  /// Moves the arc to the front of its list, so that one between two hubs is found again at once.
  std::uint32_t find(NodeId from, NodeId to) {
    const Side side = nodes_[from].degree[kOut] < nodes_[to].degree[kIn] ? kOut : kIn;
    const NodeId near = side == kOut ? from : to;
    const NodeId far = side == kOut ? to : from;
    std::uint32_t* at = search(near, side, [&](std::uint32_t, NodeId end) { return end == far; });
    const std::uint32_t arc = *at;
    if (arc == kNoArc) return arc;
    *at = arcs_[arc].next[side];
    arcs_[arc].next[side] = std::exchange(nodes_[near].head[side], arc);
    return arc;
  }

  /// Adds `outs_`, times `share`, to the arcs of `from`.
  void join(NodeId from, Wide share) {
    const bool is_hub = nodes_[from].degree[kOut] > 8 * outs_.size();
    if (!is_hub) {
      search(from, kOut, [&](std::uint32_t arc, NodeId to) {
        slots_[to] = arc;
        return false;
      });
    }
    for (const auto& [to, weight] : outs_) {
      if (to == from) continue;
      const std::uint32_t arc = is_hub ? find(from, to) : slots_[to];
      if (arc != kNoArc && arcs_[arc].end[kIn] == from) {
        arcs_[arc].weight += share * weight;
        continue;
      }
      slots_[to] = static_cast<std::uint32_t>(arcs_.size());
      arcs_.push_back({{to, from},
                       {std::exchange(nodes_[from].head[kOut], slots_[to]),
                        std::exchange(nodes_[to].head[kIn], slots_[to])},
                       share * weight});
      ++nodes_[from].degree[kOut];
      ++nodes_[to].degree[kIn];
    }
  }

  void collect(NodeId node, Side side, std::vector<EliminationLog::Link>& links) {
    links.clear();
    search(node, side, [&](std::uint32_t arc, NodeId far) {
      links.push_back({far, arcs_[arc].weight});
      return false;
    });
  }

  void take_out(NodeId node) {
    collect(node, kIn, ins_);
    collect(node, kOut, outs_);
    nodes_[node].gone = true;
    // To the others, a trap that is never left is as good as an exit.
    if (outs_.empty() && exits_[node].is_zero()) exits_[node] = 1;
    Wide leaving = exits_[node];
    for (const auto& [to, weight] : outs_) {
      leaving += weight;
      --nodes_[to].degree[kIn];
    }
    for (const auto& [from, weight] : ins_) {
      --nodes_[from].degree[kOut];
      const Wide share = weight / leaving;
      exits_[from] += share * exits_[node];
      join(from, share);
    }
    for (const auto* links : {&ins_, &outs_}) {
      for (const EliminationLog::Link& link : *links) offer(link.node);
    }
    if (EliminationLog* log = options_.log) {
      log->entries.push_back({node, static_cast<std::uint32_t>(ins_.size()),
                              static_cast<std::uint32_t>(outs_.size()), leaving});
      append(log->links, ins_);
      append(log->links, outs_);
    }
    budget_.spend(kArcCost *
                  static_cast<double>(std::exchange(steps_, 0) + ins_.size() * outs_.size()));
    budget_.require(memory_for(arcs_.size()));
  }

  std::uint8_t queue_for(NodeId node) const {
    if (!options_.kept.empty() && options_.kept[node]) return kNoQueue;
    const std::uint64_t ins = nodes_[node].degree[kIn];
    const std::uint64_t outs = nodes_[node].degree[kOut];
    if (ins * outs > std::max(ins + outs, options_.most_arcs)) return kNoQueue;
    return static_cast<std::uint8_t>(std::bit_width(ins * outs));
  }

  void offer(NodeId node) {
    const std::uint8_t queue = queue_for(node);
    if (queue >= nodes_[node].queue) return;
    nodes_[node].queue = queue;
    queues_[queue].push_back(node);
    lowest_ = std::min<std::size_t>(lowest_, queue);
  }

  Remainder remainder() {
    Remainder rest;
    std::size_t arcs = 0;
    for (NodeId node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].gone) continue;
      slots_[node] = static_cast<NodeId>(rest.nodes.size());
      rest.nodes.push_back(node);
      arcs += nodes_[node].degree[kOut];
    }
    rest.network.targets.reserve(arcs);
    rest.network.weights.reserve(arcs);
    for (const NodeId node : rest.nodes) {
      collect(node, kOut, outs_);
      for (const auto& [to, weight] : outs_) rest.network.add_arc(slots_[to], weight);
      rest.network.end_node(exits_[node]);
    }
    return rest;
  }

  const EliminationOptions& options_;
  Allowance& budget_;
  std::vector<Junction> nodes_;
  std::vector<Wide> exits_;
  std::vector<Link> arcs_;
  /// By node: an arc that leads to it, most lately from the node that is being joined.
  std::vector<std::uint32_t> slots_;
  /// By the number of bits in the count of arcs that taking a node out would need.
  std::array<std::vector<NodeId>, 65> queues_;
  std::size_t lowest_ = 0;
  std::vector<EliminationLog::Link> ins_;
  std::vector<EliminationLog::Link> outs_;
  std::uint64_t steps_ = 0;
};

}  // namespace

void EliminationLog::reduce(Direction direction, std::span<Wide> values) const {
  const Link* at = links.data();
  for (const Entry& entry : entries) {
    const std::span ins(at, entry.ins);
    const std::span outs(at + entry.ins, entry.outs);
    const Wide share = values[entry.node] / entry.leaving;
    for (const Link& link : direction == Direction::forward ? outs : ins) {
      values[link.node] += share * link.weight;
    }
    at += entry.ins + entry.outs;
  }
}

void EliminationLog::expand(Direction direction, std::span<Wide> values) const {
  const Link* at = links.data() + links.size();
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    at -= entry->ins + entry->outs;
    const std::span ins(at, entry->ins);
    const std::span outs(at + entry->ins, entry->outs);
    Wide sum = values[entry->node];
    for (const Link& link : direction == Direction::forward ? ins : outs) {
      sum += values[link.node] * link.weight;
    }
    values[entry->node] = sum / entry->leaving;
  }
}

Remainder eliminate_states(Network network, const EliminationOptions& options, Allowance& budget) {
  StateEliminator eliminator(std::move(network), options, budget);
  return eliminator.run();
}

}  // namespace animbus::exact
