#include "read/unity/routes.h"

#include "read/unity/prune.h"

namespace animbus::unity {
namespace {

/// Routes multiply with each level of nesting; this bound keeps their number linear.
constexpr std::size_t kMostSpeltOut = 8;

}  // namespace

Router::Router(const Layer& layer, SizeLimit& budget)
    : layer_(layer), budget_(budget), nodes_(2 * layer.machines.size()) {}

std::vector<Route> Router::routes_after(const Transition& transition, int depth) {
  std::vector<Route> routes = routes_to(transition.to, depth);
  prune_routes(routes, transition.conditions);
  return routes;
}

std::vector<Route> Router::routes_to(Destination destination, int depth) {
  if (destination.kind == Destination::Kind::state) return {{.to = destination}};
  // Entry transitions that lead round in a circle end in a default state.
  if (node_at(destination).in_progress) return {default_route(destination.index)};
  const std::vector<Route>& branches = branches_of(destination, depth);
  if (branches.size() > kMostSpeltOut) return {{.to = destination}};
  return branches;
}

const std::vector<Route>& Router::branches_of(Destination node, int depth) {
  budget_.check_depth(depth);
  Node& known = node_at(node);
  if (known.branches.empty()) {
    known.in_progress = true;
    known.branches = find_branches(node, depth);
    if (known.branches.size() <= kMostSpeltOut) prune_routes(known.branches, {});
    known.in_progress = false;
  }
  return known.branches;
}

Router::Node& Router::node_at(Destination node) {
  return nodes_[2 * node.index + (node.kind == Destination::Kind::exit ? 1 : 0)];
}

Route Router::default_route(std::int32_t machine) const {
  const std::int32_t state = layer_.machines[machine].default_state;
  return {.to = {.index = state != kNone ? state : layer_.machines[0].default_state}};
}

std::vector<Route> Router::find_branches(Destination node, int depth) {
  const Machine& machine = layer_.machines[node.index];
  const bool is_entry = node.kind == Destination::Kind::entry;
  std::vector<Route> branches;
  for (const Transition& transition : is_entry ? machine.from_entry : machine.after_exit) {
    for (Route& route : routes_after(transition, depth + 1)) {
      route.legs.insert(route.legs.begin(), &transition);
      budget_.spend(route.legs.size());
      branches.push_back(std::move(route));
    }
    if (transition.conditions.empty() && !transition.broken) return branches;
  }
  if (is_entry) {
    branches.push_back(default_route(node.index));
    return branches;
  }
  const Destination again{Destination::Kind::entry, machine.parent == kNone ? 0 : machine.parent};
  for (Route& route : routes_to(again, depth + 1)) branches.push_back(std::move(route));
  return branches;
}

}  // namespace animbus::unity
