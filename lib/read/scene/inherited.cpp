#include "read/scene/inherited.h"

#include <algorithm>

#include "base/text.h"
#include "read/scene/overlay.h"

namespace animbus::reading {
namespace {

YamlEntry entry_named(std::string_view name, Span span, YamlNode value = {}) {
  value.span = span;
  return {{.span = span,
           .data = name.data(),
           .size = static_cast<std::uint32_t>(name.size()),
           .kind = YamlNode::Kind::scalar,
           .style = YamlNode::Style::double_quoted},
          value};
}

/// A `gate_entrance` has been added to `on_enter` by now, and stays last.
void fill_hooks(const Fields& fields, const Hooks& original, Hooks& hooks) {
  constexpr std::array<std::string_view, kHooks.size()> kHookKeys = {
      "on_enter", "on_exit", "on_loop", "on_update", "on_first_frame"};
  for (std::size_t i = 0; i < kHooks.size(); ++i) {
    if (fields.has(kHookKeys[i])) continue;
    const Effects& effects = original.*kHooks[i];
    (hooks.*kHooks[i]).insert((hooks.*kHooks[i]).begin(), effects.begin(), effects.end());
  }
}

}  // namespace

unity::Amendments amendments_in(const YamlNode& scene) {
  unity::Amendments amendments;
  for (const YamlEntry& clip : field_of(scene, "clips").entries())
    amendments.clips.insert(composed(clip.key.text()));
  for (const std::string_view table : {"stages", "layers"}) {
    for (const YamlEntry& layer : field_of(scene, table).entries()) {
      std::set<std::string>& timed = amendments.layers[composed(layer.key.text())];
      for (const auto& [name, phase] : field_of(layer.value, "phases").entries()) {
        if (!is_absent(field_of(phase, "play")) || !is_absent(field_of(phase, "length")))
          timed.insert(composed(name.text()));
      }
    }
  }
  return amendments;
}

YamlNode outline_of(const Scene& controller, std::pmr::memory_resource& memory) {
  const auto table = [&](std::string_view key, CellKind kind) {
    const auto outline_cell = [&](CellId id) {
      const Cell& cell = controller.cells[id];
      if (!cell.has_phases()) return entry_named(cell.name, cell.span);
      const auto phases = transformed(cell.phases, [&](PhaseId phase) {
        return entry_named(controller.phases[phase].name, controller.phases[phase].span);
      });
      const std::array keys = {entry_named("phases", cell.span, map_of(phases, {}, memory))};
      return entry_named(cell.name, cell.span, map_of(keys, {}, memory));
    };
    const auto cells = transformed(cells_of_kind(controller, kind), outline_cell);
    return entry_named(key, controller.span, map_of(cells, {}, memory));
  };
  const std::array tables = {table("tickets", CellKind::ticket), table("stages", CellKind::stage),
                             table("layers", CellKind::layer)};
  return map_of(tables, controller.span, memory);
}

void inherit_tables(const Scene& controller, Scene& scene) {
  scene.symbols = controller.symbols;
  scene.exprs = controller.exprs;
  scene.variables = controller.variables;
  scene.clips = controller.clips;
  scene.endless = controller.endless;
  scene.frame = controller.frame;
  // Lint would fire the trigger that closes a faulty transition, and so break a promise.
  for (Variable& variable : scene.variables) variable.trigger &= !variable.is_made_up;
}

std::map<std::pair<std::string, std::string>, Fixed> given_lengths(const Scene& scene) {
  std::map<std::pair<std::string, std::string>, Fixed> lengths;
  for (const Phase& phase : scene.phases) {
    if (phase.play.entries.size() != 1 || phase.live_length != kNone) continue;
    const auto [clip, seconds] = phase.play.entries.front();
    const Span& written = clip != kNone ? scene.clips[clip].span : phase.play.span;
    if (written.source == nullptr || scene.includes_as(Inclusion::Kind::controller, written))
      continue;
    lengths[{scene.cells[phase.stage].name, phase.name}] =
        clip != kNone ? scene.clips[clip].length : seconds;
  }
  return lengths;
}

Inheritance::Inheritance(Reader& reader, CellId cell, const NameTable& phases)
    : reader_(reader), cell_(cell), phases_(phases) {
  if (reader.controller == nullptr) return;
  const std::vector<Cell>& cells = reader.controller->cells;
  const Cell& own = reader.scene.cells[cell];
  const auto found = std::ranges::find(cells, own.symbol, &Cell::symbol);
  // After an error, the outline may be gone.
  if (found != cells.end() && found->span == own.span &&
      own.phases.size() >= found->phases.size() && !reader.complaints.has_errors())
    original_ = &*found;
}

PhaseId Inheritance::own_id(PhaseId of_controller) const {
  return of_controller == kNone ? kNone
                                : phases_.find(reader_.controller->phases[of_controller].name);
}

void Inheritance::copy_roads(const std::vector<RoadId>& roads) const {
  for (const RoadId id : roads) {
    Road road = reader_.controller->roads[id];
    road.from_cell = cell_;
    road.from_phase = own_id(road.from_phase);
    road.to_phase = own_id(road.to_phase);
    if (road.to_cell != kNone)
      road.to_cell = reader_.context.cell_names.find(reader_.controller->cells[road.to_cell].name);
    reader_.builder.add(std::move(road));
  }
}

void Inheritance::fill_roads(const Fields& fields, bool from_any) const {
  if (original_ == nullptr || fields.has(from_any ? "from_any" : "roads")) return;
  copy_roads(from_any ? original_->from_any : original_->roads);
}

void Inheritance::fill_cell(const Fields& fields) const {
  if (original_ == nullptr) return;
  Cell& cell = reader_.scene.cells[cell_];
  fill_hooks(fields, original_->hooks, cell.hooks);
  if (fields.has("ignitions")) return;
  cell.own_ignitions = original_->own_ignitions;
  cell.ignitions = transformed(original_->ignitions, [&](PhaseId id) { return own_id(id); });
}

void Inheritance::fill_phase(const Fields& fields, PhaseId id) const {
  const std::size_t place = id - reader_.scene.cells[cell_].phases.front();
  if (original_ == nullptr || place >= original_->phases.size()) return;
  const Phase& original = reader_.controller->phases[original_->phases[place]];
  Phase& phase = reader_.scene.phases[id];
  phase.is_made_up = original.is_made_up;
  fill_hooks(fields, original.hooks, phase.hooks);
  if (!fields.has("play")) phase.play = original.play;
  if (!fields.has("play") && !fields.has("length")) phase.live_length = original.live_length;
  if (!fields.has("speed")) {
    phase.speed = original.speed;
    phase.live_speed = original.live_speed;
  }
  if (!fields.has("roads")) copy_roads(original.roads);
}

}  // namespace animbus::reading
