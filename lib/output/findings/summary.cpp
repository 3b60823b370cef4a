#include "output/findings/summary.h"

#include <fmt/core.h>

#include "base/text.h"

namespace animbus {

LintCounts count_findings(std::span<const FileFindings> files) {
  LintCounts counts;
  for (const FileFindings& file : files) {
    ++(!file.failures.empty() ? counts.failed
       : file.passed_over     ? counts.passed_over
                              : counts.files);
    counts.partial += file.partial.size();
    if (file.stopped_unseen) counts.stopped_unseen.push_back(printable(file.name));
    counts.fails = counts.fails || (file.stopped_unseen && file.strict);
    for (const Finding& finding : file.findings) {
      const bool is_error = finding.diagnostic.severity == Severity::error;
      ++(is_error ? counts.errors : counts.warnings);
      counts.fixable += finding.diagnostic.can_be_fixed() && !file.passed_over ? 1 : 0;
      counts.fails = counts.fails || is_error || file.strict || finding.is_strict;
    }
  }
  return counts;
}

std::string lint_summary(const LintCounts& counts, std::size_t known, Style style) {
  const std::string errors = counted(counts.errors, "error");
  const std::string warnings = counted(counts.warnings, "warning");
  std::string line = fmt::format("{} checked: {}, {}", counted(counts.files, "file"),
                                 counts.errors > 0 ? style.red(errors) : errors,
                                 counts.warnings > 0 ? style.yellow(warnings) : warnings);
  if (known > 0) line += fmt::format("; {} in the baseline", counted(known, "finding"));
  if (counts.partial > 0) {
    line += fmt::format("; {} only partly analysed", counted(counts.partial, "scene"));
  }
  if (counts.passed_over > 0)
    line += fmt::format("; {} passed over", counted(counts.passed_over, "file"));
  if (!counts.stopped_unseen.empty()) {
    line += "; " + style.yellow("not analysed") + ": " + join(counts.stopped_unseen, ", ");
  }
  if (counts.failed > 0) {
    line += "; " + style.red(counted(counts.failed, "file") + " could not be checked");
  }
  return line + "\n";
}

}  // namespace animbus
