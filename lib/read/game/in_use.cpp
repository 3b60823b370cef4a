#include "read/game/in_use.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "model/digraph.h"

namespace animbus::unity {
namespace {

/// `Assets/Levels/` of `Assets/Levels/Forest/Glade.unity`.
std::string_view top_folder_of(std::string_view name) {
  return name.substr(0, name.find('/', name.find('/') + 1) + 1);
}

bool is_in_the_build(const GameFile& scene, std::string_view settings) {
  const std::size_t entry = settings.find("path: " + scene.name);
  return entry != std::string_view::npos &&
         !trim(settings.substr(0, entry)).ends_with("enabled: 0");
}

bool is_named_as_a_demo(const GameFile& scene) {
  // A new project's scene has this name.
  const std::string name = replace_all(ascii_lower(scene.name), "assets/scenes/samplescene", "");
  return std::ranges::any_of(
      std::array{"demo", "example", "sample", "/test"},
      [&](const char* word) { return name.find(word) != std::string::npos; });
}

struct ScenesOfTheGame {
  std::vector<Vertex> built;
  /// They lie in the same top folders.
  std::vector<Vertex> drafts;
};

ScenesOfTheGame scenes_of_the_game(const Survey& survey) {
  const std::string settings = bytes_or_nothing(
      survey.root.folder + "/ProjectSettings/EditorBuildSettings.asset", kMaxFileBytes);
  std::vector<Vertex> built;
  std::vector<Vertex> others;
  std::set<std::string_view> folders = {""};
  for (Vertex number = 0; number < std::ssize(survey.files); ++number) {
    const GameFile& file = survey.files[number];
    if (file.kind != GameFile::Kind::scene) continue;
    if (is_in_the_build(file, settings)) {
      built.push_back(number);
      folders.insert(top_folder_of(file.name));
    } else if (!is_named_as_a_demo(file)) {
      others.push_back(number);
    }
  }
  if (built.empty()) return {others};
  std::erase_if(others, [&](Vertex number) {
    return !folders.contains(top_folder_of(survey.files[number].name));
  });
  return {built, others};
}

Digraph graph_of_files(const Survey& survey) {
  std::vector<Arc> arcs;
  for (Vertex from = 0; from < std::ssize(survey.files); ++from) {
    const GameFile& file = survey.files[from];
    for (const Digest guid : file.contents.references) {
      if (const auto to = survey.by_guid.find(guid); to != survey.by_guid.end())
        arcs.push_back({from, static_cast<Vertex>(to->second)});
    }
    for (const std::size_t to : file.named_scripts) arcs.push_back({from, static_cast<Vertex>(to)});
  }
  return {survey.files.size(), std::move(arcs)};
}

}  // namespace

void mark_unused_files(Survey& survey) {
  if (survey.root.kind != Root::Kind::project) return;
  // Unity does not import such a folder.
  for (GameFile& file : survey.files) file.is_in_use = file.name.find("~/") == std::string::npos;
  const ScenesOfTheGame scenes = scenes_of_the_game(survey);
  if (scenes.built.empty() || !survey.links.empty()) return;
  std::vector<Vertex> starts = scenes.built;
  append(starts, scenes.drafts);
  for (Vertex number = 0; number < std::ssize(survey.files); ++number) {
    const GameFile& file = survey.files[number];
    if (file.is_in_use && (file.is_loadable || file.guid == 0)) starts.push_back(number);
  }
  std::vector<bool> reached = graph_of_files(survey).reachable_from(starts);
  // What a draft uses is soon to be played, but the draft itself may never be.
  for (const Vertex draft : scenes.drafts) reached[draft] = false;
  bool has_animator = false;
  for (std::size_t number = 0; number < reached.size(); ++number) {
    if (reached[number] && survey.files[number].hides_names()) return;
    has_animator |= reached[number] && survey.files[number].contents.has_controller;
  }
  // Otherwise it is no game yet, and its own work would be passed over.
  if (!has_animator) return;
  for (std::size_t number = 0; number < reached.size(); ++number)
    survey.files[number].is_in_use &= reached[number];
}

}  // namespace animbus::unity
