#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "lint/lint.h"

namespace animbus::test {

/// Keeps the sources of the findings alive.
struct Linted {
  explicit Linted(std::string_view yaml, const LintOptions& options = {})
      : documents(load_scenes("scene.yaml", yaml)), result(lint(documents.front(), options)) {}

  std::vector<std::string> rules() const {
    std::vector<std::string> names;
    for (const Diagnostic& finding : result.findings) names.push_back(finding.rule);
    return names;
  }

  /// All that the only finding says.
  std::string text() const {
    EXPECT_EQ(result.findings.size(), 1);
    std::string all;
    for (const Diagnostic& finding : result.findings) {
      all += finding.message + "\n";
      for (const Note& note : finding.notes) all += note.message + "\n";
      all += finding.help + "\n";
    }
    return all;
  }

  std::vector<Document> documents;
  LintResult result;
};

/// A scene of one stage, `floor`, and one depot, `bow`.
inline std::string floor_with(std::string_view keys, std::string_view vars = "") {
  return fmt::format(
      "vars: {{{}}}\ntickets: {{start: {{roads: floor}}}}\ndepots: {{bow: }}\n"
      "stages: {{floor: {{{}}}}}\n",
      vars, keys);
}

}  // namespace animbus::test
