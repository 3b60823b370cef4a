#include "read/unity/routes.h"

#include <algorithm>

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
  for (const Route& dropped : prune_routes(routes, transition.conditions)) {
    if (dropped.to.kind == Destination::Kind::state) closed_off_.insert(dropped.to.index);
  }
  return routes;
}

std::optional<std::vector<Route>> Router::spelt_out_after(const Transition& transition,
                                                          std::size_t most) {
  std::vector<Route> routes;
  for (const Route& route : routes_after(transition)) {
    if (!spell_out(route, most, 0, routes)) return std::nullopt;
  }
  prune_routes(routes, transition.conditions);
  return routes;
}

bool Router::spell_out(const Route& route, std::size_t most, int depth,
                       std::vector<Route>& routes) {
  if (route.to.kind == Destination::Kind::state) {
    routes.push_back(route);
    return routes.size() <= most;
  }
  budget_.check_depth(depth);
  return std::ranges::all_of(branches_of(route.to), [&](Route branch) {
    branch.legs.insert(branch.legs.begin(), route.legs.begin(), route.legs.end());
    branch.is_uncertain |= route.is_uncertain;
    return spell_out(branch, most, depth + 1, routes);
  });
}

std::vector<Route> Router::routes_to(Destination destination, int depth) {
  if (destination.kind == Destination::Kind::state) return {{.to = destination}};
  // Entry transitions that lead round in a circle end in a default state.
  if (node_at(destination).in_progress) return {default_route(destination.index)};
  const std::vector<Route>& branches = branches_of(destination, depth);
  if (branches.size() > kMostSpeltOut)
    return {{.to = destination, .is_uncertain = node_at(destination).is_uncertain}};
  return branches;
}

const std::vector<Route>& Router::branches_of(Destination node, int depth) {
  budget_.check_depth(depth);
  Node& known = node_at(node);
  if (known.branches.empty()) {
    known.in_progress = true;
    known.branches = find_branches(node, depth);
    if (known.branches.size() <= kMostSpeltOut) prune_routes(known.branches, {});
    known.is_uncertain = std::ranges::any_of(known.branches, &Route::is_uncertain);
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
  for (Route& route : routes_to(again, depth + 1)) {
    route.is_uncertain |= machine.parent != kNone;
    branches.push_back(std::move(route));
  }
  return branches;
}

}  // namespace animbus::unity
