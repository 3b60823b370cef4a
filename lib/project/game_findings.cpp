#include "project/game_findings.h"

#include <algorithm>
#include <map>
#include <set>

#include "project/includes.h"
#include "project/paths.h"
#include "read/game/faults.h"
#include "read/unity/unity.h"

namespace animbus {
namespace {

bool is_in_a_game(Project& project, const InputFile& input) {
  return unity::is_controller_name(input.name) || is_script_of_a_game(project, input);
}

class GameFindingsFilter {
 public:
  GameFindingsFilter(Project& project, const Inputs& inputs) : project_(project), inputs_(inputs) {
    for (const InputFile& input : inputs.files) {
      if (is_in_a_game(project, input)) named_.insert(absolute_path(input.name));
    }
  }

  GameFindings findings_of(const unity::Game& game, const InputFile& input) const {
    GameFindings found{&input};
    for (unity::FileFaults& file : unity::faults_outside_controllers(game, input.name)) {
      Document document = wanted_of(std::move(file));
      if (!document.diagnostics.empty()) found.files.push_back(std::move(document));
    }
    found.gaps = game.gaps();
    return found;
  }

 private:
  /// Without diagnostics, if none is wanted.
  Document wanted_of(unity::FileFaults file) const {
    const std::string& name = file.source->name();
    const std::string path = absolute_path(name);
    const auto folder = std::ranges::find_if(inputs_.folders, [&](const std::string& it) {
      return !path_from(real_path(it), path).starts_with("../");
    });
    const bool was_searched = folder != inputs_.folders.end();
    Document document{.scene = {.file = name, .sources = {file.source}},
                      .is_unused = !file.is_in_use};
    const bool is_named = named_.contains(path);
    if (!is_named && project_.excludes(name, was_searched ? *folder : ".")) return document;
    for (unity::FileFaults::Fault& fault : file.faults) {
      const auto is_linted = [&](const std::string& it) {
        return named_.contains(absolute_path(it));
      };
      if (is_named || was_searched || std::ranges::any_of(fault.controllers, is_linted))
        document.diagnostics.push_back(std::move(fault.diagnostic));
    }
    return document;
  }

  Project& project_;
  const Inputs& inputs_;
  std::set<std::string> named_;
};

}  // namespace

bool is_script_of_a_game(Project& project, const InputFile& input) {
  return input.path.ends_with(".cs") && unity::is_there(input.path) &&
         project.game_around(input.name) != nullptr;
}

std::vector<GameFindings> findings_of_games(Project& project, const Inputs& inputs) {
  const GameFindingsFilter filter(project, inputs);
  std::vector<GameFindings> all;
  std::map<const unity::Game*, std::size_t> index_of;
  for (const InputFile& input : inputs.files) {
    const unity::Game* game =
        is_in_a_game(project, input) ? project.game_around(input.name) : nullptr;
    if (game == nullptr) continue;
    if (index_of.try_emplace(game, all.size()).second)
      all.push_back(filter.findings_of(*game, input));
    std::vector<Document>& files = all[index_of[game]].files;
    const auto is_input = [&](const Document& it) {
      return absolute_path(it.scene.file) == absolute_path(input.name);
    };
    if (!unity::is_controller_name(input.name) && std::ranges::none_of(files, is_input))
      files.push_back({.scene = {.file = input.name}});
  }
  return all;
}

}  // namespace animbus
