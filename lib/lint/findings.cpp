#include "lint/findings.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace animbus {
namespace {

bool lists_rule(const std::vector<std::string>& names, std::string_view rule) {
  return contains(names, rule);
}

}  // namespace

Findings::Findings(const Document& document, const LintOptions& options)
    : scene_(document.scene), options_(options) {
  for (const Scope& scope : scene_.scopes) allow_used_.emplace_back(scope.allows.size());
  for (const Diagnostic& finding : document.diagnostics) {
    if (!is_silenced(finding)) shown_.push_back(finding);
  }
}

bool Findings::is_on(const Rule& rule) const {
  return !rule.off_by_default || lists_rule(options_.enable, rule.name);
}

Diagnostic& Findings::add(const Rule& rule, Span span, ScopeId scope, std::string message,
                          std::string help) {
  Diagnostic finding = {.rule = std::string(rule.name),
                        .severity = rule.severity,
                        .span = span,
                        .message = std::move(message),
                        .help = std::move(help),
                        .scope = scope};
  if (scene_.origin->is_scripted) finding.severity = Severity::warning;
  if (is_silenced(finding)) return discarded_ = std::move(finding);
  return shown_.emplace_back(std::move(finding));
}

bool Findings::has(const Rule& rule, Span span) const {
  return std::ranges::any_of(
      shown_, [&](const Diagnostic& it) { return it.rule == rule.name && it.span == span; });
}

bool Findings::is_allowed(std::string_view rule, ScopeId scope) {
  bool allowed = false;
  for (; scope != kNone; scope = scene_.scopes[scope].parent) {
    const std::vector<Allow>& allows = scene_.scopes[scope].allows;
    for (std::size_t i = 0; i < allows.size(); ++i) {
      if (allows[i].rule != rule) continue;
      allow_used_[scope][i] = true;
      allowed = true;
    }
  }
  return allowed;
}

void Findings::excuse_everywhere(const Rule& rule) {
  if (!rule.can_be_silenced) return;
  for (ScopeId scope = 0; scope < std::ssize(scene_.scopes); ++scope) excuse(rule, scope);
}

bool Findings::is_silenced(const Diagnostic& finding) {
  const Rule* rule = find_rule(finding.rule);
  return rule != nullptr && is_silenced(*rule, finding.scope);
}

bool Findings::is_silenced(const Rule& rule, ScopeId scope) {
  return rule.can_be_silenced &&
         (is_allowed(rule.name, scope) || lists_rule(options_.ignore, rule.name));
}

std::vector<std::pair<Allow, ScopeId>> Findings::idle_allows() const {
  std::set<std::uint32_t> settled;
  std::vector<std::pair<Allow, ScopeId>> idle;
  for (const bool used : {true, false}) {
    for (std::size_t scope = 0; scope < scene_.scopes.size(); ++scope) {
      for (std::size_t i = 0; i < allow_used_[scope].size(); ++i) {
        const Allow& allow = scene_.scopes[scope].allows[i];
        if (allow_used_[scope][i] != used || !settled.insert(allow.span.begin).second) continue;
        if (!used) idle.emplace_back(allow, static_cast<ScopeId>(scope));
      }
    }
  }
  return idle;
}

std::vector<Diagnostic> Findings::take() {
  const auto order = [](const Diagnostic& d) { return std::tie(d.span.begin, d.rule, d.message); };
  std::ranges::stable_sort(
      shown_, [&](const Diagnostic& a, const Diagnostic& b) { return order(a) < order(b); });
  // An alias repeats its anchor's faults word for word.
  const auto same = [&](const Diagnostic& a, const Diagnostic& b) { return order(a) == order(b); };
  shown_.erase(std::unique(shown_.begin(), shown_.end(), same), shown_.end());
  return std::move(shown_);
}

}  // namespace animbus
