#include "read/unity/documents.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/text.h"
#include "model/scene_graph.h"
#include "read/unity/build_scene.h"
#include "read/unity/caveats.h"
#include "read/unity/earlier_shards.h"
#include "read/unity/influence.h"
#include "read/unity/loosen.h"
#include "read/unity/names.h"
#include "read/unity/remarks.h"

namespace animbus::unity {
namespace {

/// If every layer affects every other, their scenes grow with the square of the controller. So the
/// layers that run beside others share this many states, transitions and conditions.
constexpr std::size_t kMostPartsBeside = 500'000;
/// However small it is, a layer looks at each stop.
constexpr std::size_t kLeastPartsOfALayer = 50;

/// The lengths themselves come later, since they may be computed from params.
void expect_lengths(const Amendments& amendments, Layer& layer) {
  const auto amended = amendments.layers.find(layer.name);
  for (State& state : layer.states) {
    const Motion& motion = *state.motion;
    if (motion.guesses == 0) continue;
    if ((amended != amendments.layers.end() && amended->second.contains(state.name)) ||
        amendments.clips.contains(motion.clip)) {
      state.motion = std::make_shared<const Motion>(Motion{.seconds = 1, .clip = motion.clip});
    } else if (amendments.clips.contains(state.name)) {
      state.motion = std::make_shared<const Motion>(Motion{.seconds = 1, .clip = state.name});
    }
  }
}

/// Makes an ignition of each state that the game plays by name. One that it only may play keeps to
/// its transitions, if it has any, so that what lint knows of the ways into it still holds.
void let_scripts_play(const Layer& layer, Scene& scene) {
  std::vector<PhaseId>& ignitions = scene.cells[scene.phases.front().stage].ignitions;
  const auto add_all = [&](State::ByName how, const std::function<bool(PhaseId)>& is_needed) {
    for (PhaseId id = 0; id < std::ssize(layer.states); ++id) {
      if (layer.states[id].by_name == how && is_needed(id)) add_once(ignitions, id);
    }
  };
  add_all(State::ByName::played, [](PhaseId) { return true; });
  if (std::ranges::count(layer.states, State::ByName::may_be_played, &State::by_name) > 0) {
    const SceneGraph graph(scene);
    const std::vector<bool> reached = graph.digraph().reachable_from(std::array{Vertex{0}});
    add_all(State::ByName::may_be_played,
            [&](PhaseId id) { return !reached[graph.phase_vertex(id)]; });
  }
  for (const State& state : layer.states) {
    if (!state.unnamed.empty()) scene.caveats.push_back({state.span, {state.unnamed}});
  }
}

class DocumentMaker {
 public:
  DocumentMaker(const Controller& controller, const LoadOptions& options, SizeLimit& budget)
      : controller_(controller), options_(options), budget_(budget) {}

  std::vector<Document> make() {
    std::vector<Document> documents;
    std::vector<std::size_t> sizes;
    for (const Layer& layer : controller_.layers) {
      const std::size_t before = budget_.spent();
      documents.push_back(alone(layer));
      const std::size_t routes = budget_.spent() - before - controller_.parameters.size();
      sizes.push_back(std::max(routes + layer.states.size(), kLeastPartsOfALayer));
    }
    if (options_.purpose == Purpose::run) add_layers_beside(documents, sizes);
    return documents;
  }

  Document whole(const Amendments& amendments) const {
    std::vector<Layer> layers = controller_.layers;
    for (Layer& layer : layers) {
      expect_lengths(amendments, layer);
      if (&layer != layers.data() && !amendments.layers.contains(layer.name))
        layer = as_run_beside(std::move(layer));
    }
    const auto all = transformed(layers, [](const Layer& layer) { return &layer; });
    Document document = document_of(build(all, budget_), all);
    for (std::size_t i = 1; i < layers.size(); ++i)
      append(document.diagnostics, layers[i].diagnostics);
    return document;
  }

 private:
  BuiltScene build(std::span<const Layer* const> layers, SizeLimit& budget) const {
    return build_scene(layers, controller_.parameters, options_.purpose, budget);
  }

  Document document_of(BuiltScene built, std::span<const Layer* const> layers) const {
    Document document{.scene = std::move(built.scene),
                      .loads = true,
                      .diagnostics = layers.front()->diagnostics,
                      .remarks = remarks_on(layers, options_.purpose)};
    if (!built.roughly_routed.empty()) {
      document.remarks.push_back(
          "left out, where Entry and Exit have too many routes, interruption by the current state, "
          "its order and live durations: " +
          some_of(built.roughly_routed));
    }
    return document;
  }

  Document alone(const Layer& layer) const {
    const std::array own = {&layer};
    if (options_.purpose == Purpose::run) return document_of(build(own, budget_), own);
    if (options_.purpose == Purpose::earlier_shards) {
      const Layer earlier = as_in_earlier_shards(layer, controller_.parameters);
      return {.scene = build(std::array{&earlier}, budget_).scene,
              .loads = true,
              .diagnostics = layer.diagnostics,
              .remarks = {"an earlier animbus made these runs, without fades, drivers or other "
                          "layers; run `animbus sim` again for corrected figures"}};
    }
    // Going through the routes again makes the controller no larger.
    SizeLimit spare = budget_.renewed();
    const Layer loose = loosened(with_true_lengths(layer), spare);
    BuiltScene built = build(std::array{&loose}, budget_);
    spare = budget_.renewed();
    built.scene.caveats = caveats_of(layer, spare);
    let_scripts_play(layer, built.scene);
    return document_of(std::move(built), own);
  }

  Layer with_true_lengths(Layer layer) const {
    for (State& state : layer.states) {
      const auto found = options_.true_lengths.find({layer.name, state.name});
      if (found == options_.true_lengths.end()) continue;
      state.motion = std::make_shared<const Motion>(
          Motion{.seconds = to_double(found->second), .loops = state.motion->loops});
    }
    return layer;
  }

  bool is_wanted(std::size_t layer) const {
    return !options_.only_scene || controller_.layers[layer].name == *options_.only_scene;
  }

  void add_layers_beside(std::vector<Document>& documents,
                         const std::vector<std::size_t>& sizes) const {
    const Influence influence(controller_);
    const std::vector<Layer> beside = transformed(controller_.layers, as_run_beside);
    std::size_t needed = 0;
    std::size_t needy = 0;
    for (std::size_t i = 0; i < documents.size(); ++i) {
      if (!is_wanted(i)) continue;
      const std::vector<std::size_t> others = influence.on(i);
      for (const std::size_t other : others) needed += sizes[other];
      needy += others.empty() ? 0 : 1;
    }
    const bool all_fit = needed <= kMostPartsBeside || needy == 1;
    for (std::size_t i = 0; i < documents.size() && needy > 0; ++i) {
      if (!is_wanted(i)) continue;
      std::vector<std::size_t> others = influence.on(i);
      if (others.empty()) continue;
      const std::size_t left_out =
          keep_nearest(others, sizes, all_fit ? needed : kMostPartsBeside / needy);
      documents[i] = with_others(i, others, beside);
      if (left_out == 0) continue;
      documents[i].remarks.push_back(
          fmt::format("left out {} that can affect it, as the controller is large; with --scene, "
                      "all of them run",
                      counted(left_out, "layer")));
    }
  }

  /// Returns how many were dropped.
  static std::size_t keep_nearest(std::vector<std::size_t>& others,
                                  const std::vector<std::size_t>& sizes, std::size_t room) {
    const std::size_t all = others.size();
    std::size_t kept = 0;
    for (; kept < all && sizes[others[kept]] <= room; ++kept) room -= sizes[others[kept]];
    others.resize(kept);
    return all - kept;
  }

  Document with_others(std::size_t own, std::vector<std::size_t> others,
                       const std::vector<Layer>& beside) const {
    std::ranges::sort(others);
    std::vector<const Layer*> layers = {&controller_.layers[own]};
    for (const std::size_t other : others) layers.push_back(&beside[other]);
    // Each has been counted once already.
    SizeLimit budget = budget_.renewed();
    return document_of(build(layers, budget), layers);
  }

  const Controller& controller_;
  const LoadOptions& options_;
  SizeLimit& budget_;
};

}  // namespace

std::vector<Document> layer_documents(const Controller& controller, const LoadOptions& options,
                                      SizeLimit& budget) {
  return DocumentMaker(controller, options, budget).make();
}

Document whole_document(const Controller& controller, const Amendments& amendments,
                        SizeLimit& budget) {
  return DocumentMaker(controller, {}, budget).whole(amendments);
}

}  // namespace animbus::unity
