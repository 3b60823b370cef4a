#include <fmt/core.h>

#include <array>
#include <set>

#include "read/game/game.h"
#include "read/unity/checks/checks.h"

namespace animbus::unity {
namespace {

/// Unity's buttons reset all of these before they fire one.
constexpr std::array<std::string_view, 5> kTriggersOfButtons = {"Normal", "Highlighted", "Pressed",
                                                                "Selected", "Disabled"};

bool tests(const Transition& transition, std::size_t parameter) {
  return !transition.broken &&
         std::ranges::count(transition.conditions, parameter, &Condition::parameter) > 0;
}

bool leads_to(const Layer& layer, const Transition& transition, const State* state) {
  return !transition.broken && transition.to.kind == Destination::Kind::state &&
         &layer.states[transition.to.index] == state;
}

/// Looks at one transition that a trigger alone opens. `source` is null for Any State.
class LateTrigger {
 public:
  LateTrigger(const Layer& layer, const Transition& transition, const State* source)
      : layer_(layer),
        transition_(transition),
        source_(source),
        target_(layer.states[transition.to.index]),
        trigger_(transition.conditions.front().parameter) {}

  bool is_used_up_in_target() const {
    const auto in_target = [&](const Transition& it) { return tests(it, trigger_); };
    const auto from_any = [&](const Transition& it) {
      return tests(it, trigger_) && (it.to_self || !leads_to(layer_, it, &target_));
    };
    return std::ranges::any_of(target_.transitions, in_target) ||
           std::ranges::any_of(layer_.any_state, from_any);
  }

  /// A transition out of the target to where the trigger counts again, or null.
  const Transition* way_back() const {
    for (const auto* list : {&target_.transitions, &layer_.any_state}) {
      for (const Transition& it : *list) {
        const bool leaves = !it.broken && !leads_to(layer_, it, &target_);
        if (leaves && (source_ == nullptr || leads_to(layer_, it, source_))) return &it;
      }
    }
    return nullptr;
  }

  /// The target ends by itself, so a second firing is only put off a little, as is often wanted.
  bool is_only_queued() const {
    return std::ranges::any_of(target_.transitions, [](const Transition& it) {
      return it.exit_time && it.conditions.empty();
    });
  }

  /// Such as a death: nothing is drawn to start afresh from there.
  bool is_an_ending() const {
    const State& first = layer_.states[layer_.machines.front().default_state];
    const auto starts_afresh = [&](const Transition& it) { return leads_to(layer_, it, &first); };
    return target_.transitions.empty() && std::ranges::none_of(layer_.any_state, starts_afresh);
  }

  Diagnostic finding(const Parameter& trigger, const Transition& way_back) const {
    Diagnostic finding = warning(
        "late-trigger", transition_.span,
        fmt::format("trigger `{}` stays set if it is fired in `{}`, and takes layer `{}` straight "
                    "back there when it next leaves",
                    trigger.name, target_.name, layer_.name),
        source_ == nullptr
            ? "tick Can Transition To Self, so that it is used up; or call ResetTrigger on leaving"
            : "use a Bool, or call ResetTrigger on leaving");
    finding.notes = {{"such as by " + way_back.words, way_back.span}};
    finding.is_minor = source_ != nullptr || is_only_queued() || is_an_ending();
    return finding;
  }

 private:
  const Layer& layer_;
  const Transition& transition_;
  const State* source_;
  const State& target_;
  std::size_t trigger_;
};

/// A layer's author has one habit, so the first speaks for the others.
void join_those_shown(std::vector<Diagnostic>& findings) {
  Diagnostic* first = nullptr;
  for (Diagnostic& each : findings) {
    if (each.is_minor) continue;
    if (first == nullptr) {
      first = &each;
    } else {
      first->notes.push_back({"so does the trigger of another transition", each.span});
      each.is_minor = true;
    }
  }
}

/// For each parameter, how many layers test it.
std::vector<int> testing_layers(const Controller& controller) {
  std::vector<int> counts(controller.parameters.size());
  for (const Layer& layer : controller.layers) {
    std::set<std::size_t> tested;
    for_each_transition(layer, [&](const Transition& transition) {
      for (const Condition& condition : transition.conditions) tested.insert(condition.parameter);
    });
    for (const std::size_t parameter : tested) ++counts[parameter];
  }
  return counts;
}

}  // namespace

void check_late_triggers(Controller& controller, const Game* game) {
  const std::vector<int> layers = testing_layers(controller);
  std::set<std::size_t> seen;
  for (Layer& layer : controller.layers) {
    std::vector<Diagnostic> findings;
    for_each_timed_list(layer, [&](const std::vector<Transition>& list, const State* source) {
      for (const Transition& transition : list) {
        if (transition.broken || transition.to.kind != Destination::Kind::state ||
            transition.conditions.size() != 1 || !transition.conditions.front().on_trigger)
          continue;
        const std::size_t index = transition.conditions.front().parameter;
        const Parameter& trigger = controller.parameters[index];
        const bool may_be_cleared = layers[index] > 1 || trigger.is_named_by_behaviour ||
                                    contains(kTriggersOfButtons, trigger.written) ||
                                    (game != nullptr && game->resets(trigger.written));
        if (may_be_cleared || !seen.insert(index).second) continue;
        const LateTrigger late(layer, transition, source);
        const Transition* way_back = late.is_used_up_in_target() ? nullptr : late.way_back();
        if (way_back != nullptr) findings.push_back(late.finding(trigger, *way_back));
      }
    });
    join_those_shown(findings);
    append(layer.diagnostics, findings);
  }
}

}  // namespace animbus::unity
