#include "read/unity/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "base/text.h"
#include "model/print.h"
#include "read/unity/names.h"
#include "read/unity/routes.h"

namespace animbus::unity {
namespace {

/// Unity picks the whole route at once, and then plays the transition. So the bus passes junctions
/// in no time, and each is made once for all that the last road has to know of the first.
struct Junction {
  Destination node;
  /// How long the transition lasts.
  Fixed seconds = 0;
  /// The triggers that were set, though the road here has cleared them.
  std::set<std::size_t> fired;

  bool operator<(const Junction& other) const {
    return std::tie(node.kind, node.index, seconds, fired) <
           std::tie(other.node.kind, other.node.index, other.seconds, other.fired);
  }
};

class Planner {
 public:
  Planner(const Layer& layer, const std::vector<Parameter>& parameters, SizeLimit& budget)
      : layer_(layer), budget_(budget), router_(layer, budget) {
    for (const Parameter& parameter : parameters) variable_names_.claim(parameter.name);
    for (const State& state : layer.states) {
      plan_.phases.push_back(
          {.name = phase_names_.claim(state.name), .state = &state, .span = state.span});
    }
    for (const Machine& machine : layer.machines) {
      note_triggers(machine.from_entry);
      note_triggers(machine.after_exit);
    }
  }

  Plan plan() {
    const Destination entry{Destination::Kind::entry, 0};
    const std::vector<Route>& starts = router_.branches_of(entry);
    const bool is_settled = starts.size() == 1 && starts[0].to.kind == Destination::Kind::state;
    plan_.start = is_settled ? starts[0].to.index : junction_phase({.node = entry});
    for (const Transition& transition : layer_.any_state) {
      add_roads(transition, nullptr, plan_.from_any);
    }
    for (std::size_t i = 0; i < layer_.states.size(); ++i) {
      std::vector<PlannedRoad> roads;
      const State& state = layer_.states[i];
      for (const Transition& transition : state.transitions) add_roads(transition, &state, roads);
      plan_.phases[i].roads = std::move(roads);
    }
    // The roads of one junction may add more.
    for (std::size_t i = layer_.states.size(); i < plan_.phases.size(); ++i) {
      std::vector<PlannedRoad> roads = junction_roads(*junctions_[i - layer_.states.size()]);
      plan_.phases[i].roads = std::move(roads);
    }
    if (!junctions_.empty()) keep_any_state_out_of_junctions();
    return std::move(plan_);
  }

 private:
  void note_triggers(const std::vector<Transition>& transitions) {
    for (const Transition& transition : transitions) {
      for (const Condition& condition : transition.conditions) {
        if (condition.on_trigger) routed_triggers_.insert(condition.parameter);
      }
    }
  }

  std::size_t junction_phase(const Junction& junction) {
    const auto [entry, is_new] = junction_phases_.emplace(junction, plan_.phases.size());
    if (is_new) {
      const Machine& machine = layer_.machines[junction.node.index];
      const std::string name =
          fmt::format("({}{})", junction.node.kind == Destination::Kind::entry ? "Entry" : "Exit",
                      machine.parent == kNone ? "" : " of " + machine.name);
      plan_.phases.push_back({.name = phase_names_.claim(name), .span = machine.span});
      junctions_.push_back(&entry->first);
    }
    return entry->second;
  }

  std::string never_condition(const Transition* broken) {
    const auto [entry, is_new] = never_indices_.emplace(broken, plan_.never.size());
    if (is_new)
      plan_.never.push_back(variable_names_.claim(fmt::format("(never {})", entry->second + 1)));
    return identifier_text(plan_.never[entry->second]);
  }

  /// Each condition of `legs` once, without the triggers that are known to have `fired`.
  std::vector<std::string> conditions_of(const std::vector<const Transition*>& legs,
                                         const std::set<std::size_t>& fired) {
    std::vector<std::string> when;
    std::unordered_set<std::string_view> seen;
    for (const Transition* leg : legs) {
      budget_.spend(1 + leg->conditions.size());
      if (leg->broken) when.push_back(never_condition(leg));
      for (const Condition& condition : leg->conditions) {
        const bool holds = condition.on_trigger && fired.contains(condition.parameter);
        if (holds || !seen.insert(condition.text).second) continue;
        when.push_back(condition.text);
        plan_.tested.insert(condition.parameter);
      }
    }
    return when;
  }

  /// A road along `route`, on which `seconds` are still to pass.
  PlannedRoad road_along(const Route& route, Fixed seconds, std::set<std::size_t> fired) {
    PlannedRoad road{.when = conditions_of(route.legs, fired)};
    if (route.to.kind == Destination::Kind::state) {
      road.to = route.to.index;
      road.seconds = seconds;
      return road;
    }
    for (const Transition* leg : route.legs) {
      for (const Condition& condition : leg->conditions) {
        if (condition.on_trigger && routed_triggers_.contains(condition.parameter)) {
          fired.insert(condition.parameter);
        }
      }
    }
    road.to = junction_phase({route.to, seconds, std::move(fired)});
    return road;
  }

  /// The first road of a timed transition; `source` is null for Any State.
  PlannedRoad first_road(const Transition& transition, const State* source, Route route) {
    route.legs.insert(route.legs.begin(), &transition);
    if (transition.share == 0) return road_along(route, transition.seconds, {});
    if (source != nullptr && route.to.kind != Destination::Kind::state) {
      const auto loop = static_cast<Fixed>(divide(source->seconds, source->speed));
      const Int128 seconds = std::min<Int128>(multiply(loop, transition.share), kMaxFixed);
      return road_along(route, std::max(transition.seconds, static_cast<Fixed>(seconds)), {});
    }
    // Only this road knows the length of the state that it leaves.
    PlannedRoad road = road_along(route, 0, {});
    road.seconds = transition.seconds;
    road.share = transition.share;
    return road;
  }

  void add_roads(const Transition& transition, const State* source,
                 std::vector<PlannedRoad>& roads) {
    const std::vector<Route> routes = router_.routes_after(transition);
    for (std::size_t i = 0; i < routes.size(); ++i) {
      PlannedRoad road = first_road(transition, source, routes[i]);
      road.name = transition.name;
      road.exit_time = transition.exit_time;
      road.self = source == nullptr && transition.to_self;
      road.span = transition.span;
      if (source == nullptr && !transition.to_self) guard_against_self(routes, i, road);
      roads.push_back(std::move(road));
    }
  }

  /// A route from Any State that is closed because it leads to the current state must not let a
  /// later route of the same transition through.
  void guard_against_self(const std::vector<Route>& routes, std::size_t index, PlannedRoad& road) {
    for (std::size_t i = 0; i < index; ++i) {
      const Destination to = routes[i].to;
      if (to.kind != Destination::Kind::state || std::cmp_equal(to.index, road.to)) continue;
      const std::string& name = plan_.phases[to.index].name;
      road.when.push_back(fmt::format("not (current_phase == '{}' and {})",
                                      replace_all(replace_all(name, "\\", "\\\\"), "'", "\\'"),
                                      join(conditions_of(routes[i].legs, {}), " and ")));
    }
  }

  std::vector<PlannedRoad> junction_roads(const Junction& junction) {
    std::vector<PlannedRoad> roads;
    for (const Route& route : router_.branches_of(junction.node)) {
      PlannedRoad road = road_along(route, junction.seconds, junction.fired);
      road.span =
          route.legs.empty() ? layer_.machines[junction.node.index].span : route.legs[0]->span;
      roads.push_back(std::move(road));
      if (roads.back().when.empty()) break;
    }
    return roads;
  }

  void keep_any_state_out_of_junctions() {
    for (PlannedRoad& road : plan_.from_any) {
      if (road.exit_time) continue;
      if (plan_.routing.empty()) plan_.routing = variable_names_.claim("(routing)");
      road.when.push_back("not " + identifier_text(plan_.routing));
    }
  }

  const Layer& layer_;
  SizeLimit& budget_;
  Router router_;
  Plan plan_;
  UniqueNames phase_names_;
  UniqueNames variable_names_;
  /// The triggers that any Entry or Exit tests.
  std::set<std::size_t> routed_triggers_;
  std::map<const Transition*, std::size_t> never_indices_;
  std::map<Junction, std::size_t> junction_phases_;
  /// In the order of their phases.
  std::vector<const Junction*> junctions_;
};

}  // namespace

Plan plan_layer(const Layer& layer, const std::vector<Parameter>& parameters, SizeLimit& budget) {
  budget.spend(parameters.size());
  return Planner(layer, parameters, budget).plan();
}

}  // namespace animbus::unity
