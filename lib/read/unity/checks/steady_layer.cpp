#include "read/unity/checks/steady_layer.h"

namespace animbus::unity {

bool SteadyLayer::is_open(const Transition& transition) {
  ++work_;
  return !transition.broken && std::ranges::all_of(transition.conditions, [&](const Condition& it) {
    return it.holds(values_[it.parameter]);
  });
}

/// `kNone` where Unity's way is not known.
std::int32_t SteadyLayer::end_of(Destination destination) {
  const auto is_route_open = [&](const Route& route) {
    return std::ranges::all_of(route.legs, [&](const Transition* leg) { return is_open(*leg); });
  };
  for (std::size_t nodes = 0; nodes <= 2 * layer_.machines.size(); ++nodes) {
    if (destination.kind == Destination::Kind::state) return destination.index;
    const std::vector<Route>& branches = router_.branches_of(destination);
    const auto taken = std::ranges::find_if(branches, is_route_open);
    if (taken == branches.end() || taken->is_uncertain) break;
    destination = taken->to;
  }
  return kNone;
}

void SteadyLayer::hold(std::span<const Fixed> values) {
  values_ = values;
  std::vector<Step> from_any;
  for (const Transition& each : layer_.any_state) {
    if (!each.exit_time && is_open(each)) from_any.push_back({&each, end_of(each.to)});
  }
  steps_.assign(layer_.states.size(), {});
  work_ += steps_.size();
  for (std::int32_t state = 0; state < std::ssize(steps_); ++state) {
    const auto first = std::ranges::find_if(
        from_any, [&](const Step& it) { return it.to != state || it.transition->to_self; });
    const std::vector<Transition>& own = layer_.states[state].transitions;
    if (first != from_any.end()) {
      steps_[state] = *first;
    } else if (const auto taken = std::ranges::find_if(
                   own, [&](const Transition& it) { return !it.exit_time && is_open(it); });
               taken != own.end()) {
      steps_[state] = {&*taken, end_of(taken->to)};
    }
  }
}

}  // namespace animbus::unity
