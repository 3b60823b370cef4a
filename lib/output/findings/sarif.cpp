#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/json.h"
#include "base/text.h"
#include "output/findings/fingerprint.h"
#include "output/findings/formats.h"
#include "output/findings/line_hashes.h"
#include "output/findings/rule_text.h"
#include "output/findings/text.h"

namespace animbus {
namespace {

constexpr std::string_view kSarifSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// In a message, `{0}` is a placeholder and `[text](target)` a link.
Json sarif_message(std::string_view text) {
  std::string plain = replace_all(replace_all(text, "{", "{{"), "}", "}}");
  if (plain.find("](") != std::string::npos) {
    plain = replace_all(replace_all(replace_all(plain, "\\", "\\\\"), "[", "\\["), "]", "\\]");
  }
  return Json::Object{{"text", std::move(plain)}};
}

Json sarif_artifact(const std::string& path) {
  constexpr std::string_view kUnreserved =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char byte : path) {
    if (kUnreserved.find(byte) != std::string_view::npos) {
      uri += byte;
    } else {
      uri += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
  }
  return Json::Object{{"uri", std::move(uri)}};
}

Json sarif_place(const std::string& path, const Span& span) {
  const Position start = span.start();
  const Position end = span.finish();
  const Json::Object region = {{"startLine", start.line},
                               {"startColumn", start.column},
                               {"endLine", end.line},
                               {"endColumn", end.column}};
  return Json::Object{{"artifactLocation", sarif_artifact(path)}, {"region", region}};
}

Json sarif_locations(Json place) {
  Json::Array locations;
  locations.emplace_back(Json::Object{{"physicalLocation", std::move(place)}});
  return locations;
}

Json sarif_rule(const Rule& rule) {
  const RuleText text(rule);
  return Json::Object{
      {"id", rule.name},
      {"shortDescription", Json::Object{{"text", text.summary}}},
      {"fullDescription", Json::Object{{"text", text.reason}}},
      {"help", Json::Object{{"text", rule_as_text(rule, {})}, {"markdown", text.markdown}}},
      {"defaultConfiguration",
       Json::Object{{"enabled", !rule.off_by_default}, {"level", severity_name(rule.severity)}}}};
}

class SarifRun {
 public:
  SarifRun(const PathInRepository& path_of, const BytesOfSource& bytes_of)
      : path_of_(path_of), bytes_of_(bytes_of) {}

  void add(const FileFindings& file) {
    line_hashes_.clear();
    for (const Finding& finding : file.findings) {
      add_result(finding, path_of_(file.file_of(finding.diagnostic.span)));
    }
    for (const std::string& failure : file.failures) notify("error", failure, file.name);
    for (const std::string& gap : file.gaps()) notify("warning", gap, file.name);
    successful_ = successful_ && file.failures.empty();
  }

  Json finish(std::string_view version) {
    Json::Array rules;
    for (const Rule* rule : all_rules()) rules.push_back(sarif_rule(*rule));
    const Json::Object driver = {{"name", "animbus"},
                                 {"version", version},
                                 {"semanticVersion", version},
                                 {"rules", std::move(rules)}};
    Json::Array invocations;
    invocations.emplace_back(
        Json::Object{{"executionSuccessful", successful_},
                     {"toolExecutionNotifications", std::move(notifications_)}});
    return Json::Object{{"tool", Json::Object{{"driver", driver}}},
                        {"invocations", std::move(invocations)},
                        {"columnKind", "unicodeCodePoints"},
                        {"results", std::move(results_)}};
  }

 private:
  void add_result(const Finding& finding, const std::string& path) {
    const Diagnostic& diagnostic = finding.diagnostic;
    Json::Object result = {{"ruleId", diagnostic.rule},
                           {"level", severity_name(diagnostic.severity)},
                           {"message", sarif_message(full_message(diagnostic))},
                           {"locations", sarif_locations(sarif_place(path, diagnostic.span))},
                           {"partialFingerprints", fingerprints(finding, path)}};
    const auto rules = all_rules();
    const auto rule = std::ranges::find(rules, diagnostic.rule, &Rule::name);
    if (rule != rules.end()) result.emplace_back("ruleIndex", std::int64_t{rule - rules.begin()});
    if (Json::Array related = related_places(diagnostic); !related.empty()) {
      result.emplace_back("relatedLocations", std::move(related));
    }
    results_.emplace_back(std::move(result));
  }

  Json::Object fingerprints(const Finding& finding, const std::string& path) {
    Json::Object all = {{"animbus/v1", fingerprint(path, finding)}};
    const Span& span = finding.diagnostic.span;
    if (span.source == nullptr) return all;
    const auto [entry, is_new] = line_hashes_.try_emplace(span.source);
    if (is_new) entry->second = github_line_hashes(bytes_of_(*span.source));
    // The only key by which GitHub follows a result.
    if (const std::size_t line = span.start().line; line <= entry->second.size()) {
      all.emplace_back("primaryLocationLineHash", entry->second[line - 1]);
    }
    return all;
  }

  Json::Array related_places(const Diagnostic& diagnostic) const {
    Json::Array places;
    for (const Note& note : diagnostic.notes) {
      if (note.span.source == nullptr) continue;
      places.emplace_back(Json::Object{
          {"id", std::uint64_t{places.size() + 1}},
          {"physicalLocation", sarif_place(path_of_(note.span.source->name()), note.span)},
          {"message", sarif_message(printable(note.message))}});
    }
    return places;
  }

  void notify(std::string_view level, const std::string& message, const std::string& file) {
    const Json::Object place = {{"artifactLocation", sarif_artifact(path_of_(file))}};
    notifications_.emplace_back(Json::Object{{"level", level},
                                             {"message", sarif_message(printable(message))},
                                             {"locations", sarif_locations(place)}});
  }

  const PathInRepository& path_of_;
  const BytesOfSource& bytes_of_;
  std::map<const Source*, std::vector<std::string>> line_hashes_;
  Json::Array results_;
  Json::Array notifications_;
  bool successful_ = true;
};

}  // namespace

std::string findings_as_sarif(const LintReport& report, std::string_view version,
                              const BytesOfSource& bytes_of) {
  SarifRun run(report.path_of, bytes_of);
  for (const FileFindings& file : report.files) run.add(file);
  Json::Array runs;
  runs.push_back(run.finish(version));
  Json::Object log = {{"$schema", kSarifSchema}, {"version", "2.1.0"}};
  log.emplace_back("runs", std::move(runs));
  return Json(std::move(log)).pretty() + "\n";
}

}  // namespace animbus
