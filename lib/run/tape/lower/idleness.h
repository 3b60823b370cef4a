#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/program.h"

namespace animbus::tape {

/// Which loops can be counted by division. A loop is *idle* if it ends with no effect, no draw and
/// no open road; then so do those that follow, until something else happens. Controllers are full
/// of states that last a frame, or less.
class Idleness {
 public:
  struct Loop {
    /// The conditions of the roads that have an exit time. None may hold.
    std::vector<TestId> timed;
  };

  explicit Idleness(const Program& program);

  /// Nothing if a loop of that phase may differ from the one before by itself, or if its stops
  /// matter.
  std::optional<Loop> of(PhaseId id);

 private:
  /// Whether it changes as time passes or loops end.
  bool drifts(ExprId expr) const;
  bool drifts(const Conditions& all) const;
  const std::optional<Loop>& of_list(Range groups);

  const Program& program_;
  const Scene& scene_;
  bool every_stop_matters_;
  /// By the first of its groups.
  std::map<std::int32_t, std::optional<Loop>> lists_;
};

}  // namespace animbus::tape
