#include "lint/words.h"

#include <fmt/core.h>

#include "model/print.h"

namespace animbus {
namespace {

std::string road_source_words(const Scene& scene, const Road& road) {
  if (road.from_phase != kNone) return ticked(scene.phases[road.from_phase].name);
  if (road.from_any)
    return road.from_cell == kNone ? "any stage" : std::string(scene.origin->any_phase);
  return scene.origin->has_only_phases ? std::string(scene.origin->entry)
                                       : ticked(scene.cells[road.from_cell].name);
}

}  // namespace

std::string listed(std::span<const std::string> items, std::string_view conjunction) {
  constexpr std::size_t kMost = 5;
  if (items.size() <= 1) return join(items, "");
  const bool cut = items.size() > kMost;
  const std::size_t head = (cut ? kMost : items.size()) - 1;
  return fmt::format("{} {} {}", join(items.first(head), ", "), conjunction,
                     cut ? with_commas(items.size() - head) + " more" : items.back());
}

std::string cell_words(const Scene& scene, CellId cell) {
  const CellKind kind = scene.cells[cell].kind;
  const std::string_view noun = kind == CellKind::stage ? scene.origin->stage : name_of(kind);
  return fmt::format("{} {}", noun, ticked(scene.cells[cell].name));
}

std::string phase_words(const Scene& scene, PhaseId phase) {
  return fmt::format("{} {}", scene.origin->phase, ticked(scene.phases[phase].name));
}

std::string road_words(const Scene& scene, RoadId road) {
  const Road& it = scene.roads[road];
  const std::string_view noun = scene.origin->road;
  if (!it.name.empty()) return fmt::format("the {} {}", noun, ticked(it.name));
  return fmt::format("the {} from {} to {}", noun, road_source_words(scene, it),
                     target_words(scene, road));
}

std::string target_words(const Scene& scene, RoadId road) {
  const Road& it = scene.roads[road];
  return ticked(it.to_phase != kNone ? scene.phases[it.to_phase].name
                                     : scene.cells[it.to_cell].name);
}

std::string machine_words(const Scene& scene, CellId cell) {
  const bool is_layer = cell != kNone && scene.cells[cell].kind == CellKind::layer;
  return is_layer ? cell_words(scene, cell) : "the bus";
}

std::string layer_suffix(const Scene& scene, CellId cell) {
  if (cell != kNone && scene.cells[cell].kind == CellKind::layer)
    return " in " + cell_words(scene, cell);
  return scene.origin->has_only_phases
             ? fmt::format(" in {} {}", scene.origin->stage, ticked(scene.name))
             : "";
}

std::string required_words(const Scene& scene, const std::vector<ActorSlot>& slots) {
  std::vector<std::string> parts;
  for (const ActorSlot& slot : slots) {
    const std::string types = cast_text(scene, slot);
    parts.push_back(slot.empty() ? "any" : slot.size() == 1 ? types : "[" + types + "]");
  }
  return "[" + join(parts, ", ") + "]";
}

std::string cast_words(const Scene& scene, const Cast& cast) {
  return "[" + cast_text(scene, cast) + "]";
}

}  // namespace animbus
