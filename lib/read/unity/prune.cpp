#include "read/unity/prune.h"

#include <algorithm>

namespace animbus::unity {
namespace {

/// Looks for values of the parameters that open one route and close those before it.
class ValueSearch {
 public:
  /// False if `condition` cannot be `wanted` along with what has been assumed.
  bool assume(const Condition& condition, bool wanted) {
    assumed_.push_back({&condition, wanted});
    if (condition.op == Op::constant || ++steps_ > kMostSteps) return true;
    // If any value will do, one beside a threshold will.
    const Fixed step = condition.whole ? kOne : 1;
    return std::ranges::any_of(assumed_, [&](const Assumption& each) {
      if (each.condition->parameter != condition.parameter) return false;
      const Fixed near = each.condition->value - modulo(each.condition->value, step);
      return suits(condition.parameter, near - step) || suits(condition.parameter, near) ||
             suits(condition.parameter, near + step);
    });
  }

  bool assume_all(std::span<const Condition> conditions) {
    return std::ranges::all_of(conditions,
                               [&](const Condition& condition) { return assume(condition, true); });
  }

  bool can_close(std::span<const Route> routes) {
    if (routes.empty()) return true;
    for (const Transition* leg : routes.front().legs) {
      if (leg->broken) return can_close(routes.subspan(1));
    }
    const std::size_t before = assumed_.size();
    for (const Transition* leg : routes.front().legs) {
      for (const Condition& condition : leg->conditions) {
        if (assume(condition, false) && can_close(routes.subspan(1))) return true;
        assumed_.resize(before);
      }
    }
    return false;
  }

 private:
  static constexpr int kMostSteps = 200;

  struct Assumption {
    const Condition* condition = nullptr;
    bool wanted = true;
  };

  bool suits(std::size_t parameter, Fixed value) const {
    return std::ranges::all_of(assumed_, [&](const Assumption& each) {
      return each.condition->parameter != parameter || each.condition->op == Op::constant ||
             each.condition->holds(value) == each.wanted;
    });
  }

  std::vector<Assumption> assumed_;
  int steps_ = 0;
};

}  // namespace

std::vector<Route> prune_routes(std::vector<Route>& routes, std::span<const Condition> given) {
  ValueSearch start;
  // Conditions that exclude each other are lint's to report, so all that lies behind them stays.
  if (routes.size() == 1 || !start.assume_all(given)) return {};
  std::vector<Route> kept;
  std::vector<Route> dropped;
  for (Route& route : routes) {
    ValueSearch search = start;
    const auto opens = [&](const Transition* leg) { return search.assume_all(leg->conditions); };
    const bool may_be_first = std::ranges::all_of(route.legs, opens) && search.can_close(kept);
    (may_be_first ? kept : dropped).push_back(std::move(route));
  }
  routes = std::move(kept);
  return dropped;
}

}  // namespace animbus::unity
