#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "output/findings/findings.h"

namespace animbus {

/// Gives a file's path from the root of its repository, by which CI services know it.
using PathInRepository = std::function<std::string(const std::string& name)>;

struct LintReport {
  std::span<const FileFindings> files;
  PathInRepository path_of;
};

/// The message, the notes and the remedy, a line each, for services that show the source.
std::string full_message(const Diagnostic& diagnostic);

std::string findings_as_json(const LintReport& report);
/// Workflow commands, which GitHub Actions shows as annotations.
std::string findings_as_github(const LintReport& report);
/// A Code Quality report.
std::string findings_as_gitlab(const LintReport& report);
/// A suite for each file, with a failed case for each finding.
std::string findings_as_junit(const LintReport& report);
/// The file as it is saved, of which a source is the decoded text.
using BytesOfSource = std::function<std::string(const Source&)>;
/// SARIF 2.1.0.
std::string findings_as_sarif(const LintReport& report, std::string_view version,
                              const BytesOfSource& bytes_of);

}  // namespace animbus
