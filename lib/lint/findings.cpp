#include "lint/findings.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "lint/rules/table.h"

namespace animbus {
namespace {

bool lists_rule(const std::vector<std::string>& names, std::string_view rule) {
  return contains(names, rule);
}

}  // namespace

Findings::Findings(const Scene& scene, std::span<const Diagnostic> read, const LintOptions& options)
    : scene_(scene), options_(options) {
  for (const Scope& scope : scene_.scopes) allow_used_.emplace_back(scope.allows.size());
  for (const Diagnostic& finding : read) {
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
  return (rule != nullptr && is_silenced(*rule, finding.scope)) || is_not_the_scenes(finding);
}

bool Findings::is_not_the_scenes(const Diagnostic& finding) const {
  if (scene_.includes_as(Inclusion::Kind::library, finding.span))
    return contains(std::array{kUnusedVar.name, kUnusedClip.name, kUnusedAllow.name}, finding.rule);
  if (!scene_.includes_as(Inclusion::Kind::controller, finding.span)) return false;
  // A controller is judged on its own, but not for whether it gets to a depot.
  return scene_.endless ||
         !contains(std::array{kSoftlock.name, kNoWayOut.name, kUndecided.name}, finding.rule);
}

void Findings::count_allows_of(const Findings& other) {
  for (std::size_t scope = 0; scope < allow_used_.size(); ++scope) {
    for (std::size_t i = 0; i < allow_used_[scope].size(); ++i) {
      if (other.allow_used_.at(scope).at(i)) allow_used_[scope][i] = true;
    }
  }
}

bool Findings::is_silenced(const Rule& rule, ScopeId scope) {
  return rule.can_be_silenced &&
         (is_allowed(rule.name, scope) || lists_rule(options_.ignore, rule.name));
}

std::vector<std::pair<Allow, ScopeId>> Findings::idle_allows() const {
  std::set<std::pair<const Source*, std::uint32_t>> settled;
  std::vector<std::pair<Allow, ScopeId>> idle;
  for (const bool used : {true, false}) {
    for (std::size_t scope = 0; scope < scene_.scopes.size(); ++scope) {
      for (std::size_t i = 0; i < allow_used_[scope].size(); ++i) {
        const Allow& allow = scene_.scopes[scope].allows[i];
        if (allow_used_[scope][i] != used ||
            !settled.emplace(allow.span.source, allow.span.begin).second)
          continue;
        if (!used) idle.emplace_back(allow, static_cast<ScopeId>(scope));
      }
    }
  }
  return idle;
}

std::vector<Diagnostic> Findings::take() {
  put_in_order(shown_);
  return std::move(shown_);
}

void put_in_order(std::vector<Diagnostic>& findings) {
  const auto order = [](const Diagnostic& d) {
    return std::tuple_cat(std::tuple(d.span.file()), std::tie(d.span.begin, d.rule, d.message));
  };
  std::ranges::stable_sort(findings, {}, order);
  // An alias repeats its anchor's faults word for word.
  const auto same = [&](const Diagnostic& a, const Diagnostic& b) { return order(a) == order(b); };
  findings.erase(std::unique(findings.begin(), findings.end(), same), findings.end());
}

}  // namespace animbus
