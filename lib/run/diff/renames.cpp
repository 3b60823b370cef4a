#include "run/diff/renames.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/text.h"
#include "model/fields.h"
#include "model/keys.h"

namespace animbus {
namespace {

std::string likeness_of(const Scene& scene, const Cell& cell) {
  const auto name_of_phase = [&](PhaseId id) { return scene.phases[id].name; };
  return fmt::format("{} {}\n{}\n{}", name_of(cell.kind), cell.roads.size(),
                     join(transformed(cell.phases, name_of_phase), "\n"),
                     join(written_fields(FieldPrinter(scene).of(cell)), "\n"));
}

std::string likeness_of(const Scene& scene, const Phase& phase) {
  return fmt::format("{} {}\n{}", scene.cells[phase.stage].key, phase.roads.size(),
                     join(written_fields(FieldPrinter(scene).of(phase)), "\n"));
}

/// The indices of the places whose keys `others` lack, by their likeness.
template <class Place>
std::map<std::string, std::vector<std::size_t>> strangers(const Scene& scene,
                                                          const std::vector<Place>& places,
                                                          const std::vector<Place>& others) {
  std::set<std::string_view> keys;
  for (const Place& other : others) keys.insert(other.key);
  std::map<std::string, std::vector<std::size_t>> found;
  for (std::size_t id = 0; id < places.size(); ++id) {
    if (!keys.contains(places[id].key)) found[likeness_of(scene, places[id])].push_back(id);
  }
  return found;
}

SceneEdit renaming_of(const Scene& scene, const Cell& cell) {
  const bool is_layer = scene.origin->has_only_phases && cell.has_phases();
  const std::string_view kind = name_of(is_layer ? CellKind::layer : cell.kind);
  return {.kind = kind, .noun = kind};
}

SceneEdit renaming_of(const Scene& scene, const Phase& /*phase*/) {
  return {.kind = "phase", .noun = scene.origin->phase};
}

template <class Place>
void follow(std::vector<Place> Scene::*places, const Scene& before, const Scene& after,
            Renaming& renaming) {
  const Scene& old = renaming.scene ? *renaming.scene : before;
  const auto gone = strangers(old, old.*places, after.*places);
  for (const auto& [likeness, come] : strangers(after, after.*places, old.*places)) {
    const auto match = gone.find(likeness);
    if (match == gone.end() || match->second.size() != 1 || come.size() != 1) continue;
    if (!renaming.scene) renaming.scene = before;
    const Place& now = (after.*places)[come.front()];
    SceneEdit& edit = renaming.edits.emplace_back(renaming_of(after, now));
    edit.key = now.key;
    edit.field = "name";
    edit.before = std::exchange(((*renaming.scene).*places)[match->second.front()].name, now.name);
    edit.after = now.name;
    edit.span = now.span;
  }
  if (renaming.scene) assign_keys(*renaming.scene);
}

}  // namespace

Renaming follow_renames(const Scene& before, const Scene& after) {
  Renaming renaming;
  follow(&Scene::cells, before, after, renaming);
  follow(&Scene::phases, before, after, renaming);
  return renaming;
}

}  // namespace animbus
