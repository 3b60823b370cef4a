#include "read/unity/unity.h"

#include <algorithm>

#include "base/text.h"
#include "read/unity/read_controller.h"
#include "read/unity/scene_text.h"

namespace animbus::unity {
namespace {

/// A controller with the text of each layer, or with no layers and the reason.
struct Translation {
  bool readable = true;
  Controller controller;
  std::vector<SceneText> scenes;
  std::vector<std::shared_ptr<const Source>> sources;
};

Translation translate(const std::string& path, std::string_view bytes, Projects& projects) {
  Translation result;
  OpenAssets assets(path, projects);
  SizeLimit budget(path);
  try {
    result.controller = read_controller(bytes, assets, budget);
  } catch (const Refusal& refusal) {
    result.readable = false;
    result.controller.diagnostics = {refusal.error};
    if (refusal.source) result.sources = {refusal.source};
  }
  for (auto& source : assets.sources()) result.sources.push_back(std::move(source));
  const std::vector<Parameter>& parameters = result.controller.parameters;
  for (const Layer& layer : result.controller.layers) {
    result.scenes.push_back(write_scene(layer, plan_layer(layer, parameters, budget), parameters));
  }
  return result;
}

template <class T>
void append_all(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

/// Moves the spans that point into the text of a layer to what each line stands for.
void point_at_controller(Document& document, const SceneText& text) {
  Scene& scene = document.scene;
  const Source* const written = scene.span.source;
  const auto move = [&](Span& span) {
    if (span.source != written) return;
    span = text.origins[std::min<std::size_t>(span.start().line, text.origins.size()) - 1];
  };
  const auto move_each = [&](auto& things) {
    for (auto& thing : things) move(thing.span);
  };
  move(scene.span);
  move(scene.cast_span);
  move_each(scene.exprs);
  move_each(scene.variables);
  move_each(scene.clips);
  move_each(scene.scenarios);
  for (Cell& cell : scene.cells) {
    move(cell.span);
    move_each(cell.hooks.on_enter);
  }
  for (Phase& phase : scene.phases) {
    move(phase.span);
    move(phase.play.span);
    move_each(phase.hooks.on_enter);
    move_each(phase.hooks.on_exit);
  }
  for (Road& road : scene.roads) {
    move(road.span);
    move(road.transition.span);
  }
  for (Scope& scope : scene.scopes) {
    std::erase_if(scope.allows, [&](const Allow& allow) { return allow.span.source == written; });
  }
  for (auto* diagnostics : {&document.diagnostics, &document.flag_errors}) {
    for (Diagnostic& diagnostic : *diagnostics) {
      if (diagnostic.span.source == written) diagnostic.mended_line.clear();
      move(diagnostic.span);
      move_each(diagnostic.notes);
    }
  }
}

Document load_layer(const std::string& path, const Layer& layer, const SceneText& text,
                    const ScenarioFlags& flags) {
  Document document = std::move(load_scenes(path, text.text, {.flags = flags}).at(0));
  point_at_controller(document, text);
  append_all(document.diagnostics, layer.diagnostics);
  append_all(document.remarks, layer.assumed);
  if (!layer.left_out.empty()) document.remarks.push_back("left out " + join(layer.left_out, ", "));
  return document;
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
                                      Projects& projects, const ScenarioFlags& flags) {
  const Translation translation = translate(path, bytes, projects);
  const Controller& controller = translation.controller;
  std::vector<Document> documents;
  documents.reserve(controller.layers.size());
  for (std::size_t i = 0; i < controller.layers.size(); ++i) {
    documents.push_back(load_layer(path, controller.layers[i], translation.scenes[i], flags));
  }
  if (documents.empty() && controller.diagnostics.empty()) return documents;
  if (documents.empty()) documents.push_back({.scene = {.name = path, .file = path}});
  append_all(documents[0].diagnostics, controller.diagnostics);
  append_all(documents[0].remarks, controller.remarks);
  for (Document& document : documents) {
    document.scene.dialect = Dialect::unity;
    append_all(document.scene.sources, translation.sources);
  }
  return documents;
}

Imported import_controller(const std::string& path, std::string_view bytes, Projects& projects) {
  const Translation translation = translate(path, bytes, projects);
  const Controller& controller = translation.controller;
  Imported imported{.readable = translation.readable,
                    .diagnostics = controller.diagnostics,
                    .sources = translation.sources};
  for (std::size_t i = 0; i < controller.layers.size(); ++i) {
    const Layer& layer = controller.layers[i];
    append_all(imported.diagnostics, layer.diagnostics);
    std::vector<std::string> left_out = {"blending"};
    append_all(left_out, layer.left_out);
    ImportedLayer result{.name = layer.name, .remarks = {"left out " + join(left_out, ", ")}};
    append_all(result.remarks, layer.assumed);
    if (i == 0) append_all(result.remarks, controller.remarks);
    for (const std::string& remark : result.remarks) result.text += "# Note: " + remark + ".\n";
    result.text += translation.scenes[i].text;
    imported.layers.push_back(std::move(result));
  }
  std::erase_if(imported.diagnostics, [](const auto& each) { return each.rule == "unused-var"; });
  return imported;
}

}  // namespace animbus::unity
