#pragma once

#include <vector>

#include "lint/analysis.h"

namespace animbus {

/// The live roads that a bus looks at in the same places as a dead one. They only serve to explain
/// a finding, so in a huge list the first stand for all.
class Rivals {
 public:
  Rivals(Analysis& analysis, RoadId road);

  std::vector<RoadId> immediate() const;
  /// Those that are looked at before it, and may be open in a state of `open`.
  std::vector<RoadId> earlier(const Box& open) const;
  /// A few of those, one of which is taken in each state of `open`. Empty if none are found.
  std::vector<RoadId> winners(const Box& open) const;
  /// Those that no input or chance keeps closed; if any read only `counters`, just these.
  std::vector<RoadId> early_leavers(const std::vector<VarId>& counters) const;

 private:
  bool comes_first(RoadId id) const;
  bool cover(const std::vector<RoadId>& some, const Box& open) const;

  Analysis& analysis_;
  const Scene& scene_;
  BoxEvaluator& evaluator_;
  const Road& road_;
  std::vector<RoadId> neighbours_;
};

}  // namespace animbus
