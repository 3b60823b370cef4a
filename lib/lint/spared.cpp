#include "lint/spared.h"

#include <algorithm>

#include "model/walk.h"

namespace animbus {
namespace {

const std::string& key_at(const Analysis& analysis, Vertex place) {
  const PhaseId phase = analysis.graph.phase_at(place);
  return phase != kNone ? analysis.scene.phases[phase].key : analysis.scene.cells[place].key;
}

class LibraryUse {
 public:
  explicit LibraryUse(const Analysis& analysis) : analysis_(analysis), scene_(analysis.scene) {}

  bool is_unused(Vertex place) { return is_of_library(span_at(place)) && !hides_own_part(place); }

  bool is_switched_off(RoadId id) {
    const Road& road = scene_.roads[id];
    Conditions parts = conjuncts(scene_, road.when);
    append(parts, std::array{road.chance, road.weight});
    const auto is_off = [&](ExprId part) {
      return part != kNone && scene_.exprs[part].written != kNone && scene_.exprs[part].value <= 0;
    };
    return is_of_library(road.span) && std::ranges::any_of(parts, is_off) &&
           !hides_own_part(analysis_.graph.arc_of(id).to);
  }

 private:
  bool is_of_library(const Span& span) const {
    return scene_.includes_as(Inclusion::Kind::library, span);
  }

  /// Empty for a hub.
  Span span_at(Vertex vertex) const {
    const PhaseId phase = analysis_.graph.phase_at(vertex);
    if (phase != kNone) return scene_.phases[phase].span;
    return analysis_.graph.cell_at(vertex) != kNone ? scene_.cells[vertex].span : Span();
  }

  /// Whether no bus gets to it, and some of the scene's own text lies behind it.
  bool hides_own_part(Vertex place) {
    if (hides_own_part_.empty()) find_hidden_parts();
    return hides_own_part_[place];
  }

  void find_hidden_parts() {
    const std::vector<bool> reached = reached_vertices(analysis_.graph, analysis_.possible());
    std::vector<Vertex> own;
    const auto add_if_own = [&](Vertex vertex, const Span& span) {
      if (!reached[vertex] && span.source != nullptr && !is_of_library(span)) own.push_back(vertex);
    };
    for (Vertex vertex = 0; vertex < std::ssize(reached); ++vertex)
      add_if_own(vertex, span_at(vertex));
    for (RoadId id = 0; id < std::ssize(scene_.roads); ++id)
      add_if_own(analysis_.graph.arc_of(id).from, scene_.roads[id].span);
    std::vector<Arc> back;
    for (const Arc& arc : analysis_.graph.digraph().arcs()) {
      if (!reached[arc.from] && !reached[arc.to]) back.push_back({arc.to, arc.from});
    }
    hides_own_part_ = Digraph(reached.size(), std::move(back)).reachable_from(own);
  }

  const Analysis& analysis_;
  const Scene& scene_;
  std::vector<bool> hides_own_part_;
};

}  // namespace

void GraphParts::add_possible(const Analysis& analysis) {
  const Scene& scene = analysis.scene;
  const auto add_own = [&](const auto& parts, const std::vector<bool>& possible,
                           std::set<std::string>& keys, auto machine_of) {
    for (std::size_t id = 0; id < parts.size(); ++id) {
      if (possible[id] && machine_of(parts[id]) == analysis.usage.focus) keys.insert(parts[id].key);
    }
  };
  const auto machine_of = [&](const auto& part) { return scene.machine_of(part); };
  add_own(scene.roads, analysis.possible().roads, roads_, machine_of);
  add_own(scene.phases, analysis.possible().phases, places_, machine_of);
  add_own(scene.cells, analysis.possible().cells, places_, std::mem_fn(&Cell::machine));
}

void GraphParts::add(const Analysis& analysis, const Causes& causes) {
  for (const RoadId id : causes.roads) roads_.insert(analysis.scene.roads[id].key);
  for (const Vertex place : causes.places) places_.insert(key_at(analysis, place));
}

void GraphParts::add(const GraphParts& other) {
  roads_.insert(other.roads_.begin(), other.roads_.end());
  places_.insert(other.places_.begin(), other.places_.end());
}

bool GraphParts::has_place(const Analysis& analysis, Vertex place) const {
  return places_.contains(key_at(analysis, place));
}

bool GraphParts::meets(const GraphParts& other) const {
  return std::ranges::any_of(roads_, [&](const auto& key) { return other.roads_.contains(key); }) ||
         std::ranges::any_of(places_, [&](const auto& key) { return other.places_.contains(key); });
}

void spare(const Analysis& analysis, const GraphParts& under_other_params, Causes& causes) {
  LibraryUse library(analysis);
  std::erase_if(causes.roads, [&](RoadId id) {
    const bool is_spared =
        under_other_params.has_road(analysis.scene.roads[id]) || library.is_switched_off(id);
    if (is_spared) causes.spared.insert(id);
    return is_spared;
  });
  std::erase_if(causes.places, [&](Vertex place) {
    return under_other_params.has_place(analysis, place) || library.is_unused(place);
  });
}

}  // namespace animbus
