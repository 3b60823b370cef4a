#pragma once

#include <string>
#include <vector>

#include "lint/findings.h"
#include "lint/spared.h"

namespace animbus {

/// What the rules make of a scene that loads, with the params that it was read with.
struct Judgement {
  Findings findings;
  /// As `Doubt::cause`, for each question that is left open.
  std::vector<std::string> doubts;
  /// The rule `undecided` would say where, but is off.
  bool has_unshown_doubts = false;
  /// These two are kept only for a scene with params.
  GraphParts possible;
  GraphParts blamed;
};

/// All rules but `unused-allow`. `read` is what the scene's reader found.
Judgement judge(const Scene& whole, std::span<const Diagnostic> read, const LintOptions& options,
                const GraphParts& under_other_params);

}  // namespace animbus
