#include "model/walk.h"

#include <algorithm>

namespace animbus {
namespace {

void append_conjuncts(const Scene& scene, ExprId id, Conditions& parts) {
  const Expr& node = scene.exprs[id];
  if (node.op != Op::logical_and || node.is_at) return parts.push_back(id);
  append_conjuncts(scene, node.a, parts);
  append_conjuncts(scene, node.b, parts);
}

bool same_expression(const Scene& scene, ExprId a, ExprId b) {
  if (a == kNone || b == kNone) return a == b;
  const Expr& x = scene.exprs[a];
  const Expr& y = scene.exprs[b];
  return x.op == y.op && x.value == y.value && same_expression(scene, x.a, y.a) &&
         same_expression(scene, x.b, y.b) && same_expression(scene, x.c, y.c);
}

}  // namespace

VarId variable_named(const Scene& scene, const Expr& expr) {
  if (expr.op == Op::variable) return static_cast<VarId>(expr.value);
  if (expr.op == Op::actor_var) return static_cast<VarId>(scene.variables.size() + expr.value);
  return kNone;
}

const Variable& variable_at(const Scene& scene, VarId id) {
  const auto own = static_cast<VarId>(scene.variables.size());
  return id < own ? scene.variables[id] : scene.actor_variables[id - own];
}

void for_each_node(const Scene& scene, ExprId expr, const std::function<void(ExprId)>& visit) {
  if (expr == kNone) return;
  visit(expr);
  const Expr& node = scene.exprs[expr];
  for (const ExprId operand : {node.a, node.b, node.c}) for_each_node(scene, operand, visit);
}

void for_each_effect(const Effects& effects, const std::function<void(const Effect&)>& visit) {
  for (const Effect& effect : effects) {
    visit(effect);
    for_each_effect(effect.body, visit);
    for_each_effect(effect.otherwise, visit);
  }
}

void for_each_action(const Action& action, const std::function<void(const Action&)>& visit) {
  visit(action);
  for (const Action& part : action.parts) for_each_action(part, visit);
}

void for_each_list(const Scene& scene,
                   const std::function<void(const Effects&, Whereabouts)>& visit) {
  const auto visit_hooks = [&](const Hooks& of, Whereabouts where) {
    for (const auto hook : kHooks) visit(of.*hook, where);
  };
  for (CellId id = 0; id < std::ssize(scene.cells); ++id) visit_hooks(scene.cells[id].hooks, {id});
  for (PhaseId id = 0; id < std::ssize(scene.phases); ++id) {
    visit_hooks(scene.phases[id].hooks, {scene.phases[id].stage, id});
  }
  for (const Road& road : scene.roads) visit(road.effects, {road.from_cell, road.from_phase});
  for (const Promise& promise : scene.promises) {
    for (const Effects& test : promise.tests) visit(test, {});
  }
}

void for_each_effect(const Scene& scene, const std::function<void(const Effect&)>& visit) {
  for_each_list(scene, [&](const Effects& list, Whereabouts) { for_each_effect(list, visit); });
}

void for_each_expression(const Scene& scene,
                         const std::function<void(ExprId, Whereabouts)>& visit) {
  const auto visit_all = [&](const Conditions& when, std::initializer_list<ExprId> others,
                             Whereabouts where) {
    for (const ExprId id : when) visit(id, where);
    for (const ExprId id : others) {
      if (id != kNone) visit(id, where);
    }
  };
  visit_all(scene.always, {}, {});
  for (PhaseId id = 0; id < std::ssize(scene.phases); ++id) {
    const Phase& phase = scene.phases[id];
    visit_all({}, {phase.weight}, {phase.stage});
    visit_all({}, {phase.live_speed, phase.live_length}, {phase.stage, id});
  }
  for (const Road& road : scene.roads) {
    visit_all(road.when, {road.weight, road.chance, road.offset},
              {road.from_cell, road.from_phase});
  }
  for_each_list(scene, [&](const Effects& list, Whereabouts where) {
    if (list.empty()) return;
    for_each_effect(list, [&](const Effect& effect) {
      const ExprId actor = effect.target != kNone ? scene.exprs[effect.target].a : kNone;
      visit_all(effect.when, {actor, effect.chance, effect.value}, where);
    });
  });
}

bool depends_on_cast(const Scene& scene, ExprId expr) {
  constexpr std::array<VarId, 5> kOfCast = {kActorCount, kIntegrity, kIntegrityMax, kJoinQueue,
                                            kExitQueue};
  bool depends = false;
  for_each_node(scene, expr, [&](ExprId id) {
    const Expr& node = scene.exprs[id];
    depends |= reads_actors(node.op) || contains(kOfCast, variable_named(scene, node));
  });
  return depends;
}

bool can_end_a_run(const Scene& scene, const Effect& effect) {
  if (effect.kind == Effect::Kind::join || effect.kind == Effect::Kind::leave) return true;
  if (effect.target == kNone) return false;
  const VarId target = variable_named(scene, scene.exprs[effect.target]);
  return target == kIntegrity || target == kInterrupted;
}

std::vector<bool> nodes_of_promises(const Scene& scene) {
  std::vector<bool> found(scene.exprs.size());
  const auto mark = [&](const Effect& effect) {
    for (const ExprId part : effect.when)
      for_each_node(scene, part, [&](ExprId id) { found[id] = true; });
  };
  for (const Promise& promise : scene.promises) {
    for (const Effects& test : promise.tests) for_each_effect(test, mark);
  }
  return found;
}

Conditions conjuncts(const Scene& scene, const Conditions& when) {
  Conditions parts;
  for (const ExprId id : when) append_conjuncts(scene, id, parts);
  return parts;
}

std::vector<VarId> variables_in(const Scene& scene, const Conditions& conditions) {
  std::vector<VarId> found;
  for (const ExprId condition : conditions) {
    for_each_node(scene, condition, [&](ExprId id) {
      const VarId variable = variable_named(scene, scene.exprs[id]);
      if (variable != kNone && !contains(found, variable)) {
        found.push_back(variable);
      }
    });
  }
  return found;
}

Conditions conjuncts_beyond(const Scene& scene, const Conditions& when, const Conditions& known) {
  // Comparing every pair is only worth it for conditions of a size that people write.
  constexpr std::size_t kMostKnown = 32;
  Conditions given = conjuncts(scene, known);
  given.resize(std::min(given.size(), kMostKnown));
  Conditions parts = conjuncts(scene, when);
  std::erase_if(parts, [&](ExprId part) {
    return std::ranges::any_of(given,
                               [&](ExprId same) { return same_expression(scene, part, same); });
  });
  return parts;
}

}  // namespace animbus
