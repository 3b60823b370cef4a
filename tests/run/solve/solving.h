#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <string_view>

#include "base/text.h"
#include "run/solve/solve.h"
#include "support/scenes.h"

namespace animbus::test {

inline Study study_of(std::string_view yaml, std::size_t scenario = 0) {
  const auto scene = std::make_shared<const Scene>(scene_from(yaml));
  return {scene, {scene, &scene->scenarios.at(scenario)}};
}

inline Result solved(std::string_view yaml) { return solve(study_of(yaml)); }

/// The figure of the JSON result at `phases.ride/doze.reached`, say. Null is `kUnknown`.
inline double figure(const Result& result, std::string_view path) {
  const Json whole = to_json(result);
  const Json* at = &whole;
  for (const std::string_view key : split(path, '.')) {
    at = at->find(key);
    if (at == nullptr) throw Failure("no figure " + std::string(path));
  }
  return at->is_number() ? at->as_double() : kUnknown;
}

/// Equal to eleven digits.
inline auto exactly(double value) { return testing::DoubleNear(value, 1e-11 * std::abs(value)); }

}  // namespace animbus::test
