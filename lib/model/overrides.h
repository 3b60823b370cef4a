#pragma once

#include <vector>

#include "model/scene.h"

namespace animbus {

/// A warning for each override of the scenario whose clip the scene never plays.
std::vector<Diagnostic> idle_overrides(const Scene& scene, const Scenario& scenario);

}  // namespace animbus
