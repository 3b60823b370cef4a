#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "read/unity/routes.h"

namespace animbus::unity {

/// Where a layer goes from each state while no parameter changes, and no trigger is set.
class SteadyLayer {
 public:
  /// A transition without an exit time that is taken, and the state that it ends in.
  struct Step {
    const Transition* transition = nullptr;
    std::int32_t to = kNone;
  };

  SteadyLayer(const Layer& layer, SizeLimit& budget) : layer_(layer), router_(layer, budget) {}

  /// `values` are by parameter, and must outlive the next calls.
  void hold(std::span<const Fixed> values);
  const Step& step_from(std::int32_t state) const { return steps_[state]; }
  bool is_open(const Transition& transition);
  /// The conditions and states that have been looked at.
  std::size_t work() const { return work_; }

 private:
  std::int32_t end_of(Destination destination);

  const Layer& layer_;
  Router router_;
  std::span<const Fixed> values_;
  std::vector<Step> steps_;
  std::size_t work_ = 0;
};

}  // namespace animbus::unity
