#pragma once

#include <optional>

#include "model/scene.h"
#include "run/figures/result.h"

namespace animbus::exact {

/// Two made-up variables through which one chain follows a figure of a measure.
struct Probe {
  enum class Kind : std::uint8_t { condition, final, lowest, highest };

  Kind kind = Kind::condition;
  /// The condition has held; or the number has a value.
  VarId flag = kNone;
  /// The condition held at the last rest; or the number's value.
  VarId value = kNone;

  /// The spread that it finds.
  std::optional<Spread>& spread_in(MeasureFigures& figures) const;
};

/// Makes the scene watch that figure in place of its promises, as one promise of its own.
Probe attach_probe(Scene& scene, const Measure& measure, Probe::Kind kind);

}  // namespace animbus::exact
