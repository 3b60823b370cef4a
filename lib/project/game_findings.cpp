#include "project/game_findings.h"

#include <algorithm>
#include <set>

#include "project/includes.h"
#include "project/paths.h"
#include "read/game/faults.h"
#include "read/unity/unity.h"

namespace animbus {
namespace {

class GameFindingsFilter {
 public:
  GameFindingsFilter(Project& project, const Inputs& inputs) : project_(project), inputs_(inputs) {
    for (const InputFile& input : inputs.files) {
      if (unity::is_controller_name(input.name)) controllers_.insert(absolute_path(input.name));
    }
  }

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
    if (project_.excludes(name, was_searched ? *folder : ".")) return document;
    for (unity::FileFaults::Fault& fault : file.faults) {
      const auto is_linted = [&](const std::string& it) {
        return controllers_.contains(absolute_path(it));
      };
      if (was_searched || std::ranges::any_of(fault.controllers, is_linted))
        document.diagnostics.push_back(std::move(fault.diagnostic));
    }
    return document;
  }

 private:
  Project& project_;
  const Inputs& inputs_;
  std::set<std::string> controllers_;
};

}  // namespace

std::vector<GameFindings> findings_of_games(Project& project, const Inputs& inputs) {
  const GameFindingsFilter filter(project, inputs);
  std::vector<GameFindings> all;
  std::set<const unity::Game*> seen = {nullptr};
  for (const InputFile& input : inputs.files) {
    if (!unity::is_controller_name(input.name)) continue;
    const unity::Game* game = project.game_around(input.name);
    if (!seen.insert(game).second) continue;
    GameFindings& found = all.emplace_back(GameFindings{&input});
    for (unity::FileFaults& file : unity::faults_outside_controllers(*game, input.name)) {
      Document document = filter.wanted_of(std::move(file));
      if (!document.diagnostics.empty()) found.files.push_back(std::move(document));
    }
    found.gaps = game->gaps();
  }
  return all;
}

}  // namespace animbus
