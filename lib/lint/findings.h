#pragma once

#include <string>
#include <vector>

#include "lint/lint.h"
#include "lint/rules.h"

namespace animbus {

/// Collects what the rules find in one scene, and decides what is shown.
class Findings {
 public:
  /// `read` is what the scene's reader found.
  Findings(const Scene& scene, std::span<const Diagnostic> read, const LintOptions& options);

  bool is_on(const Rule& rule) const;

  /// The reference lasts until the next call.
  Diagnostic& add(const Rule& rule, Span span, ScopeId scope, std::string message,
                  std::string help);
  /// `thing` has a `span` and a `scope`.
  template <class Thing>
  Diagnostic& add(const Rule& rule, const Thing& thing, std::string message, std::string help) {
    return add(rule, thing.span, thing.scope, std::move(message), std::move(help));
  }

  bool has(const Rule& rule, Span span) const;
  /// For what is true only because of another finding. It is not shown, but an `allow` for it is
  /// not in vain. Returns whether one covers it.
  bool excuse(const Rule& rule, ScopeId scope) { return is_allowed(rule.name, scope); }
  /// Whether a finding of the rule would not be shown there.
  bool is_silenced(const Rule& rule, ScopeId scope);
  /// For a rule whose findings may have been missed.
  void excuse_everywhere(const Rule& rule);

  /// An `allow` that served there, in the same scene with other params, is not idle.
  void count_allows_of(const Findings& other);
  /// The entries of `allow` that have silenced nothing so far, each with its scope. An entry that
  /// an alias repeats is listed once, and only if it is idle everywhere.
  std::vector<std::pair<Allow, ScopeId>> idle_allows() const;

  /// What is not silenced, in source order.
  std::vector<Diagnostic> take();

 private:
  bool is_allowed(std::string_view rule, ScopeId scope);
  bool is_silenced(const Diagnostic& finding);
  bool is_not_the_scenes(const Diagnostic& finding) const;

  const Scene& scene_;
  const LintOptions& options_;
  std::vector<Diagnostic> shown_;
  /// Where a silenced finding goes, for its rule to finish.
  Diagnostic discarded_;
  /// Like `Scope::allows`, for each scope.
  std::vector<std::vector<bool>> allow_used_;
};

/// By file and place, without repeats.
void put_in_order(std::vector<Diagnostic>& findings);

}  // namespace animbus
