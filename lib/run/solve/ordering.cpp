#include "run/solve/ordering.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/lists.h"

namespace animbus::exact {
namespace {

/// An eliminated node would join all its neighbours to one another. It stays as a *clique* that
/// lists them instead, so the graph never grows. Nodes with the same neighbours merge into one.
class MinimumDegree {
 public:
  explicit MinimumDegree(Neighbours neighbours)
      : lists_(std::move(neighbours)),
        nodes_(lists_.size()),
        heads_(lists_.size() + 1, kNoNode),
        left_(static_cast<std::uint32_t>(lists_.size())) {
    // A hub would be gone through at nearly every step, and belongs at the end anyway.
    const double most = std::max(16.0, 10 * std::sqrt(static_cast<double>(left_)));
    for (NodeId id = 0; id < lists_.size(); ++id) {
      nodes_[id].last_merged = id;
      if (static_cast<double>(lists_[id].size()) > most) {
        hubs_.push_back(id);
        discard(id);
        --left_;
      } else {
        enqueue(id, static_cast<std::uint32_t>(lists_[id].size()));
      }
    }
  }

  std::optional<Ordering> order(std::uint64_t most_entries) {
    Ordering result;
    std::uint64_t entries = 0;
    while (left_ > 0) {
      while (heads_[lowest_] == kNoNode) ++lowest_;
      const NodeId pivot = heads_[lowest_];
      eliminate(pivot);
      for (NodeId id = pivot; id != kNoNode; id = nodes_[id].next_merged) {
        result.nodes.push_back(id);
      }
      result.ends.push_back(static_cast<std::uint32_t>(result.nodes.size()));
      const std::uint64_t weight = nodes_[pivot].weight;
      entries += weight * (weight + 2 * std::uint64_t{nodes_[pivot].degree});
      if (entries > most_entries) return std::nullopt;
    }
    if (hubs_.empty()) return result;
    append(result.nodes, hubs_);
    result.ends.push_back(static_cast<std::uint32_t>(result.nodes.size()));
    return result;
  }

 private:
  enum class Role : std::uint8_t { open, clique, gone };

  struct Entry {
    Role role = Role::open;
    /// How many nodes have merged into it, with itself.
    std::uint32_t weight = 1;
    /// A bound on the weight of its neighbours; for a clique, the weight of its members.
    std::uint32_t degree = 0;
    /// For a clique: the weight of its members outside the newest clique.
    std::uint32_t outside = 0;
    /// The last pivot that met it.
    NodeId met_by = kNoNode;
    NodeId previous = kNoNode;
    NodeId next = kNoNode;
    NodeId next_merged = kNoNode;
    NodeId last_merged = kNoNode;
  };

  void enqueue(NodeId id, std::uint32_t degree) {
    Entry& node = nodes_[id];
    node.degree = degree;
    node.previous = kNoNode;
    node.next = std::exchange(heads_[degree], id);
    if (node.next != kNoNode) nodes_[node.next].previous = id;
    lowest_ = std::min(lowest_, degree);
  }

  void dequeue(NodeId id) {
    const Entry& node = nodes_[id];
    (node.previous == kNoNode ? heads_[node.degree] : nodes_[node.previous].next) = node.next;
    if (node.next != kNoNode) nodes_[node.next].previous = node.previous;
  }

  void discard(NodeId id) {
    nodes_[id].role = Role::gone;
    lists_[id] = std::vector<NodeId>();
  }

  void merge(NodeId id, NodeId into) {
    nodes_[into].weight += nodes_[id].weight;
    nodes_[nodes_[into].last_merged].next_merged = id;
    nodes_[into].last_merged = nodes_[id].last_merged;
    discard(id);
  }

  void eliminate(NodeId pivot) {
    gather_members(pivot);
    measure_cliques(pivot);
    signatures_.clear();
    for (const NodeId member : members_) update(member, pivot);
    merge_twins();
    std::erase_if(members_, [&](NodeId id) { return nodes_[id].role != Role::open; });

    std::uint32_t extent = 0;
    for (const NodeId member : members_) extent += nodes_[member].weight;
    left_ -= nodes_[pivot].weight;
    for (const NodeId member : members_) {
      enqueue(member, std::min(nodes_[member].degree + extent, left_) - nodes_[member].weight);
    }
    nodes_[pivot].role = Role::clique;
    nodes_[pivot].degree = extent;
    lists_[pivot] = members_;
  }

  void gather_members(NodeId pivot) {
    dequeue(pivot);
    nodes_[pivot].role = Role::gone;
    members_.clear();
    const auto add = [&](NodeId id) {
      Entry& node = nodes_[id];
      if (node.role != Role::open || std::exchange(node.met_by, pivot) == pivot) return;
      dequeue(id);
      members_.push_back(id);
    };
    for (const NodeId id : lists_[pivot]) {
      add(id);
      if (nodes_[id].role != Role::clique) continue;
      for (const NodeId member : lists_[id]) add(member);
      discard(id);
    }
  }

  void measure_cliques(NodeId pivot) {
    for (const NodeId member : members_) {
      for (const NodeId id : lists_[member]) {
        Entry& clique = nodes_[id];
        if (clique.role != Role::clique) continue;
        if (std::exchange(clique.met_by, pivot) != pivot) clique.outside = clique.degree;
        clique.outside -= nodes_[member].weight;
      }
    }
  }

  /// Drops from a member's list what the new clique covers.
  void update(NodeId member, NodeId pivot) {
    std::uint64_t degree = 0;
    std::uint64_t signature = 0;
    std::vector<NodeId>& list = lists_[member];
    std::size_t size = 0;
    for (const NodeId id : list) {
      const Entry& other = nodes_[id];
      if (other.role == Role::clique && other.outside == 0) discard(id);
      if (other.role == Role::gone || (other.role == Role::open && other.met_by == pivot)) continue;
      degree += other.role == Role::clique ? other.outside : other.weight;
      signature = signature * 1'000'003 + id;
      list[size++] = id;
    }
    if (size == 0) return merge(member, pivot);
    list.resize(size);
    list.push_back(pivot);
    Entry& node = nodes_[member];
    node.degree = static_cast<std::uint32_t>(std::min<std::uint64_t>(node.degree, degree));
    signatures_.emplace_back(signature, member);
  }

  /// Every list has its nodes rising and then its cliques by age, so equal sets are equal lists.
  void merge_twins() {
    std::sort(signatures_.begin(), signatures_.end());
    for (std::size_t first = 0, i = 1; i < signatures_.size(); ++i) {
      const auto [signature, id] = signatures_[i];
      const NodeId twin = signatures_[first].second;
      if (signature == signatures_[first].first && lists_[id] == lists_[twin]) {
        merge(id, twin);
      } else {
        first = i;
      }
    }
  }

  Neighbours lists_;
  std::vector<Entry> nodes_;
  /// By degree: the first of a list of open nodes.
  std::vector<NodeId> heads_;
  std::uint32_t lowest_ = 0;
  std::uint32_t left_;
  std::vector<NodeId> hubs_;
  /// Of the newest clique.
  std::vector<NodeId> members_;
  std::vector<std::pair<std::uint64_t, NodeId>> signatures_;
};

}  // namespace

Neighbours neighbours_of(const Network& network) {
  Neighbours lists(network.size());
  for (NodeId node = 0; node < network.size(); ++node) {
    lists[node].reserve(2 * std::size_t{network.first[node + 1] - network.first[node]});
  }
  for (NodeId node = 0; node < network.size(); ++node) {
    for (std::uint32_t arc = network.first[node]; arc < network.first[node + 1]; ++arc) {
      lists[node].push_back(network.targets[arc]);
      lists[network.targets[arc]].push_back(node);
    }
  }
  for (std::vector<NodeId>& list : lists) {
    sort_unique(list);
  }
  return lists;
}

std::optional<Ordering> minimum_degree_order(Neighbours neighbours, std::uint64_t most_entries) {
  return MinimumDegree(std::move(neighbours)).order(most_entries);
}

}  // namespace animbus::exact
