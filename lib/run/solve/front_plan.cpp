#include "run/solve/front_plan.h"

#include <algorithm>
#include <utility>

#include "run/solve/ordering.h"

namespace animbus::exact {
namespace {

/// Makes a front of each group of an ordering. The fronts form trees: a front's border goes into
/// the front of its earliest node.
class FrontPlanner {
 public:
  FrontPlanner(const Network& network, Ordering ordering)
      : network_(network),
        ordering_(std::move(ordering)),
        group_of_(network.size()),
        met_by_(network.size(), kNoNode),
        first_child_(ordering_.ends.size(), kNoNode),
        next_sibling_(ordering_.ends.size(), kNoNode) {
    std::uint32_t at = 0;
    for (const std::uint32_t end : ordering_.ends) {
      const auto group = static_cast<std::uint32_t>(plan_.fronts.size());
      plan_.fronts.push_back({.pivots = end - at});
      for (; at < end; ++at) group_of_[ordering_.nodes[at]] = group;
    }
  }

  std::optional<FrontPlan> plan(std::uint64_t most_entries) {
    share_out_arcs();
    for (std::uint32_t group = 0; group < plan_.fronts.size(); ++group) {
      find_nodes(group);
      if (plan_.entries > most_entries) return std::nullopt;
    }
    put_children_first();
    measure_passing_entries();
    return std::move(plan_);
  }

 private:
  using Front = FrontPlan::Front;

  /// An arc belongs to the front of its earlier end.
  void share_out_arcs() {
    const auto for_each_arc = [&](auto visit) {
      for (NodeId from = 0; from < network_.size(); ++from) {
        for (std::uint32_t arc = network_.first[from]; arc < network_.first[from + 1]; ++arc) {
          const std::uint32_t group = std::min(group_of_[from], group_of_[network_.targets[arc]]);
          visit(plan_.fronts[group], FrontPlan::Entry{from, arc});
        }
      }
    };
    for_each_arc([](Front& front, FrontPlan::Entry /*entry*/) { ++front.arc_count; });
    std::uint32_t total = 0;
    for (Front& front : plan_.fronts) {
      front.first_arc = total;
      total += std::exchange(front.arc_count, 0);
    }
    plan_.arcs.resize(total);
    for_each_arc([&](Front& front, FrontPlan::Entry entry) {
      plan_.arcs[front.first_arc + front.arc_count++] = entry;
    });
  }

  void find_nodes(std::uint32_t group) {
    Front& front = plan_.fronts[group];
    front.first_node = plan_.nodes.size();
    std::uint32_t parent = kNoNode;
    const auto add = [&](NodeId node) {
      if (std::exchange(met_by_[node], group) == group) return;
      plan_.nodes.push_back(node);
      if (group_of_[node] != group) parent = std::min(parent, group_of_[node]);
    };
    for (std::uint32_t i = front.pivots; i > 0; --i)
      add(ordering_.nodes[ordering_.ends[group] - i]);
    for (std::uint32_t id = first_child_[group]; id != kNoNode; id = next_sibling_[id]) {
      const Front& child = plan_.fronts[id];
      for (std::size_t i = child.pivots; i < child.size; ++i)
        add(plan_.nodes[child.first_node + i]);
      ++front.children;
    }
    for (const auto& [from, arc] :
         std::span(plan_.arcs).subspan(front.first_arc, front.arc_count)) {
      add(from);
      add(network_.targets[arc]);
    }
    front.size = static_cast<std::uint32_t>(plan_.nodes.size() - front.first_node);
    if (parent == kNoNode) {
      roots_.push_back(group);
    } else {
      next_sibling_[group] = std::exchange(first_child_[parent], group);
    }
    for (std::uint64_t later = front.size - front.pivots; later < front.size; ++later) {
      plan_.entries += 2 * later + 1;
      plan_.operations += static_cast<double>(later * later);
    }
  }

  /// With each subtree in one piece, the borders that wait for their parents are few, and a stack.
  void put_children_first() {
    std::vector<Front> sorted(plan_.fronts.size());
    std::vector<std::uint32_t> pending = roots_;
    for (std::size_t at = sorted.size(); at-- > 0;) {
      const std::uint32_t group = pending.back();
      pending.pop_back();
      sorted[at] = plan_.fronts[group];
      for (std::uint32_t id = first_child_[group]; id != kNoNode; id = next_sibling_[id]) {
        pending.push_back(id);
      }
    }
    plan_.fronts = std::move(sorted);
  }

  void measure_passing_entries() {
    std::vector<std::uint64_t> stacked = {0};
    std::uint64_t widest = 0;
    for (const Front& front : plan_.fronts) {
      const std::uint64_t border = front.size - front.pivots;
      stacked.resize(stacked.size() - front.children);
      stacked.push_back(stacked.back() + border * (border + 1));
      plan_.passing_entries = std::max(plan_.passing_entries, stacked.back());
      widest = std::max<std::uint64_t>(widest, front.size);
    }
    plan_.passing_entries += widest * (widest + 1);
  }

  const Network& network_;
  Ordering ordering_;
  // By node.
  std::vector<std::uint32_t> group_of_;
  std::vector<std::uint32_t> met_by_;
  // By group.
  std::vector<std::uint32_t> first_child_;
  std::vector<std::uint32_t> next_sibling_;
  std::vector<std::uint32_t> roots_;
  FrontPlan plan_;
};

}  // namespace

std::optional<FrontPlan> plan_fronts(const Network& network, std::uint64_t most_entries) {
  std::optional<Ordering> ordering = minimum_degree_order(neighbours_of(network), most_entries);
  if (!ordering) return std::nullopt;
  return FrontPlanner(network, std::move(*ordering)).plan(most_entries);
}

}  // namespace animbus::exact
