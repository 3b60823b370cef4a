#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/program.h"

namespace animbus::tape {

/// Which loops can be counted by division. A loop is *idle* if its end changes nothing, draws
/// nothing and finds no road open; then so are those that follow, until something else happens.
/// Controllers are full of states that last a frame or less, and a bus that is stuck loops on to
/// the limit.
class Idleness {
 public:
  /// What has to be so, after a loop that took no road, for the next to be idle.
  struct Loop {
    /// These fail: the conditions of the roads that have an exit time.
    std::vector<TestId> timed;
    /// These would write only what is there already.
    std::vector<Block> effects;
    /// Each of these meters is past the last number that it is compared with.
    std::map<VarId, Fixed> thresholds;
  };

  explicit Idleness(const Program& program);

  /// Nothing if a loop of that phase may differ from the one before by itself, or if its stops
  /// matter.
  std::optional<Loop> of(PhaseId id);

 private:
  /// Whether it draws, costs work, or changes as time passes or loops end. With a `loop`, a meter
  /// that is compared with a number only gives that a threshold.
  bool drifts(ExprId expr, Loop* loop = nullptr) const;
  bool drifts(const Conditions& all, Loop* loop = nullptr) const;
  bool add_effects(Block block, Loop& loop) const;
  const std::optional<Loop>& of_list(Range groups);

  const Program& program_;
  const Scene& scene_;
  bool every_stop_matters_;
  /// By the first of its groups.
  std::map<std::int32_t, std::optional<Loop>> lists_;
};

}  // namespace animbus::tape
