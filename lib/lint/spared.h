#pragma once

#include <set>
#include <string>

#include "lint/analysis.h"
#include "lint/causes.h"

// What it is no fault never to get to. It then explains no other finding either.

namespace animbus {

/// Roads and places by their keys, which are the same in every slice and under any params.
class GraphParts {
 public:
  /// Those of the analysed machine that a bus may get to.
  void add_possible(const Analysis& analysis);
  void add(const Analysis& analysis, const Causes& causes);
  void add(const GraphParts& other);

  bool has_road(const Road& road) const { return roads_.contains(road.key); }
  bool has_place(const Analysis& analysis, Vertex place) const;
  bool meets(const GraphParts& other) const;

 private:
  std::set<std::string> roads_;
  std::set<std::string> places_;
};

/// Takes from `causes` what is reached under other params, and what the scene only does not use of
/// a library. The roads move to `causes.spared`.
void spare(const Analysis& analysis, const GraphParts& under_other_params, Causes& causes);

}  // namespace animbus
