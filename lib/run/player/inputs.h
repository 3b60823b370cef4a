#pragma once

#include <vector>

#include "engine/code.h"
#include "model/scene.h"

// What a random player has to work with. Its runs depend on all of this, so no release may change
// which inputs there are, their values or their order.

namespace animbus {

struct FreeInput {
  /// The actors' variables are numbered after the bus's.
  VarId variable = kNone;
  /// Rising, and never empty. A trigger has only true.
  std::vector<Fixed> values;
};

/// The inputs that the scene reads and the scenario does not write, in order of declaration.
std::vector<FreeInput> free_inputs(const Scene& scene, const Scenario& scenario);

/// Whether the scenario has a timeline or an `each_loop`, or sets an input.
bool drives_anything(const Scene& scene, const Scenario& scenario);

/// The value of the variable's range that lies in `wanted`, has the fewest places, and is nearest
/// to its start, which lies outside.
Fixed round_value_in(Interval wanted, const Variable& variable);

}  // namespace animbus
