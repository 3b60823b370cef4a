#include "read/game/faults.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "read/game/line_reader.h"
#include "read/game/script_names.h"
#include "read/game/survey.h"

namespace animbus::unity {
namespace {

bool has_script_that(bool GameFile::*does, const Survey& survey, const GameFile& file) {
  return std::ranges::any_of(file.contents.references, [&](Digest guid) {
    const auto found = survey.by_guid.find(guid);
    return found != survey.by_guid.end() && survey.files[found->second].*does;
  });
}

void add_lost_controllers(const Game& game, std::vector<PlacedFault>& faults) {
  const Survey& survey = game.survey();
  const bool is_scripted = std::ranges::any_of(survey.files, &GameFile::drives_animators);
  for (std::size_t number = 0; number < survey.files.size(); ++number) {
    const std::vector<WrittenValue>& animators = survey.files[number].contents.animators;
    std::map<std::string_view, std::vector<const WrittenValue*>> by_guid;
    for (const WrittenValue& each : animators) by_guid[each.text].push_back(&each);
    for (const auto& [guid, all] : by_guid) {
      if (!game.has_lost(std::string(guid))) continue;
      Diagnostic finding{
          .rule = "missing-clip",
          .severity = Severity::warning,
          .message = "the controller of this Animator was deleted, so it plays nothing",
          .help =
              "restore the controller with its `.meta` file, choose another, or remove the "
              "Animator",
          .notes = {{fmt::format("no file of the project has the GUID {}", guid)}}};
      // Bought models come with Animators that the game never moves.
      const GameFile& file = survey.files[number];
      finding.is_minor =
          has_script_that(&GameFile::swaps_controllers, survey, file) ||
          (is_scripted && !has_script_that(&GameFile::drives_animators, survey, file));
      if (all.size() > 1)
        finding.notes.push_back({counted(all.size(), "Animator") + " in this file have it"});
      faults.push_back({{std::move(finding)}, {number, all.front()->offset}});
    }
  }
}

/// Gives the faults their spans. A scene can be too large to keep, so its other lines are empty.
std::shared_ptr<const Source> place_in_data(const std::string& path, const std::string& name,
                                            const std::vector<PlacedFault*>& faults) {
  const std::vector<LineOfFile> lines =
      lines_at(path, transformed(faults, [](const PlacedFault* it) { return it->place.offset; }));
  std::string text;
  std::uint32_t number = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const LineOfFile& line = lines[i];
    if (line.number != number) text.append(line.number - std::max(number, 1U), '\n') += line.text;
    number = line.number;
    const auto end = static_cast<std::uint32_t>(text.size());
    const auto length = static_cast<std::uint32_t>(line.text.size()) - line.offset;
    faults[i]->diagnostic.span = {nullptr, end - std::min(length, end), end};
  }
  return std::make_shared<const Source>(name, std::move(text));
}

FileFaults in_one_file(const std::string& path, const std::string& name,
                       std::vector<PlacedFault*>& faults) {
  std::ranges::stable_sort(faults, {}, [](const PlacedFault* it) { return it->place.offset; });
  const Source* script = faults.front()->diagnostic.span.source;
  FileFaults file{script != nullptr ? std::make_shared<const Source>(script->renamed(name))
                                    : place_in_data(path, name, faults)};
  for (PlacedFault* each : faults) {
    Diagnostic& finding = each->diagnostic;
    finding.span.source = file.source.get();
    if (finding.edit) finding.edit->span.source = file.source.get();
    file.faults.push_back(std::move(*each));
  }
  return file;
}

}  // namespace

std::vector<FileFaults> faults_outside_controllers(const Game& game, const std::string& model) {
  const Survey& survey = game.survey();
  std::vector<PlacedFault> faults = wrong_names(game);
  add_lost_controllers(game, faults);
  std::map<std::string, std::vector<PlacedFault*>> by_path;
  for (PlacedFault& fault : faults) {
    const GameFile& file = survey.files[fault.place.file];
    if (!file.name.starts_with("Library/")) by_path[file.path].push_back(&fault);
  }
  std::vector<FileFaults> files;
  files.reserve(by_path.size());
  for (auto& [path, own] : by_path) {
    files.push_back(in_one_file(path, path_like(path, model), own));
    files.back().is_in_use = survey.files[own.front()->place.file].is_in_use;
  }
  return files;
}

}  // namespace animbus::unity
