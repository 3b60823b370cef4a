#include "read/unity/unity.h"

#include "base/text.h"
#include "read/game/game.h"
#include "read/scene/document.h"
#include "read/unity/checks/checks.h"
#include "read/unity/documents.h"
#include "read/unity/read_controller.h"

namespace animbus::unity {
namespace {

using MakeDocuments = std::function<std::vector<Document>(const Controller&, SizeLimit&)>;

std::vector<Document> documents_of(const std::string& path, std::string_view bytes,
                                   Projects& projects, const LoadOptions& options,
                                   const MakeDocuments& make) {
  OpenAssets assets(path, projects);
  SizeLimit budget(path);
  Controller controller;
  std::vector<std::shared_ptr<const Source>> sources;
  try {
    controller = read_controller(bytes, assets, budget);
  } catch (const Refusal& refusal) {
    controller.diagnostics = {refusal.error};
    if (refusal.source) sources = {refusal.source};
  }
  append(sources, assets.sources());
  const Game* game = options.games != nullptr ? options.games->around(path) : nullptr;
  check_unused_parameters(controller, game);
  if (options.purpose == Purpose::lint) check_for_lint(controller, game, budget);
  std::vector<Document> documents = make(controller, budget);
  if (documents.empty() && controller.diagnostics.empty()) return documents;
  if (documents.empty()) documents.push_back({.scene = {.name = path}});
  append(documents[0].diagnostics, controller.diagnostics);
  append(documents[0].remarks, controller.remarks);
  for (Document& document : documents) {
    document.scene.file = path;
    document.scene.sources = sources;
    document.is_unused = game != nullptr && !game->is_in_use(path);
  }
  return documents;
}

}  // namespace

bool is_controller_name(std::string_view path) {
  const std::string lower = ascii_lower(path);
  return lower.ends_with(".controller") || lower.ends_with(".overridecontroller");
}

bool is_unity_file(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, 100);
  return head.find("%TAG !u! tag:unity3d.com") != std::string_view::npos ||
         head.starts_with("--- !u!") || head.starts_with("version https://git-lfs") ||
         is_binary(bytes);
}

std::vector<Document> load_controller(const std::string& path, std::string_view bytes,
                                      Projects& projects, const LoadOptions& options) {
  std::vector<Document> documents = documents_of(
      path, bytes, projects, options, [&](const Controller& controller, SizeLimit& budget) {
        return layer_documents(controller, options, budget);
      });
  for (Document& document : documents) {
    if (document.loads) document.flag_errors = apply_scenario_flags(document.scene, options.flags);
  }
  return documents;
}

Document load_whole_controller(const std::string& path, std::string_view bytes, Projects& projects,
                               const Amendments& amendments) {
  std::vector<Document> documents =
      documents_of(path, bytes, projects, {}, [&](const Controller& controller, SizeLimit& budget) {
        std::vector<Document> one;
        if (!controller.layers.empty())
          one.push_back(whole_document(controller, amendments, budget));
        return one;
      });
  return documents.empty() ? Document() : std::move(documents.front());
}

}  // namespace animbus::unity
