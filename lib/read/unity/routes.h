#pragma once

#include <cstdint>
#include <vector>

#include "read/unity/controller.h"

namespace animbus::unity {

/// One way through the Entry and Exit nodes that lie behind a transition.
struct Route {
  /// The transitions on the way, whose conditions must all hold.
  std::vector<const Transition*> legs;
  /// A state, or a junction: an Entry or Exit that has too many routes to spell out.
  Destination to;
};

/// Lists of routes are in order of precedence, and one of them is always open.
class Router {
 public:
  Router(const Layer& layer, SizeLimit& budget);

  /// The few ways on from where `transition` leads.
  std::vector<Route> routes_after(const Transition& transition, int depth = 0);
  /// All ways on from an Entry or Exit.
  const std::vector<Route>& branches_of(Destination node, int depth = 0);

 private:
  struct Node {
    std::vector<Route> branches;
    bool in_progress = false;
  };

  std::vector<Route> routes_to(Destination destination, int depth);
  Node& node_at(Destination node);
  Route default_route(std::int32_t machine) const;
  std::vector<Route> find_branches(Destination node, int depth);

  const Layer& layer_;
  SizeLimit& budget_;
  /// Each machine's Entry, then its Exit.
  std::vector<Node> nodes_;
};

}  // namespace animbus::unity
