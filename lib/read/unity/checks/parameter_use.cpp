#include <fmt/core.h>

#include <map>

#include "read/game/game.h"
#include "read/unity/checks/checks.h"
#include "read/unity/parameters.h"
#include "read/unity/read_behaviours.h"

namespace animbus::unity {
namespace {

/// The transitions that a parameter keeps closed while it has its default.
struct Waiting {
  const Transition* first = nullptr;
  std::size_t count = 0;
};

std::map<std::size_t, Waiting> waiting_transitions(const Controller& controller) {
  std::map<std::size_t, Waiting> all;
  for (const Layer& layer : controller.layers) {
    for_each_transition(layer, [&](const Transition& transition) {
      for (const Condition& condition : transition.conditions) {
        if (transition.broken || condition.op == Op::constant ||
            condition.holds(controller.parameters[condition.parameter].start))
          continue;
        Waiting& waiting = all[condition.parameter];
        if (waiting.count++ == 0) waiting.first = &transition;
      }
    });
  }
  return all;
}

}  // namespace

void check_unused_parameters(Controller& controller, const Game* game) {
  if (controller.layers.empty()) return;
  const bool is_vrchat = game != nullptr && is_for_vrchat(controller, game);
  for (const Parameter& parameter : controller.parameters) {
    if (parameter.used || (is_vrchat && is_set_by_vrchat(parameter.written)) ||
        (parameter.kind == Parameter::Kind::real && !controller.all_motions_read) ||
        (game != nullptr && game->uses(parameter.written, controller.file)))
      continue;
    Diagnostic& finding = controller.diagnostics.emplace_back(
        warning("unused-var", parameter.span,
                fmt::format("no transition, state, blend tree or behaviour uses the parameter `{}`",
                            parameter.name),
                game != nullptr ? "delete it" : "delete it, unless a script needs it"));
    if (game != nullptr) finding.notes = {{game->why_unnamed(parameter.written, false)}};
  }
}

void check_setters(Controller& controller, const Game& game) {
  if (!game.knows_all_setters()) return;
  const bool is_vrchat = is_for_vrchat(controller, &game);
  const auto may_be_set = [&](const Parameter& parameter) {
    return parameter.is_animated || game.may_set(parameter.written) ||
           (is_vrchat && is_set_by_vrchat(parameter.written));
  };
  for (const auto& [index, waiting] : waiting_transitions(controller)) {
    const Parameter& parameter = controller.parameters[index];
    if (may_be_set(parameter)) continue;
    Diagnostic finding =
        warning("never-set", waiting.first->span,
                fmt::format("{} waits for `{}`, which nothing in the project sets",
                            waiting.first->words, parameter.name),
                fmt::format("call `{}(\"{}\"{})` where it should happen, or delete the transition",
                            setter_of(parameter.kind), parameter.name,
                            parameter.kind == Parameter::Kind::trigger ? "" : ", ..."));
    if (std::string miss = game.near_miss(parameter.written, false); !miss.empty())
      finding.notes.push_back({std::move(miss)});
    if (const std::string call = game.untraced_call(setter_of(parameter.kind)); !call.empty()) {
      finding.notes.push_back({call + " sets a name that was not traced, and may be this one"});
      finding.is_minor = true;
    }
    if (waiting.count > 1)
      finding.notes.push_back({fmt::format("{} transitions wait for it", waiting.count)});
    controller.diagnostics.push_back(std::move(finding));
  }
}

}  // namespace animbus::unity
