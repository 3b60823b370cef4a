#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "read/load.h"

namespace animbus {

inline constexpr std::uint64_t kDefaultLintBudget = 1'000'000;

struct LintOptions {
  /// Names of rules, from `--ignore` and `--enable`. A rule in both is ignored.
  std::vector<std::string> ignore;
  std::vector<std::string> enable;
  /// The most work that one search may do on a small scene; a large one gets a multiple. It counts
  /// tests of conditions, not seconds, so findings are the same on every machine.
  std::uint64_t budget = kDefaultLintBudget;
  /// A warning fails the file too.
  bool strict = false;
  /// The findings of a file that its game does not use are not shown.
  bool spares_unused = false;
};

struct LintResult {
  /// In source order, the document's own diagnostics among them, without those that are silenced.
  std::vector<Diagnostic> findings;
  /// These are shown only if their rule is enabled by name, which it is not.
  std::vector<Diagnostic> minor;
  std::vector<Diagnostic> spared;
  /// The findings are true, but there may be more.
  bool partly_analysed = false;
  /// Why, as a clause: "the search ran out of budget on the values of `score`".
  std::string partial_reason;
  /// The rule `undecided` would say where, but is off.
  bool has_unshown_doubts = false;
};

/// The findings' spans point into the document's sources. Safe to call from several threads.
LintResult lint(const Document& document, const LintOptions& options = {});

}  // namespace animbus
