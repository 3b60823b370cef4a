#pragma once

#include "read/unity/controller.h"

// The rules that are about what only Unity has. They add to the controller's diagnostics.

namespace animbus::unity {

class Game;

/// `game` is null where a controller is judged alone.
void check_unused_parameters(Controller& controller, const Game* game);

/// All the others, which only lint shows. It also marks the states that the game plays.
void check_for_lint(Controller& controller, const Game* game, SizeLimit& budget);

// Its parts.

bool is_for_vrchat(const Controller& controller, const Game* game);
void check_steady_inputs(Controller& controller, SizeLimit& budget);
void check_zero_exit_times(Layer& layer);
void check_late_triggers(Controller& controller, const Game* game);
void check_write_defaults(Controller& controller, const Game* game);
void check_setters(Controller& controller, const Game& game);
void check_lost_motions(Controller& controller, const Game& game);

}  // namespace animbus::unity
