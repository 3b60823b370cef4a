#include "model/builder.h"

namespace animbus {
namespace {

template <class T>
std::int32_t append(std::vector<T>& all, T one) {
  all.push_back(std::move(one));
  return static_cast<std::int32_t>(all.size() - 1);
}

std::vector<RoadId>& list_of(Scene& scene, const Road& road) {
  if (road.from_phase != kNone) return scene.phases[road.from_phase].roads;
  if (road.from_cell == kNone) return scene.from_any;
  Cell& cell = scene.cells[road.from_cell];
  return road.from_any ? cell.from_any : cell.roads;
}

}  // namespace

VarId SceneBuilder::add(Variable variable) { return append(scene_.variables, std::move(variable)); }

VarId SceneBuilder::add_for_actors(Variable variable) {
  return append(scene_.actor_variables, std::move(variable));
}

ClipId SceneBuilder::add(Clip clip) { return append(scene_.clips, std::move(clip)); }

CellId SceneBuilder::add(Cell cell) {
  cell.symbol = scene_.symbols.intern(cell.name);
  if (cell.kind != CellKind::layer) return append(scene_.cells, std::move(cell));
  cell.machine = scene_.machine_count();
  return scene_.layers.emplace_back(append(scene_.cells, std::move(cell)));
}

PhaseId SceneBuilder::add(Phase phase) {
  phase.symbol = scene_.symbols.intern(phase.name);
  if (phase.play.entries.empty()) phase.play.entries = {{.seconds = kOne}};
  std::vector<PhaseId>& siblings = scene_.cells[phase.stage].phases;
  return siblings.emplace_back(append(scene_.phases, std::move(phase)));
}

RoadId SceneBuilder::add(Road road) {
  if (road.transition.entries.empty()) road.transition.entries.emplace_back();
  std::vector<RoadId>& list = list_of(scene_, road);
  return list.emplace_back(append(scene_.roads, std::move(road)));
}

ExprId SceneBuilder::add(const Measure& measure) {
  const auto first = static_cast<ExprId>(scene_.exprs.size());
  for (const Expr& node : measure.nodes) {
    if (node.op == Op::variable) scene_.variables[node.value].used = true;
    scene_.exprs.push_back(moved_by(node, first));
  }
  return static_cast<ExprId>(scene_.exprs.size()) - 1;
}

ExprId SceneBuilder::constant(Type type, Fixed value, Span span) {
  return append(scene_.exprs, {.type = type, .value = value, .span = span});
}

ExprId SceneBuilder::variable(VarId id, Span span) {
  scene_.variables[id].used = true;
  return append(scene_.exprs,
                {.op = Op::variable, .type = scene_.variables[id].type, .value = id, .span = span});
}

ExprId SceneBuilder::condition(Op op, ExprId a, ExprId b) {
  return append(scene_.exprs,
                {.op = op, .type = Type::boolean, .a = a, .b = b, .span = scene_.exprs[a].span});
}

ExprId SceneBuilder::compare(VarId id, Op op, Fixed value, Span span) {
  const ExprId left = variable(id, span);
  return condition(op, left, constant(scene_.variables[id].type, value, span));
}

void SceneBuilder::settle_cast() {
  if (scene_.cast.empty()) scene_.cast = {scene_.symbols.intern("player")};
}

Scenario SceneBuilder::plain_scenario(std::string name, Span span) const {
  return {
      .name = std::move(name), .cast = scene_.cast, .cast_span = scene_.cast_span, .span = span};
}

}  // namespace animbus
