#include "read/scene/unused_cells.h"

#include <algorithm>
#include <array>
#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "model/digraph.h"
#include "model/keys.h"
#include "read/scene/overlay.h"

namespace animbus::reading {
namespace {

/// The roads between cells, by their names as written.
class WrittenRoads {
 public:
  explicit WrittenRoads(const YamlNode& scene) {
    add_roads(kStart, field_of(scene, "from_any"));
    for (const YamlEntry& ticket : field_of(scene, "tickets").entries())
      add_roads(kStart, field_of(ticket.value, "roads"));
    for (const YamlEntry& stage : field_of(scene, "stages").entries()) add_stage(stage);
  }

  void keep(std::string_view name) { arcs_.push_back({kStart, vertex_of(name)}); }

  void follow() {
    reached_ = Digraph(vertices_.size() + 1, arcs_).reachable_from(std::array{kStart});
  }

  bool lead_to(const YamlNode& name) const {
    const auto found = vertices_.find(composed(name.text()));
    return found != vertices_.end() && reached_[found->second];
  }

 private:
  static constexpr Vertex kStart = 0;

  Vertex vertex_of(std::string_view name) {
    return vertices_.try_emplace(composed(name), vertices_.size() + 1).first->second;
  }

  void add_roads(Vertex from, const YamlNode& roads,
                 const std::unordered_set<std::string>& phases = {}) {
    for (const YamlNode& road : one_or_more(roads)) {
      const YamlNode& target = road.is_map() ? field_of(road, "to") : road;
      if (!phases.contains(composed(target.text())))
        arcs_.push_back({from, vertex_of(target.text())});
    }
  }

  void add_stage(const YamlEntry& stage) {
    const Vertex from = vertex_of(stage.key.text());
    add_roads(from, field_of(stage.value, "roads"));
    const std::span<const YamlEntry> phases = field_of(stage.value, "phases").entries();
    std::unordered_set<std::string> names;
    for (const YamlEntry& phase : phases) names.insert(composed(phase.key.text()));
    for (const YamlEntry& phase : phases) add_roads(from, field_of(phase.value, "roads"), names);
  }

  std::unordered_map<std::string, Vertex> vertices_;
  std::vector<Arc> arcs_;
  std::vector<bool> reached_;
};

/// With only the stages and depots that it `keeps`.
YamlNode thinned(const YamlNode& scene, std::pmr::memory_resource& memory,
                 const std::function<bool(std::string_view table, const YamlEntry&)>& keeps) {
  std::vector<YamlEntry> top(scene.entries().begin(), scene.entries().end());
  for (YamlEntry& table : top) {
    const std::string name = ascii_lower(table.key.text());
    if (!table.value.is_map() || (name != "stages" && name != "depots")) continue;
    std::vector<YamlEntry> kept;
    for (const YamlEntry& cell : table.value.entries()) {
      if (keeps(name, cell)) kept.push_back(cell);
    }
    table.value = map_of(kept, table.value.span, memory);
  }
  return map_of(top, scene.span, memory);
}

void note_left_out(const YamlEntry& cell, LeftOut& left_out) {
  const std::string name = composed(cell.key.text());
  left_out.cells.insert(name);
  left_out.places[key_part(name)] = {name, ""};
  for (const YamlEntry& phase : field_of(cell.value, "phases").entries()) {
    const std::string own = composed(phase.key.text());
    left_out.phases.insert(own);
    left_out.places[key_part(name) + "/" + key_part(own)] = {name, own};
  }
}

}  // namespace

YamlNode without_unused_cells(const YamlNode& scene, std::span<const YamlNode* const> own,
                              LeftOut& left_out, std::pmr::memory_resource& memory) {
  std::map<std::string, std::set<std::string_view>> own_tables;
  for (const YamlNode* part : own) {
    for (const std::string_view table : {"tickets", "stages", "depots", "layers"}) {
      for (const YamlEntry& cell : field_of(*part, table).entries())
        own_tables[composed(cell.key.text())].insert(table);
    }
  }
  // The scene's own cell takes the place of a library's of another kind.
  const YamlNode unshadowed =
      thinned(scene, memory, [&](std::string_view table, const YamlEntry& cell) {
        const auto found = own_tables.find(composed(cell.key.text()));
        return found == own_tables.end() || found->second.contains(table);
      });
  WrittenRoads roads(unshadowed);
  for (const auto& entry : own_tables) roads.keep(entry.first);
  roads.follow();
  return thinned(unshadowed, memory, [&](std::string_view /*table*/, const YamlEntry& cell) {
    const bool is_used = roads.lead_to(cell.key);
    if (!is_used) note_left_out(cell, left_out);
    return is_used;
  });
}

}  // namespace animbus::reading
