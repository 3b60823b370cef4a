#include "lint/words.h"

#include <fmt/core.h>

#include "base/text.h"
#include "model/print.h"

namespace animbus {
namespace {

std::string road_source_words(const Scene& scene, const Road& road) {
  if (road.from_phase != kNone) return ticked(scene.phases[road.from_phase].name);
  if (is_unity(scene)) return road.from_any ? "Any State" : "Entry";
  if (!road.from_any) return ticked(scene.cells[road.from_cell].name);
  return road.from_cell == kNone ? "any stage" : "any phase";
}

}  // namespace

bool is_junction(const Scene& scene, PhaseId phase) {
  return is_unity(scene) && phase != kNone && scene.phases[phase].name.starts_with('(');
}

bool is_made_up(const Scene& scene, VarId variable) {
  return is_unity(scene) && variable < std::ssize(scene.variables) &&
         scene.variables[variable].name.starts_with('(');
}

std::string listed(std::span<const std::string> items, std::string_view conjunction) {
  constexpr std::size_t kMost = 5;
  if (items.size() <= 1) return join(items, "");
  const bool cut = items.size() > kMost;
  const std::size_t head = (cut ? kMost : items.size()) - 1;
  return fmt::format("{} {} {}", join(items.first(head), ", "), conjunction,
                     cut ? with_commas(items.size() - head) + " more" : items.back());
}

std::string cell_words(const Scene& scene, CellId cell) {
  if (is_unity(scene)) return "layer " + ticked(scene.name);
  const CellKind kind = scene.cells[cell].kind;
  const char* noun = kind == CellKind::ticket ? "ticket " : "depot ";
  return (kind == CellKind::stage ? "stage " : noun) + ticked(scene.cells[cell].name);
}

std::string phase_words(const Scene& scene, PhaseId phase) {
  return (is_unity(scene) ? "state " : "phase ") + ticked(scene.phases[phase].name);
}

std::string road_words(const Scene& scene, RoadId road) {
  const Road& it = scene.roads[road];
  const char* noun = is_unity(scene) ? "transition" : "road";
  if (!it.name.empty()) return fmt::format("the {} {}", noun, ticked(it.name));
  const std::string& target =
      it.to_phase != kNone ? scene.phases[it.to_phase].name : scene.cells[it.to_cell].name;
  return fmt::format("the {} from {} to {}", noun, road_source_words(scene, it), ticked(target));
}

std::string layer_suffix(const Scene& scene) {
  return is_unity(scene) ? " in layer " + ticked(scene.name) : "";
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
