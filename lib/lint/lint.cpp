#include "lint/lint.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>

#include "base/text.h"
#include "lint/judgement.h"
#include "lint/rules/checks.h"
#include "lint/rules/table.h"
#include "model/params.h"

namespace animbus {
namespace {

/// The scene with its declared params, or with those of some scenarios.
struct Version {
  Variant variant;
  /// "with the params of scenario `easy`: damage=6".
  std::string condition;
  std::optional<Judgement> judgement;
};

std::deque<Version> versions_of(const Document& document) {
  const Scene& scene = document.scene;
  std::deque<Version> versions;
  // The document outlives this pointer.
  versions.push_back({{{std::shared_ptr<void>(), &scene}, document.diagnostics, true},
                      "with the declared params"});
  std::set<ParamValues> known = {present_params(scene)};
  for (const Scenario& scenario : scene.scenarios) {
    if (!scene.recipe || !known.insert(scenario.params).second) continue;
    versions.push_back({scene.recipe->read({scenario.name, scenario.params}),
                        fmt::format("in scenario {}, with {}", ticked(scenario.name),
                                    changed_params_text(scene, scenario.params))});
  }
  return versions;
}

void judge_all(std::deque<Version>& versions, const LintOptions& options) {
  GraphParts possible;
  const auto judge_one = [&](Version& version, const GraphParts& elsewhere) {
    const Variant& variant = version.variant;
    version.judgement.emplace(judge(*variant.scene, variant.diagnostics, options, elsewhere));
  };
  for (Version& version : versions) {
    if (!version.variant.loads) continue;
    judge_one(version, {});
    possible.add(version.judgement.value().possible);
  }
  for (Version& version : versions) {
    if (version.judgement && version.judgement->blamed.meets(possible))
      judge_one(version, possible);
  }
}

/// It is found only if no bus gets there in any version.
bool is_settled_for_all(const Diagnostic& finding) {
  return contains(std::array{kDeadRoad.name, kCastMismatch.name, kUnreachableDepot.name,
                             kUnreachableStage.name, kUnreachablePhase.name},
                  finding.rule);
}

/// It says "never", which each version has to find for itself.
bool needs_all(const Scene& scene, const Diagnostic& finding) {
  const auto is_possibility = [&](const Promise& promise) {
    return promise.span == finding.span && promise.kind == Promise::Kind::possible;
  };
  return finding.rule == kConstantCheck.name ||
         (finding.rule == kBrokenPromise.name &&
          std::ranges::any_of(scene.promises, is_possibility));
}

/// Of the versions with a finding of one rule at one place, the gravest speaks for all, or
/// else the first.
std::vector<Diagnostic> joined_findings(const Scene& scene, std::deque<Version>& versions) {
  using Subject = std::tuple<const Source*, std::uint32_t, std::string>;
  const auto subject_of = [](const Diagnostic& it) {
    return Subject(it.span.source, it.span.begin, it.rule);
  };
  struct Finders {
    std::set<const Version*> versions;
    std::set<std::string> messages;
    const Version* speaker = nullptr;
    std::int64_t gravity = 0;
  };
  std::map<Subject, Finders> finders;
  std::vector<std::pair<Diagnostic, const Version*>> found;
  std::size_t judged = 0;
  for (Version& version : versions) {
    std::vector<Diagnostic> own = version.variant.diagnostics;
    if (version.judgement) {
      own = version.judgement->findings.take();
      ++judged;
    } else {
      std::erase_if(own, [](const Diagnostic& it) { return it.severity != Severity::error; });
    }
    for (Diagnostic& finding : own) {
      Finders& all = finders[subject_of(finding)];
      all.versions.insert(&version);
      all.messages.insert(finding.message);
      if (all.speaker == nullptr || finding.gravity > all.gravity)
        std::tie(all.speaker, all.gravity) = std::pair(&version, finding.gravity);
      found.emplace_back(std::move(finding), &version);
    }
  }
  std::vector<Diagnostic> joined;
  for (auto& [finding, version] : found) {
    const Finders& all = finders[subject_of(finding)];
    const bool is_of_all = version->judgement && all.versions.size() >= judged;
    const bool is_alike = is_of_all && (all.versions.size() == 1 || all.messages.size() == 1);
    if (version != all.speaker || (!is_of_all && needs_all(scene, finding))) continue;
    if (!is_alike && !is_settled_for_all(finding)) {
      finding.message += fmt::format(" ({})", version->condition);
    } else if (!is_alike) {
      finding.notes.push_back(
          {fmt::format("that is the reason {}; no other values open the way", version->condition)});
    }
    joined.push_back(std::move(finding));
  }
  return joined;
}

LintResult all_findings(const Document& document, const LintOptions& options) {
  const Scene& scene = document.scene;
  if (!document.loads) return {.findings = Findings(scene, document.diagnostics, options).take()};
  std::deque<Version> versions = versions_of(document);
  judge_all(versions, options);

  LintResult result;
  Findings allows(scene, {}, options);
  for (const Version& version : versions) {
    if (!version.judgement) continue;
    const Judgement& judgement = *version.judgement;
    allows.count_allows_of(judgement.findings);
    result.has_unshown_doubts |= judgement.has_unshown_doubts;
    if (judgement.doubts.empty() || std::exchange(result.partly_analysed, true)) continue;
    result.partial_reason = judgement.doubts.front();
    if (&version != &versions.front()) result.partial_reason += ", " + version.condition;
  }
  if (!result.partly_analysed && !scene.origin->is_scripted) check_unused_allows(allows);
  result.findings = joined_findings(scene, versions);
  append(result.findings, allows.take());
  put_in_order(result.findings);
  if (cells_of_kind(scene, CellKind::ticket).empty() &&
      std::ranges::count(result.findings, kNoTicket.name, &Diagnostic::rule) == 0) {
    result.partly_analysed = true;
    result.partial_reason = "it has no ticket, so no run was looked at";
  }
  return result;
}

}  // namespace

LintResult lint(const Document& document, const LintOptions& options) {
  LintResult result = all_findings(document, options);
  const bool is_spared = document.is_unused && options.spares_unused;
  std::set<std::pair<const Source*, std::uint32_t>> blamed;
  for (const Diagnostic& finding : result.findings) {
    if (!finding.is_minor) blamed.emplace(finding.span.source, finding.span.begin);
  }
  for (Diagnostic& finding : std::exchange(result.findings, {})) {
    const Span& subject = finding.yields_to;
    finding.is_minor |=
        subject.source != nullptr && blamed.contains({subject.source, subject.begin});
    const bool may_be_hidden = !contains(options.enable, finding.rule);
    (may_be_hidden && finding.is_minor ? result.minor
     : may_be_hidden && is_spared      ? result.spared
                                       : result.findings)
        .push_back(std::move(finding));
  }
  return result;
}

}  // namespace animbus
