#include "read/unity/checks/checks.h"

#include "read/game/game.h"
#include "read/unity/names.h"
#include "read/unity/read_behaviours.h"

namespace animbus::unity {
namespace {

void mark_played_states(Layer& layer, const Game& game) {
  for (State& state : layer.states) {
    state.by_name = game.plays(state.written)      ? State::ByName::played
                    : game.may_play(state.written) ? State::ByName::may_be_played
                                                   : State::ByName::never;
    if (state.by_name == State::ByName::never)
      state.unnamed = game.why_unnamed(state.written, true);
  }
  // Playing a state machine enters it.
  for (const Machine& machine : layer.machines) {
    if (machine.parent != kNone && machine.default_state != kNone &&
        game.plays(last_of_path(machine.name)))
      layer.states[machine.default_state].by_name = State::ByName::played;
  }
}

/// A Bool for a clip that loops is held, and one that is never cleared is too.
void mark_pulsed_states(Layer& layer, const std::vector<Parameter>& parameters, const Game& game) {
  const auto is_cleared = [&](const Condition& it) {
    return !it.holds(0) && game.clears(parameters[it.parameter].written);
  };
  for (const Transition& transition : layer.any_state) {
    if (transition.to.kind != Destination::Kind::state || !transition.has_duration()) continue;
    State& target = layer.states[transition.to.index];
    const bool may_loop = target.motion->loops && target.motion->guesses == 0;
    target.is_pulsed |= !may_loop && std::ranges::any_of(transition.conditions, is_cleared);
  }
}

}  // namespace

bool is_for_vrchat(const Controller& controller, const Game* game) {
  return (game != nullptr && game->is_for_vrchat()) || looks_made_for_vrchat(controller);
}

void check_for_lint(Controller& controller, const Game* game, SizeLimit& budget) {
  for (Layer& layer : controller.layers) check_zero_exit_times(layer);
  check_steady_inputs(controller, budget);
  check_late_triggers(controller, game);
  check_write_defaults(controller, game);
  if (game == nullptr) return;
  for (Layer& layer : controller.layers) {
    mark_played_states(layer, *game);
    mark_pulsed_states(layer, controller.parameters, *game);
  }
  check_setters(controller, *game);
  check_lost_motions(controller, *game);
}

}  // namespace animbus::unity
