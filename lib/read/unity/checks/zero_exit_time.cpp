#include <fmt/core.h>

#include "read/unity/checks/checks.h"

namespace animbus::unity {
namespace {

/// Nobody notices a wait of this length.
constexpr Fixed kBriefLoop = kOne / 7;

/// Otherwise it only ends an action or a pause, which is as well played to its end.
bool begins_an_action(const Layer& layer, const State& source, const Transition& transition) {
  if (&source == &layer.states[layer.machines.front().default_state])
    return !transition.conditions.empty() || source.motion->is_absent();
  return std::ranges::any_of(transition.conditions, [&](const Condition& it) {
    return it.on_trigger || (source.motion->loops && it.op != Op::less && !it.holds(0));
  });
}

}  // namespace

void check_zero_exit_times(Layer& layer) {
  for_each_timed_list(layer, [&](const std::vector<Transition>& list, const State* source) {
    const bool is_known = source != nullptr && source->motion->guesses == 0;
    const Fixed loop = is_known ? source->loop_seconds().value_or(0) : 0;
    for (const Transition& transition : list) {
      if (!transition.zero_exit_time || transition.broken) continue;
      Diagnostic finding = warning(
          "zero-exit-time", *transition.zero_exit_time,
          fmt::format("{} has an exit time of 0, so it waits for the end of a loop{}",
                      transition.words,
                      loop > 0 ? fmt::format(", which takes {:.2g} s", to_double(loop)) : ""),
          transition.conditions.empty()
              ? "to leave at once, untick Has Exit Time and add a condition that always holds; to "
                "play the motion once, write 1"
              : "untick Has Exit Time, and it is taken as soon as its conditions hold");
      finding.is_minor =
          source == nullptr || loop <= kBriefLoop || !begins_an_action(layer, *source, transition);
      finding.yields_to = transition.span;
      layer.diagnostics.push_back(std::move(finding));
    }
  });
}

}  // namespace animbus::unity
