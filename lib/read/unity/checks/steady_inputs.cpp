#include <fmt/core.h>

#include <map>
#include <set>

#include "base/text.h"
#include "read/unity/checks/checks.h"
#include "read/unity/checks/steady_layer.h"
#include "read/unity/names.h"

namespace animbus::unity {
namespace {

/// How many parameters are moved from their defaults at once.
constexpr int kMostMoved = 3;
/// For each layer: with one moved, and with more.
constexpr std::size_t kMostWork = 5'000'000;
constexpr std::size_t kMostWorkOnSeveral = 200'000;

/// One value in each stretch that the thresholds cut off.
std::vector<Fixed> values_around(const std::set<Fixed>& thresholds, const Parameter& parameter) {
  std::vector<Fixed> values;
  if (parameter.kind == Parameter::Kind::boolean) return {kOne - parameter.start};
  if (parameter.kind == Parameter::Kind::trigger) return {};
  Fixed before = *thresholds.begin() - 2 * kOne;
  for (const Fixed threshold : thresholds) {
    const Fixed whole = threshold - modulo(threshold, kOne);
    if (parameter.kind == Parameter::Kind::whole) {
      append(values, std::array{whole - kOne, whole, whole + kOne});
    } else {
      values.push_back(before / 2 + threshold / 2);
    }
    before = threshold;
  }
  if (parameter.kind == Parameter::Kind::real)
    values.push_back(before - modulo(before, kOne) + kOne);
  sort_unique(values);
  std::erase(values, parameter.start);
  return values;
}

/// Tries the values that need the fewest parameters moved first, since a game is likeliest to have
/// those.
class SteadySearch {
 public:
  SteadySearch(const std::vector<Parameter>& parameters, const std::vector<bool>& is_driven,
               Layer& layer, SizeLimit& budget)
      : parameters_(parameters),
        is_driven_(is_driven),
        layer_(layer),
        steady_(layer, budget),
        values_(transformed(parameters,
                            [](const Parameter& it) {
                              return it.kind == Parameter::Kind::trigger ? 0 : it.start;
                            })),
        is_blamed_(layer.states.size()) {
    std::map<std::size_t, std::set<Fixed>> thresholds;
    for_each_transition(layer, [&](const Transition& transition) {
      for (const Condition& it : transition.conditions) thresholds[it.parameter].insert(it.value);
    });
    for (const auto& [index, all] : thresholds)
      choices_.emplace_back(index, values_around(all, parameters[index]));
  }

  /// False if it had to give up before it had moved each parameter alone.
  bool run() {
    for (moved_ = 0; moved_ <= kMostMoved; ++moved_) {
      if (moved_ == 2) most_work_ = steady_.work() + kMostWorkOnSeveral;
      if (!move(0, moved_)) return moved_ > 1;
    }
    return true;
  }

 private:
  bool move(std::size_t first, int count) {
    if (count == 0) {
      steady_.hold(values_);
      find_cycles();
      find_restarts();
      return steady_.work() < most_work_;
    }
    for (std::size_t i = first; i < choices_.size(); ++i) {
      Fixed& value = values_[choices_[i].first];
      const Fixed before = value;
      for (const Fixed choice : choices_[i].second) {
        value = choice;
        if (!move(i + 1, count - 1)) return false;
      }
      value = before;
    }
    return true;
  }

  void find_cycles() {
    std::vector<std::int32_t> met_from(layer_.states.size(), kNone);
    for (std::int32_t start = 0; start < std::ssize(met_from); ++start) {
      std::int32_t at = start;
      for (; at != kNone && met_from[at] == kNone; at = steady_.step_from(at).to)
        met_from[at] = start;
      if (at == kNone || met_from[at] != start) continue;
      std::vector<std::int32_t> cycle = {at};
      while (steady_.step_from(cycle.back()).to != at)
        cycle.push_back(steady_.step_from(cycle.back()).to);
      report_cycle(cycle);
    }
  }

  bool is_from_any(const Transition* transition) const {
    return std::ranges::any_of(layer_.any_state,
                               [&](const Transition& it) { return &it == transition; });
  }

  /// Empty if the controller itself changes a parameter that the transitions test.
  std::string held_values(const std::vector<const Transition*>& transitions) const {
    std::set<std::size_t> named;
    for (const Transition* transition : transitions) {
      for (const Condition& condition : transition->conditions) named.insert(condition.parameter);
    }
    for (const auto& choice : choices_) {
      const Parameter& parameter = parameters_[choice.first];
      if (parameter.kind != Parameter::Kind::trigger && values_[choice.first] != parameter.start)
        named.insert(choice.first);
    }
    std::vector<std::string> parts;
    for (const std::size_t index : named) {
      if (is_driven_[index]) return {};
      const Fixed value = values_[index];
      parts.push_back(fmt::format("`{}` is {}", parameters_[index].name,
                                  !parameters_[index].is_boolean() ? format_fixed(value)
                                  : value != 0                     ? "true"
                                                                   : "false"));
    }
    return join(parts, " and ");
  }

  /// A Float only passes through so narrow a stretch.
  bool is_barely_open(const Transition& transition) const {
    return std::ranges::any_of(transition.conditions, [&](const Condition& it) {
      const Parameter& parameter = parameters_[it.parameter];
      const Fixed value = values_[it.parameter];
      return parameter.kind == Parameter::Kind::real && value != parameter.start &&
             std::abs(value - it.value) < kOne / 100;
    });
  }

  void report_cycle(const std::vector<std::int32_t>& cycle) {
    const auto is_blamed = [&](std::int32_t state) { return is_blamed_[state]; };
    if (std::ranges::any_of(cycle, is_blamed)) return;
    const auto taken =
        transformed(cycle, [&](std::int32_t it) { return steady_.step_from(it).transition; });
    // That is `self-retrigger`.
    if (cycle.size() == 1 && is_from_any(taken[0])) return;
    const std::string values = held_values(taken);
    if (values.empty()) return;
    const auto names = transformed(cycle, [&](std::int32_t it) { return layer_.states[it].name; });
    const std::string what =
        cycle.size() == 1
            ? fmt::format("state `{}` in layer `{}` is left and entered again", names[0],
                          layer_.name)
            : fmt::format("states {} in layer `{}` hand over to each other",
                          cycle.size() == 2 ? "`" + join(names, "` and `") + "`" : some_of(names),
                          layer_.name);
    Diagnostic finding =
        warning("steady-cycle", taken[0]->span, fmt::format("{} for ever while {}", what, values),
                "add a condition to one of these transitions, so that they are never all open");
    for (std::size_t i = 1; i < std::min<std::size_t>(taken.size(), 4); ++i)
      finding.notes.push_back({"then comes " + taken[i]->words, taken[i]->span});
    // A default state comes back through Exit and Entry until the game has chosen another.
    const bool is_idling = cycle.size() == 1 && (layer_.states[cycle[0]].shows_no_restart ||
                                                 taken[0]->to.kind != Destination::Kind::state);
    finding.is_minor = moved_ > 1 || is_idling || std::ranges::any_of(taken, [&](const auto* it) {
                         return is_barely_open(*it);
                       });
    for (const std::int32_t state : cycle) {
      is_blamed_[state] = true;
      finding.is_minor |= layer_.states[state].has_behaviours;
    }
    layer_.diagnostics.push_back(std::move(finding));
  }

  /// Lint's own search finds the restarts that wait for no exit time.
  void find_restarts() {
    for (const Transition& transition : layer_.any_state) {
      if (!transition.exit_time || !transition.to_self || transition.conditions.empty() ||
          transition.to.kind != Destination::Kind::state || restarts_.contains(&transition) ||
          !steady_.is_open(transition))
        continue;
      const State& state = layer_.states[transition.to.index];
      const bool cuts_it_short = *transition.exit_time < kOne;
      const auto comes_first = [&](const Transition& other) {
        return other.exit_time && *other.exit_time < *transition.exit_time &&
               steady_.is_open(other);
      };
      if (state.shows_no_restart || (state.motion->loops && !cuts_it_short) ||
          steady_.step_from(transition.to.index).transition != nullptr ||
          std::ranges::any_of(state.transitions, comes_first) ||
          std::ranges::any_of(layer_.any_state, comes_first))
        continue;
      const std::string values = held_values({&transition});
      if (values.empty()) continue;
      restarts_.insert(&transition);
      layer_.diagnostics.push_back(
          warning("self-retrigger", transition.span,
                  fmt::format("{} restarts `{}` at each exit time while {}, {}", transition.words,
                              state.name, values,
                              cuts_it_short ? "so it never plays to its end"
                                            : "though its clip does not loop"),
                  "untick Can Transition To Self in the transition's Settings, or use a trigger"));
    }
  }

  const std::vector<Parameter>& parameters_;
  const std::vector<bool>& is_driven_;
  Layer& layer_;
  SteadyLayer steady_;
  /// For each parameter that the layer tests, the values beside its default.
  std::vector<std::pair<std::size_t, std::vector<Fixed>>> choices_;
  std::vector<Fixed> values_;
  int moved_ = 0;
  std::size_t most_work_ = kMostWork;
  std::vector<bool> is_blamed_;
  std::set<const Transition*> restarts_;
};

}  // namespace

void check_steady_inputs(Controller& controller, SizeLimit& budget) {
  for (Layer& layer : controller.layers) {
    std::vector<bool> is_driven =
        transformed(controller.parameters, [](const Parameter& it) { return it.is_animated; });
    for (const State& state : layer.states) {
      for (const Drive& drive : state.drives) is_driven[drive.target] = true;
    }
    SizeLimit spare = budget.renewed();
    if (SteadySearch(controller.parameters, is_driven, layer, spare).run()) continue;
    controller.remarks.push_back(
        fmt::format("layer `{}` is too large to try all its values for steady-cycle", layer.name));
  }
}

}  // namespace animbus::unity
