#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "read/unity/controller.h"

namespace animbus::unity {

/// One way through the Entry and Exit nodes that lie behind a transition.
struct Route {
  /// The transitions on the way, whose conditions must all hold.
  std::vector<const Transition*> legs;
  /// A state, or a junction: an Entry or Exit that has too many routes to spell out.
  Destination to;
  /// It may leave a sub-state machine from which no transition is open. What Unity does then is not
  /// known.
  bool is_uncertain = false;
};

/// Lists of routes are in order of precedence, and one of them is always open.
class Router {
 public:
  Router(const Layer& layer, SizeLimit& budget);

  /// The few ways on from where `transition` leads.
  std::vector<Route> routes_after(const Transition& transition, int depth = 0);
  /// All ways on from an Entry or Exit.
  const std::vector<Route>& branches_of(Destination node, int depth = 0);
  /// The ways on from `transition` to states, with no junction; nothing if they pass `most`.
  std::optional<std::vector<Route>> spelt_out_after(const Transition& transition, std::size_t most);
  /// The states of the routes that were dropped, since an earlier leg's conditions close them.
  const std::set<std::int32_t>& closed_off() const { return closed_off_; }

 private:
  struct Node {
    std::vector<Route> branches;
    bool in_progress = false;
    bool is_uncertain = false;
  };

  std::vector<Route> routes_to(Destination destination, int depth);
  bool spell_out(const Route& route, std::size_t most, int depth, std::vector<Route>& routes);
  Node& node_at(Destination node);
  Route default_route(std::int32_t machine) const;
  std::vector<Route> find_branches(Destination node, int depth);

  const Layer& layer_;
  SizeLimit& budget_;
  /// Each machine's Entry, then its Exit.
  std::vector<Node> nodes_;
  std::set<std::int32_t> closed_off_;
};

}  // namespace animbus::unity
