#include <fmt/core.h>

#include <algorithm>

#include "editor/features.h"
#include "editor/figures.h"
#include "editor/markup.h"
#include "editor/protocol.h"
#include "output/findings/rule_text.h"
#include "output/results/wording.h"

namespace animbus::editor {
namespace {

/// Its first lines, as they are written.
std::string excerpt_of(const Spot& key) {
  constexpr std::size_t kMostLines = 6;
  constexpr std::size_t kMostBytes = 400;
  const Span& name = key.node->span;
  const std::uint32_t end = std::max(name.end, key.value->span.end);
  const Span shown =
      span_in(*name.source, name.begin, std::min<std::size_t>(end, name.begin + kMostBytes));
  std::vector<std::string> lines;
  for (std::string_view line : split(shown.text(), '\n')) {
    if (!lines.empty())
      line.remove_prefix(std::min(
          {line.find_first_not_of(' '), line.size(), std::size_t{name.start().column - 1}}));
    lines.emplace_back(line);
  }
  if (lines.size() > kMostLines || shown.end < end) {
    lines.resize(std::min(lines.size(), kMostLines));
    lines.emplace_back("  ...");
  }
  return code_block(join(lines, "\n"));
}

std::string figures_of_place(const Result& result, const Name& name) {
  const Scene& scene = result.scene();
  const std::string key = name.key();
  if (const auto phase = std::ranges::find(scene.phases, key, &Phase::key);
      phase != scene.phases.end()) {
    const PhaseFigures& its = result.phases[phase - scene.phases.begin()];
    if (its.reached == 0) return "not reached";
    return fmt::format("reached in {} of runs, with {} loops and {} s a run",
                       percent_text(its.reached), number_text(its.loops), number_text(its.seconds));
  }
  const auto cell = std::ranges::find(scene.cells, key, &Cell::key);
  if (cell == scene.cells.end()) return "";
  if (cell->kind == CellKind::depot)
    return fmt::format("{} of runs arrive here",
                       percent_text(result.depots[cell - scene.cells.begin()].rate));
  double seconds = 0;
  for (const PhaseId id : cell->phases) seconds += result.phases[id].seconds;
  return fmt::format("{} s a run in its phases", number_text(seconds));
}

std::string how_often(double times) {
  if (times == 0) return "is not taken";
  return times == 1 ? "is taken once in the average run"
                    : fmt::format("is taken {} times in the average run", number_text(times));
}

/// Under an anchor, one text stands for several roads.
std::string figures_of_road(const Result& result, const Span& written) {
  std::vector<std::string> parts;
  const std::vector<Road>& roads = result.scene().roads;
  for (std::size_t id = 0; id < roads.size(); ++id) {
    const Span& span = roads[id].span;
    if (span.begin != written.begin || real_path(std::string(span.file())) != written.file())
      continue;
    parts.push_back(code_span(roads[id].key) + " " + how_often(result.roads[id]));
  }
  return join_some(parts, 3);
}

class Hover {
 public:
  Hover(Workspace& workspace, const Cursor& cursor) : workspace_(workspace), cursor_(cursor) {
    const Spot& spot = *cursor.spot;
    if (!cursor.mentions.empty()) {
      explain_name(*cursor.mentions.front().first, *cursor.mentions.front().second);
    } else if (spot.mapping != nullptr) {
      if (const Form* form = spot.form->of_key(spot.node->text()))
        paragraphs.push_back(
            fmt::format("{}: {}", code_span(spot.node->text()), form->description));
    } else if (const Rule* rule =
                   spot.role == Role::rule ? find_rule(spot.node->text()) : nullptr) {
      paragraphs.push_back(fmt::format("`{}`: {}", rule->name, RuleText(*rule).summary));
    }
    if (spot.road != nullptr)
      add_figures([&](const Result& result) { return figures_of_road(result, spot.road->span); });
  }

  std::vector<std::string> paragraphs;

 private:
  void explain_name(const SceneNames& scene, const Mention& mention) {
    const Name& name = mention.name;
    const auto declared = scene.declared.find(name);
    if (declared == scene.declared.end()) {
      const Term* term = name.space == Name::Space::clip
                             ? nullptr
                             : find_term(name.text, name.space == Name::Space::function);
      paragraphs.push_back(
          term != nullptr ? fmt::format("`{}`, built in\n\n{}", term->usage, term->meaning)
                          : fmt::format("clip {}, which is not declared", code_span(name.text)));
      return;
    }
    const Thing thing = declared->second;
    paragraphs.push_back(fmt::format("{} {}", noun_of(thing),
                                     code_span(thing == Thing::phase ? name.key() : name.text)));
    const auto first = std::ranges::find(scene.mentions, name, &Mention::name);
    if (!mention.declares && first->declares && first->spot != nullptr &&
        !first->spot->value->is_null())
      paragraphs.push_back(excerpt_of(*first->spot));
    const bool is_place = name.space == Name::Space::cell || name.space == Name::Space::phase;
    if (is_place && thing != Thing::ticket && cursor_.spot->road == nullptr)
      add_figures([&](const Result& result) { return figures_of_place(result, name); });
  }

  /// For a library, in the first few scenes that use it.
  void add_figures(const std::function<std::string(const Result&)>& say) {
    constexpr std::size_t kMostScenes = 3;
    const std::vector<const Part*> scenes = workspace_.scenes_of(*cursor_.part);
    for (const Part* scene : std::span(scenes).first(std::min(scenes.size(), kMostScenes))) {
      if (scene->is_library()) continue;
      const std::string figures = figures_of_runs(workspace_, *scene, say);
      if (!figures.empty()) add_once(paragraphs, figures);
    }
    if (scenes.size() > kMostScenes)
      paragraphs.push_back(
          fmt::format("Not tried: {}.", counted(scenes.size() - kMostScenes, "more scene")));
  }

  Workspace& workspace_;
  const Cursor& cursor_;
};

}  // namespace

Json hover(Workspace& workspace, const Json& params) {
  const Cursor cursor(workspace, params);
  if (cursor.spot == nullptr) return nullptr;
  const std::string text = join(Hover(workspace, cursor).paragraphs, "\n\n");
  if (text.empty()) return nullptr;
  return Json::Object{
      {"contents",
       markup(text, member(workspace.desk.capabilities, "textDocument.hover.contentFormat"))},
      {"range", range_of(cursor.mentions.empty() ? cursor.spot->node->span
                                                 : cursor.mentions.front().second->span)}};
}

}  // namespace animbus::editor
