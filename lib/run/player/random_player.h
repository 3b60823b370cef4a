#pragma once

#include <optional>

#include "model/scene.h"

namespace animbus {

/// The `max_time` that a scenario gets for having a random player and no limit of its own.
std::optional<Fixed> default_playing_time(const Scene& scene, const Scenario& scenario);

/// A copy of the scene, with every id kept. Its only scenario is this one, with the random player
/// written out as a branch of its timeline. The draws that follow from that are part of the scene
/// format: no release may change them.
Scene with_random_player(const Scene& scene, const Scenario& scenario);

}  // namespace animbus
