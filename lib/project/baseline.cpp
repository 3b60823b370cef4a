#include "project/baseline.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/failure.h"
#include "base/json.h"
#include "output/findings/fingerprint.h"

namespace animbus {
namespace {

constexpr std::uint64_t kBaselineFormat = 1;

}  // namespace

bool Baseline::resembles(std::string_view text) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  return has("\"format\":") && has("\"findings\":");
}

Baseline Baseline::parse(std::string_view text) {
  const Json root = Json::parse(text);
  if (root.at("format").as_unsigned() != kBaselineFormat) {
    throw Failure("its format is not one that this version reads");
  }
  Baseline baseline;
  for (const Json& entry : root.at("findings").as_array()) {
    baseline.file_by_fingerprint_[entry.at("fingerprint").as_string()] =
        entry.at("file").as_string();
  }
  return baseline;
}

std::string Baseline::write(const LintReport& report) {
  std::set<std::array<std::string, 3>> sorted;
  for (const FileFindings& file : report.files) {
    for (const Finding& finding : file.findings) {
      const std::string path = report.path_of(file.file_of(finding.diagnostic.span));
      sorted.insert({path, finding.diagnostic.rule, fingerprint(path, finding)});
    }
  }
  Json::Array entries;
  for (const auto& [file, rule, digest] : sorted) {
    entries.emplace_back(Json::Object{{"file", file}, {"rule", rule}, {"fingerprint", digest}});
  }
  const Json root = Json::Object{{"format", kBaselineFormat}, {"findings", std::move(entries)}};
  return root.pretty() + "\n";
}

Baseline::Effect Baseline::subtract_from(std::span<FileFindings> files,
                                         const PathInRepository& path_of) const {
  Effect effect;
  std::set<std::string> fully_checked;
  std::set<std::string> matched;
  for (FileFindings& file : files) {
    if (file.failures.empty() && file.partial.empty() && !file.is_library &&
        std::ranges::none_of(file.findings, &Finding::stops_analysis)) {
      fully_checked.insert(path_of(file.name));
    }
    effect.known += std::erase_if(file.findings, [&](const Finding& finding) {
      const std::string digest =
          fingerprint(path_of(file.file_of(finding.diagnostic.span)), finding);
      matched.insert(digest);
      const bool is_known = file_by_fingerprint_.contains(digest);
      file.stopped_unseen |= is_known && finding.stops_analysis;
      return is_known;
    });
  }
  for (const auto& [digest, file] : file_by_fingerprint_) {
    if (fully_checked.contains(file) && !matched.contains(digest)) ++effect.mended;
  }
  return effect;
}

}  // namespace animbus
