#include "lint/causes.h"

#include <limits>

#include "lint/words.h"
#include "model/builder.h"

namespace animbus {
namespace {

/// Adds roads to a scene that a bus may take or pass by.
class Mender {
 public:
  explicit Mender(Scene& scene)
      : scene_(scene), maybe_(builder_.constant(Type::number, kOne / 2)) {}

  void open(RoadId id, bool cast_too, bool when_too) {
    Road road = scene_.roads[id];
    if (cast_too && road.to_cell != kNone) scene_.cells[road.to_cell].required.clear();
    if (when_too) road.when.clear();
    road.self = true;
    add(road);
    if (scene_.machine_of(road) != kBus) return;
    if (road.from_cell == kNone || scene_.cells[road.from_cell].kind == CellKind::ticket) return;
    // An earlier list may always come first. A way round it must not be a way to stay for ever.
    road.when.push_back(builder_.compare(kCellLoops, Op::less_equal, kOne));
    if (road.from_phase != kNone) {
      road.when.push_back(
          builder_.compare(kCurrentPhase, Op::equal, scene_.phases[road.from_phase].symbol));
    }
    add_first(road, road.from_cell);
  }

  void lead_to_stage(CellId stage, bool from_anywhere) {
    Road road = {.to_cell = stage};
    for (const CellId ticket : cells_of_kind(scene_, CellKind::ticket)) {
      road.from_cell = ticket;
      add(road);
    }
    if (from_anywhere) add_first(road, kNone);
  }

  void lead_to_phase(PhaseId phase, bool from_anywhere) {
    const CellId stage = scene_.phases[phase].stage;
    scene_.phases[phase].weight = kNone;
    scene_.cells[stage].ignitions.push_back(phase);
    if (!from_anywhere) return;
    add({.from_cell = stage, .from_any = true, .to_phase = phase});
  }

  void loosen(RoadId id) { scene_.roads[id].chance = maybe_; }

  void loosen_cast_changes() {
    for (const auto hook : kHooks) {
      for (Cell& cell : scene_.cells) loosen(cell.hooks.*hook);
      for (Phase& phase : scene_.phases) loosen(phase.hooks.*hook);
    }
    for (Road& road : scene_.roads) loosen(road.effects);
  }

 private:
  void loosen(Effects& effects) {
    for (Effect& effect : effects) {
      loosen(effect.body);
      loosen(effect.otherwise);
      if (effect.kind != Effect::Kind::join && effect.kind != Effect::Kind::leave) continue;
      effect = Effect{.kind = Effect::Kind::branch, .chance = maybe_, .body = {effect}};
    }
  }

  void add_first(Road road, CellId only_in) {
    if (only_in != kNone) {
      road.when.push_back(builder_.compare(kCurrentCell, Op::equal, scene_.cells[only_in].symbol));
    }
    road.from_cell = kNone;
    road.from_phase = kNone;
    road.from_any = true;
    add(std::move(road));
  }

  void add(Road road) {
    road.chance = maybe_;
    road.weight = kNone;
    road.priority = std::numeric_limits<std::int64_t>::max();
    builder_.add(std::move(road));
  }

  Scene& scene_;
  SceneBuilder builder_{scene_};
  ExprId maybe_;
};

/// Whether an effect that never runs would change a variable that something reads.
bool has_missed_writes(const Analysis& analysis) {
  const Scene& scene = analysis.scene;
  bool found = false;
  const auto look_through = [&](const Effects& effects) {
    for_each_effect(effects, [&](const Effect& effect) {
      if (effect.target == kNone) return;
      found |= analysis.usage.variables[variable_named(scene, scene.exprs[effect.target])].read;
    });
  };
  const auto look_through_all = [&](const Hooks& of) {
    for (const auto hook : kHooks) look_through(of.*hook);
  };
  const Reach& possible = analysis.possible();
  if (!scene.layers.empty()) return true;
  for (std::size_t id = 0; id < scene.cells.size(); ++id) {
    if (!possible.cells[id]) look_through_all(scene.cells[id].hooks);
  }
  for (std::size_t id = 0; id < scene.phases.size(); ++id) {
    if (!possible.phases[id]) look_through_all(scene.phases[id].hooks);
  }
  for (std::size_t id = 0; id < scene.roads.size(); ++id) {
    if (!possible.roads[id]) look_through(scene.roads[id].effects);
  }
  return found;
}

}  // namespace

void PlacesNeverReached::add(const Analysis& analysis) {
  const Scene& scene = analysis.scene;
  for (CellId id = 0; id < std::ssize(scene.cells); ++id) {
    const Cell& cell = scene.cells[id];
    if (cell.machine != analysis.usage.focus) continue;
    if (!analysis.possible().cells[id]) places_[{cell.symbol, kEmptyText}] = cell.span;
    for (const PhaseId phase : cell.phases) {
      if (!analysis.possible().phases[phase])
        places_[{cell.symbol, scene.phases[phase].symbol}] = scene.phases[phase].span;
    }
  }
}

bool PlacesNeverReached::explain(const Scene& scene, RoadId road) const {
  return std::ranges::any_of(conjuncts(scene, scene.roads[road].when), [&](ExprId part) {
    const Expr& node = scene.exprs[part];
    if (node.op != Op::at_other) return false;
    const auto place =
        places_.find({node.value, node.a != kNone ? scene.exprs[node.a].value : kEmptyText});
    // A library's place may have no finding of its own.
    return place != places_.end() &&
           (!scene.includes_as(Inclusion::Kind::library, place->second) ||
            scene.includes_as(Inclusion::Kind::library, scene.roads[road].span));
  });
}

std::vector<RoadId> dead_roads(const Analysis& analysis) {
  const std::vector<bool> reached = reached_vertices(analysis.graph, analysis.possible());
  std::vector<RoadId> dead;
  for (RoadId id = 0; id < std::ssize(analysis.scene.roads); ++id) {
    if (!analysis.possible().roads[id] && reached[analysis.graph.arc_of(id).from]) {
      dead.push_back(id);
    }
  }
  return dead;
}

Scene mended(const Analysis& analysis, const Causes& causes) {
  Scene scene = analysis.scene;
  Mender mender(scene);
  for (const RoadId id : causes.roads) {
    const std::uint8_t verdicts = analysis.seen().verdicts[id];
    // A road that is only switched off keeps its conditions.
    const auto is_zero = [&](ExprId number) {
      return number != kNone && analysis.usage.constant(number) == 0;
    };
    const bool is_off = (is_zero(scene.roads[id].weight) || is_zero(scene.roads[id].chance)) &&
                        verdicts >= Sightings::bit(Verdict::no_weight);
    mender.open(id, verdicts == Sightings::bit(Verdict::cast_does_not_fit), !is_off);
  }
  // A place that undoes something, such as a latch, may be meant to be reached from any other.
  const bool from_anywhere = !causes.places.empty() && has_missed_writes(analysis);
  for (const Vertex place : causes.places) {
    if (const PhaseId phase = analysis.graph.phase_at(place); phase != kNone) {
      mender.lead_to_phase(phase, from_anywhere);
    } else {
      mender.lead_to_stage(place, from_anywhere);
    }
  }
  if (causes.strands) mender.loosen_cast_changes();
  for (const RoadId id : causes.circling_roads) mender.loosen(id);
  for (const PhaseId id : causes.circling_phases) scene.phases[id].play = {{{kNone, kOne}}};
  return scene;
}

void drop_roads_behind_traps(Analysis& analysis, Causes& causes) {
  Causes closed;
  for (const Trap& trap : analysis.traps()) append(closed.roads, exits_of(analysis.scene, trap));
  std::erase_if(closed.roads, [&](RoadId id) { return !analysis.seen().reach.roads[id]; });
  if (causes.roads.empty() || closed.empty()) return;
  const Scene opened = mended(analysis, closed);
  // What is not seen soon stays a finding of its own.
  const Analysis retry(opened, analysis.question().on_roads(causes.roads, 4));
  std::erase_if(causes.roads, [&](RoadId id) { return retry.seen().reach.roads[id]; });
}

void keep_root_causes(Analysis& analysis, Causes& causes) {
  constexpr std::int64_t kBudgets = 4;
  constexpr std::int64_t kCopyCost = 200;
  const Scene& scene = analysis.scene;
  if (causes.roads.empty()) return;
  const bool circles = !causes.circling_roads.empty() || !causes.circling_phases.empty();
  const std::int64_t copy_cost = kCopyCost * (std::ssize(scene.roads) + std::ssize(scene.phases));
  Budget budget(kBudgets * analysis.renew_budget().left() - copy_cost);
  for (std::size_t i = causes.roads.size(); i-- > 0 && !budget.is_spent();) {
    const RoadId road = causes.roads[i];
    if (!circles && analysis.closed_anywhere()[road]) continue;
    // Without effects, all that can revive a road is one more phase to start from.
    if (scene.origin->has_only_phases && (causes.places.empty() || !scene.roads[road].from_any))
      continue;
    const bool for_its_cast =
        analysis.seen().verdicts[road] == Sightings::bit(Verdict::cast_does_not_fit);
    if (for_its_cast && !analysis.usage.by_scene.any()) continue;
    Causes others = causes;
    others.roads.erase(others.roads.begin() + static_cast<std::ptrdiff_t>(i));
    // A `cast-mismatch` is reported in place of the strand that comes with it.
    others.strands &= !for_its_cast;
    if (others.empty()) continue;
    const Scene rest_mended = mended(analysis, others);
    const Analysis retry(rest_mended, analysis.question().on_roads({road}));
    budget.spend(retry.work() + copy_cost);
    if (retry.possible().roads[road]) causes.roads = std::move(others.roads);
  }
}

}  // namespace animbus
