#pragma once

#include <vector>

#include "read/unity/controller.h"

namespace animbus::unity {

/// Which layers can affect which: by using up a trigger that the other tests, or by driving a
/// parameter that it reads.
class Influence {
 public:
  explicit Influence(const Controller& controller);

  /// The other layers that can affect `layer`, directly or through each other; the nearest first.
  std::vector<std::size_t> on(std::size_t layer) const;

 private:
  /// By layer, its parameters.
  std::vector<std::vector<std::size_t>> reads_;
  /// By parameter, the layers.
  std::vector<std::vector<std::size_t>> writers_;
};

/// A layer as it runs beside another. Every loop's end is a stop for both, so a state stands if its
/// loops decide nothing and are short or live.
Layer as_run_beside(Layer layer);

}  // namespace animbus::unity
