#include "model/keys.h"

#include <unordered_map>

#include "base/text.h"

namespace animbus {
namespace {

std::string origin_key(const Scene& scene, const Road& road) {
  if (road.from_phase != kNone) return scene.phases[road.from_phase].key;
  if (road.from_cell == kNone) return "*";
  return scene.cells[road.from_cell].key + (road.from_any ? "/*" : "");
}

std::string plain_road_key(const Scene& scene, const Road& road) {
  if (!road.name.empty()) return road.name;
  return origin_key(scene, road) + "->" +
         (road.to_cell != kNone ? scene.cells[road.to_cell].key : scene.phases[road.to_phase].key);
}

}  // namespace

std::string key_part(std::string_view name) {
  if (name.find_first_of("/.#*") == std::string_view::npos &&
      name.find("->") == std::string_view::npos) {
    return std::string(name);
  }
  return in_backticks(name);
}

void assign_place_keys(Scene& scene) {
  for (Cell& cell : scene.cells) cell.key = key_part(cell.name);
  for (Phase& phase : scene.phases) {
    phase.key = scene.cells[phase.stage].key + "/" + key_part(phase.name);
  }
}

void assign_road_keys(Scene& scene) {
  // Each key that is taken, with the last number tried for its repeats.
  std::unordered_map<std::string_view, int> repeats;
  repeats.reserve(scene.roads.size());
  for (Road& road : scene.roads) {
    if (road.to_cell == kNone && road.to_phase == kNone) continue;
    road.key = plain_road_key(scene, road);
    if (const auto first = repeats.find(road.key); first != repeats.end()) {
      do {
        road.key = std::string(first->first) + "#" + std::to_string(++first->second);
      } while (repeats.contains(road.key));
    }
    repeats.emplace(road.key, 1);
  }
}

}  // namespace animbus
