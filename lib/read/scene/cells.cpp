#include <fmt/core.h>

#include "base/failure.h"
#include "base/text.h"
#include "model/keys.h"
#include "read/scene/inherited.h"
#include "read/scene/parts.h"

namespace animbus::reading {
namespace {

std::optional<Symbol> read_actor_type(Reader& reader, const YamlNode& node) {
  const std::optional<std::string> type = reader.name(node, "an actor's type");
  if (!type) return std::nullopt;
  if (node.style == YamlNode::Style::plain && type->find(',') != std::string::npos) {
    reader
        .bad_value(node.span, fmt::format("{} is read as one actor's type", ticked(*type)),
                   "write a list in brackets; if it is one type, quote it")
        .edit = replacing(node.span, fmt::format("[{}]", node.text()));
  }
  return reader.scene.symbols.intern(*type);
}

Hooks read_hooks(Reader& reader, const Fields& fields) {
  Hooks hooks{.on_enter = read_effects(reader, fields["on_enter"]),
              .on_exit = read_effects(reader, fields["on_exit"]),
              .on_loop = read_effects(reader, fields["on_loop"]),
              .on_update = read_effects(reader, fields["on_update"]),
              .on_first_frame = read_effects(reader, fields["on_first_frame"])};
  if (fields.has("gate_entrance")) {
    hooks.on_enter.push_back({.kind = Effect::Kind::each_actor,
                              .body = read_effects(reader, fields["gate_entrance"], true),
                              .span = fields["gate_entrance"].span,
                              .scope = fields.scope()});
  }
  return hooks;
}

/// Reads in two passes, since any road or condition may name any cell or phase.
class CellReader {
 public:
  explicit CellReader(Reader& reader) : reader_(reader), scene_(reader.scene) {}

  void read(const Fields& top) {
    declare_cells(top["tickets"], CellKind::ticket, kTicketShape);
    declare_cells(top["stages"], CellKind::stage, kStageShape);
    declare_cells(top["depots"], CellKind::depot, kDepotShape);
    declare_cells(top["layers"], CellKind::layer, kLayerShape);
    assign_place_keys(scene_);
    read_roads(reader_, top["from_any"], {.from_any = true});
    for (CellId id = 0; id < std::ssize(scene_.cells); ++id) read_cell(id);
    reader_.context.machine = kBus;
    assign_road_keys(scene_);
  }

 private:
  struct Declared {
    Fields fields;
    NameTable phases;
  };

  void declare_cells(const YamlNode& table, CellKind kind, const Shape& shape) {
    for (const Named& entry : reader_.table(table, shape.name)) {
      const auto id = static_cast<CellId>(scene_.cells.size());
      if (!reader_.context.cell_names.add(entry.name, id)) {
        reader_.duplicate(fmt::format("two cells are named {}", ticked(entry.name)), entry.key.span,
                          scene_.cells[reader_.context.cell_names.find(entry.name)].span,
                          "rename one: tickets, stages, depots and layers share their names");
        reader_.excuse_all(entry.key);
        reader_.excuse_all(entry.value);
        continue;
      }
      cells_.push_back({Fields(reader_, entry.value, shape)});
      reader_.builder.add(Cell{.name = entry.name,
                               .kind = kind,
                               .span = entry.key.span,
                               .scope = cells_.back().fields.scope()});
      if (scene_.cells[id].has_phases()) declare_phases(id);
    }
  }

  void declare_phases(CellId stage) {
    Cell& cell = scene_.cells[stage];
    const Fields& fields = cells_[stage].fields;
    const InScope in_scope(reader_, cell.scope);
    if (fields["phases"].size == 0 || fields["phases"].is_null()) {
      if (!fields.is_damaged()) {
        reader_.bad_value(
            cell.span,
            fmt::format("the {} {} has no phases", name_of(cell.kind), ticked(cell.name)),
            "give it at least one, as in `phases: {idle: {play: 1}}`");
      }
      reader_.excuse_all(fields["ignitions"]);
    }
    for (const Named& entry : reader_.table(fields["phases"], "phase")) {
      const ScopeId scope = phases_.emplace_back(reader_, entry.value, kPhaseShape).scope();
      const PhaseId id = reader_.builder.add(
          Phase{.name = entry.name, .stage = stage, .span = entry.key.span, .scope = scope});
      cells_[stage].phases.add(entry.name, id);
      reader_.context.phase_names.add(entry.name, id);
    }
  }

  void read_cell(CellId id) {
    Cell& cell = scene_.cells[id];
    const Fields& fields = cells_[id].fields;
    const NameTable* phases = &cells_[id].phases;
    const InScope in_scope(reader_, cell.scope);
    reader_.context.machine = cell.machine;
    cell.hooks = read_hooks(reader_, fields);
    read_roads(reader_, fields["roads"], {.cell = id, .phases = phases});
    const Inheritance inherited(reader_, id, *phases);
    inherited.fill_roads(fields, false);
    if (!cell.has_phases()) return inherited.fill_cell(fields);
    read_roads(reader_, fields["from_any"], {.cell = id, .from_any = true, .phases = phases});
    inherited.fill_roads(fields, true);
    read_requires(fields["requires"], cell);
    read_ignitions(fields["ignitions"], *phases, cell);
    inherited.fill_cell(fields);
    for (const PhaseId phase : cell.phases) {
      read_phase(phase);
      inherited.fill_phase(phases_[phase], phase);
    }
  }

  void read_phase(PhaseId id) {
    Phase& phase = scene_.phases[id];
    const Fields& fields = phases_[id];
    const InScope in_scope(reader_, phase.scope);
    phase.weight = reader_.expression(fields["weight"], Type::number, "a weight");
    phase.play = read_playback(reader_, fields["play"], kOne);
    read_pace(fields, phase);
    phase.hooks = read_hooks(reader_, fields);
    read_roads(reader_, fields["roads"],
               {.cell = phase.stage, .phase = id, .phases = &cells_[phase.stage].phases});
  }

  void read_pace(const Fields& fields, Phase& phase) {
    const auto as_expression = [&](std::string_view key, Sign sign, Unit unit) {
      const std::string role = ticked(key);
      const ExprId id = reader_.expression(fields[key], Type::number, role, unit);
      if (id != kNone && scene_.exprs[id].op == Op::constant)
        reader_.check_sign(scene_.exprs[id].value, sign, fields[key].span, role);
      return id;
    };
    phase.live_length = as_expression("length", Sign::not_negative, Unit::seconds);
    const ExprId speed = as_expression("speed", Sign::not_negative, Unit::none);
    if (speed == kNone) return;
    if (const Expr& node = scene_.exprs[speed]; node.op == Op::constant && node.value > 0) {
      phase.speed = node.value;
    } else {
      phase.live_speed = speed;
    }
  }

  void read_requires(const YamlNode& node, Cell& cell) {
    check_cast_size(node.items().size(), node.span);
    Cast implied;
    for (const YamlNode* entry : reader_.items(node)) {
      ActorSlot slot;
      bool takes_any = false;
      for (const YamlNode* item : reader_.items(*entry)) {
        if (reader_.is_keyword(*item, "any")) {
          takes_any = true;
          if (slot.empty()) slot.push_back(scene_.symbols.intern("player"));
        } else if (const std::optional<Symbol> type = read_actor_type(reader_, *item)) {
          slot.push_back(*type);
        }
      }
      implied.push_back(slot.empty() ? scene_.symbols.intern("player") : slot[0]);
      cell.required.push_back(takes_any ? ActorSlot{} : std::move(slot));
    }
    if (scene_.cast.empty() && !implied.empty()) {
      scene_.cast = std::move(implied);
      scene_.cast_span = node.span;
    }
  }

  void read_ignitions(const YamlNode& node, const NameTable& phases, Cell& cell) {
    cell.own_ignitions = !is_absent(node);
    if (!cell.own_ignitions) cell.ignitions = cell.phases;
    for (const YamlNode* item : reader_.items(node)) {
      const std::optional<std::string> name = reader_.name(*item, "an ignition");
      if (!name) continue;
      if (const PhaseId phase = phases.find(*name); phase != kNone) {
        cell.ignitions.push_back(phase);
      } else {
        reader_.complaints.unknown_name(
            item->span, *name, "phase of " + ticked(cell.name), phases.names(),
            fmt::format("add it to the {}'s `phases`", name_of(cell.kind)));
      }
    }
  }

  Reader& reader_;
  Scene& scene_;
  std::vector<Declared> cells_;
  std::vector<Fields> phases_;
};

}  // namespace

void read_cells(Reader& reader, const Fields& scene) { CellReader(reader).read(scene); }

void check_cast_size(std::size_t size, Span span) {
  if (size <= kMaxActors) return;
  throw Failure(fmt::format("{}: {} pass the limit of {} actors; use fewer", span.place(),
                            counted(size, "actor"), with_commas(kMaxActors)));
}

Cast read_cast(Reader& reader, const YamlNode& node) {
  check_cast_size(node.items().size(), node.span);
  Cast cast;
  for (const YamlNode* item : reader.items(node)) {
    if (const std::optional<Symbol> type = read_actor_type(reader, *item)) cast.push_back(*type);
  }
  return cast;
}

}  // namespace animbus::reading
