#pragma once

#include <span>

#include "base/style.h"
#include "output/findings/findings.h"

namespace animbus {

struct LintCounts {
  std::size_t files = 0;
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t fixable = 0;
  std::size_t partial = 0;
  std::size_t failed = 0;
  std::size_t passed_over = 0;
  std::vector<std::string> stopped_unseen;
  bool fails = false;
};

LintCounts count_findings(std::span<const FileFindings> files);

/// The last line of a report. `known` is how many findings a baseline hid.
std::string lint_summary(const LintCounts& counts, std::size_t known, Style style);

}  // namespace animbus
