#include "project/repeats.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/lists.h"
#include "base/text.h"
#include "project/includes.h"
#include "project/paths.h"

namespace animbus {
namespace {

class FindingPlaces {
 public:
  /// The file's real path, the offset and the rule.
  using Place = std::tuple<std::string, std::uint32_t, std::string>;

  Place of(const FileFindings& file, const Finding& finding) {
    const std::string& name = file.file_of(finding.diagnostic.span);
    std::string& path = paths_[name];
    if (path.empty()) path = real_path(absolute_path(name));
    return {path, finding.diagnostic.span.begin, finding.diagnostic.rule};
  }

 private:
  std::map<std::string, std::string> paths_;
};

struct Occurrence {
  FileFindings* file = nullptr;
  Finding* finding = nullptr;
};

std::string in_scenes(const std::vector<std::string>& names) {
  constexpr std::size_t kMostNamed = 3;
  return fmt::format("in {} {}", names.size() == 1 ? "scene" : "scenes",
                     join_some(transformed(names, ticked), kMostNamed));
}

/// The reasons for one fault may differ from scene to scene.
void speak_for_all(const std::vector<Occurrence>& all, Finding& speaker) {
  constexpr std::size_t kMostReasons = 4;
  std::map<std::string, std::vector<std::string>> scenes_by_message;
  for (const auto& [file, finding] : all) {
    speaker.is_strict |= file->strict;
    if (finding->is_included && !file->is_library)
      scenes_by_message[finding->diagnostic.message].push_back(finding->scene);
  }
  Diagnostic& diagnostic = speaker.diagnostic;
  if (const auto own = scenes_by_message.extract(diagnostic.message))
    diagnostic.message += " (" + in_scenes(own.mapped()) + ")";
  std::vector<std::string> rest;
  std::size_t shown = 0;
  for (const auto& [message, scenes] : scenes_by_message) {
    if (shown++ < kMostReasons) {
      diagnostic.notes.push_back({fmt::format("{}: {}", in_scenes(scenes), message)});
    } else {
      append(rest, scenes);
    }
  }
  if (!rest.empty()) diagnostic.notes.push_back({"also " + in_scenes(rest)});
}

}  // namespace

void drop_repeats(std::span<FileFindings> files) {
  FindingPlaces places;
  std::map<std::pair<FindingPlaces::Place, std::string>, const FileFindings*> first_files;
  for (FileFindings& file : files) {
    std::erase_if(file.findings, [&](const Finding& finding) {
      if (finding.is_included) return false;
      const auto [first, is_new] =
          first_files.try_emplace({places.of(file, finding), finding.diagnostic.message}, &file);
      const bool is_own = file.file_of(finding.diagnostic.span) == file.name;
      return !is_new && (first->second != &file || !is_own);
    });
  }
}

void join_included_findings(std::span<FileFindings> files) {
  FindingPlaces places;
  std::map<FindingPlaces::Place, std::vector<Occurrence>> by_place;
  for (FileFindings& file : files) {
    for (Finding& finding : file.findings)
      by_place[places.of(file, finding)].push_back({&file, &finding});
  }
  std::set<const Finding*> joined;
  for (const auto& [place, all] : by_place) {
    if (std::ranges::none_of(all, &Finding::is_included, &Occurrence::finding)) continue;
    const auto gravity = [](const Occurrence& one) { return one.finding->diagnostic.gravity; };
    Finding* speaker = std::ranges::max_element(all, {}, gravity)->finding;
    for (const Occurrence& one : all) {
      if (one.finding != speaker) joined.insert(one.finding);
    }
    speak_for_all(all, *speaker);
  }
  for (FileFindings& file : files) {
    std::vector<Finding> kept;
    for (Finding& finding : file.findings) {
      if (!joined.contains(&finding)) kept.push_back(std::move(finding));
    }
    file.findings = std::move(kept);
  }
}

void name_including_scenes(std::span<FileFindings> files) {
  for (FileFindings& file : files) {
    for (Finding& finding : file.findings) speak_for_all({{&file, &finding}}, finding);
  }
}

}  // namespace animbus
