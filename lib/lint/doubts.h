#pragma once

#include <string>

#include "analysis/ranges/box_stepper.h"
#include "lint/rules.h"

namespace animbus {

/// A question that lint could not settle: whether a rule has something to find at a place.
struct Doubt {
  const Rule* rule = nullptr;
  /// With no `id`, anywhere in the scene.
  Place place;
  /// A clause: "the search ran out of budget on the values of `score`".
  std::string cause;
};

}  // namespace animbus
