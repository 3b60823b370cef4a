#include "analysis/usage.h"

#include "model/arithmetic.h"

namespace animbus {
namespace {

void for_each_scenario_effect(const Scenario& scenario,
                              const std::function<void(const Effect&)>& visit) {
  for_each_effect(scenario.each_loop, visit);
  if (!scenario.timeline) return;
  for_each_action(*scenario.timeline,
                  [&](const Action& action) { for_each_effect(action.effects, visit); });
}

void note_cast_change(const Effect& effect, CastChanges& changes) {
  changes.joins |= effect.kind == Effect::Kind::join;
  changes.leaves |= effect.kind == Effect::Kind::leave;
}

/// Visits what could put a fraction into a value: variables, and `kNone` for what does so itself.
void for_each_source(const Scene& scene, ExprId value, const std::function<void(VarId)>& visit) {
  if (value == kNone) return;
  const Expr& node = scene.exprs[value];
  if (node.type != Type::number || node.op == Op::floor || node.op == Op::count ||
      node.op == Op::randint) {
    return;
  }
  if (const VarId source = variable_named(scene, node); source != kNone) return visit(source);
  if (node.op == Op::divide || node.op == Op::uniform ||
      (node.op == Op::constant && !is_whole(node.value))) {
    return visit(kNone);
  }
  for (const ExprId operand : {node.a, node.b, node.c}) for_each_source(scene, operand, visit);
}

/// Finds the variables that stay whole: all that might, less those that a fraction can reach.
class Wholeness {
 public:
  Wholeness(const Scene& scene, std::vector<VariableRole>& uses)
      : scene_(scene), uses_(uses), feeds_(uses.size()) {}

  void note(const Effect& effect) {
    if (effect.target == kNone) return;
    note_value(variable_named(scene_, scene_.exprs[effect.target]), effect.value);
  }

  void note_value(VarId target, ExprId value) {
    for_each_source(scene_, value, [&](VarId source) {
      if (source == kNone) {
        uses_[target].whole = false;
      } else {
        feeds_[source].push_back(target);
      }
    });
  }

  void spread() {
    std::vector<VarId> pending;
    for (std::size_t id = 0; id < uses_.size(); ++id) {
      if (!uses_[id].whole) pending.push_back(static_cast<VarId>(id));
    }
    while (!pending.empty()) {
      const VarId source = pending.back();
      pending.pop_back();
      for (const VarId target : feeds_[source]) {
        if (uses_[target].whole) pending.push_back(target);
        uses_[target].whole = false;
      }
    }
  }

 private:
  const Scene& scene_;
  std::vector<VariableRole>& uses_;
  std::vector<std::vector<VarId>> feeds_;
};

void find_whole_variables(const Scene& scene, std::vector<VariableRole>& uses) {
  for (VarId id = 0; id < static_cast<VarId>(uses.size()); ++id) {
    const Variable& it = variable_at(scene, id);
    const bool may_be = it.whole || (id >= kBuiltinCount && !uses[id].input && !it.is_clock);
    uses[id].whole = it.type == Type::boolean ||
                     (may_be && is_whole(it.start) && is_whole(it.min) && is_whole(it.max));
  }
  Wholeness wholeness(scene, uses);
  const auto note = [&](const Effect& effect) { wholeness.note(effect); };
  for_each_effect(scene, note);
  for (const Scenario& scenario : scene.scenarios) {
    for_each_scenario_effect(scenario, note);
    for (const Setting& setting : scenario.set) {
      if (!is_whole(setting.value)) uses[setting.variable].whole = false;
    }
    if (!scenario.timeline) continue;
    for_each_action(*scenario.timeline, [&](const Action& action) {
      for (const Move& move : action.moves) {
        if (action.seconds != kNone) uses[move.target].whole = false;
        wholeness.note_value(move.target, move.amount);
      }
    });
  }
  wholeness.spread();
}

bool minds_the_cast(const Scene& scene, CellId layer) {
  bool minds = false;
  for_each_expression(scene, [&](ExprId root, Whereabouts where) {
    minds |= (where.cell == layer || contains(scene.always, root)) && depends_on_cast(scene, root);
  });
  for_each_list(scene, [&](const Effects& list, Whereabouts where) {
    for_each_effect(list, [&](const Effect& effect) {
      minds |= where.cell == layer &&
               (effect.kind == Effect::Kind::each_actor || can_end_a_run(scene, effect) ||
                depends_on_cast(scene, effect.target));
    });
  });
  for (const Phase& phase : scene.phases) minds |= phase.stage == layer && phase.play.per_actor;
  for (const Road& road : scene.roads)
    minds |= road.from_cell == layer && road.transition.per_actor;
  return minds;
}

class ReadMarker {
 public:
  ReadMarker(const Scene& scene, Usage& usage) : scene_(scene), usage_(usage) {}

  void mark(ExprId id, bool is_only_compared = false) {
    if (id == kNone) return;
    const Expr& node = scene_.exprs[id];
    if (const VarId variable = variable_named(scene_, node); variable != kNone) {
      VariableRole& role = usage_.variables[variable];
      role.read = true;
      ++role.reads;
      role.read_exactly |= !is_only_compared && node.type == Type::number;
      if (node.type == Type::boolean) role.cuts = {kOne};
    }
    const bool compares = is_comparison(node.op);
    mark(node.a, compares && note_bound(node.a, node.op, node.b));
    mark(node.b, compares && note_bound(node.b, mirror_of(node.op), node.a));
    mark(node.c);
  }

 private:
  /// Returns whether `other` is a constant.
  bool note_bound(ExprId side, Op op, ExprId other) {
    const std::optional<Fixed> bound = usage_.constant(other);
    if (bound) note_threshold(side, op, *bound);
    return bound.has_value();
  }

  /// Works back through the arithmetic. `Op::equal` stands for a comparison of any kind.
  void note_threshold(ExprId id, Op op, Int128 wide) {
    if (!in_bounds(wide)) return;
    const auto bound = static_cast<Fixed>(wide);
    const Expr& node = scene_.exprs[id];
    const VarId variable = node.op == Op::count ? kActorCount : variable_named(scene_, node);
    if (variable != kNone) {
      usage_.variables[variable].thresholds.push_back(bound);
      return append(usage_.variables[variable].cuts, cuts_of(op, bound));
    }
    if (!is_plain_operator(node.op) || node.type != Type::number || usage_.constant(id)) return;
    const std::optional<Fixed> a = usage_.constant(node.a);
    const std::optional<Fixed> b = node.b != kNone ? usage_.constant(node.b) : std::nullopt;
    const ExprId varying = a ? node.b : node.a;
    const Fixed other = a.value_or(b.value_or(0));
    switch (node.op) {
      case Op::negate: return note_threshold(node.a, mirror_of(op), -bound);
      case Op::abs:
        note_threshold(node.a, op, bound);
        return note_threshold(node.a, mirror_of(op), -bound);
      case Op::floor:
        note_threshold(node.a, Op::less, bound);
        return note_threshold(node.a, Op::less, bound + kOne);
      case Op::min:
      case Op::max:
      case Op::clamp: note_threshold(node.a, op, bound); return note_threshold(node.b, op, bound);
      case Op::modulo: return;
      default: break;
    }
    if (a.has_value() == b.has_value()) return;
    if (node.op == Op::add) note_threshold(varying, op, bound - other);
    if (node.op == Op::subtract)
      note_threshold(varying, a ? mirror_of(op) : op, a ? other - bound : bound + other);
    if (node.op == Op::multiply && other != 0)
      note_threshold(varying, Op::equal, divide(bound, other));
    if (node.op == Op::divide && b) note_threshold(varying, Op::equal, multiply(bound, other));
  }

  const Scene& scene_;
  Usage& usage_;
};

}  // namespace

void for_each_variable_driven(const Scene& scene, const Scenario& scenario,
                              const std::function<void(VarId)>& visit) {
  for_each_scenario_effect(scenario, [&](const Effect& effect) {
    if (effect.target != kNone) visit(variable_named(scene, scene.exprs[effect.target]));
  });
  if (!scenario.timeline) return;
  for_each_action(*scenario.timeline, [&](const Action& action) {
    for (const Move& move : action.moves) visit(move.target);
  });
}

CastChanges cast_changes_of(const Scenario& scenario) {
  CastChanges changes;
  for_each_scenario_effect(scenario, [&](const Effect& it) { note_cast_change(it, changes); });
  return changes;
}

Usage::Usage(const Scene& scene, MachineId machine)
    : focus(machine), variables(scene.variables.size() + scene.actor_variables.size()) {
  for (VarId id = 0; id < static_cast<VarId>(variables.size()); ++id) {
    variables[id].input = variable_at(scene, id).input || variable_at(scene, id).trigger;
  }
  for (const VarId id : {kCurrentSpeed, kIntegrity, kRcActive}) variables[id].input = true;
  for (const Scenario& scenario : scene.scenarios) {
    for (const Setting& setting : scenario.set) variables[setting.variable].input = true;
    for_each_variable_driven(scene, scenario, [&](VarId id) { variables[id].input = true; });
    const CastChanges changes = cast_changes_of(scenario);
    by_scenarios.joins |= changes.joins;
    by_scenarios.leaves |= changes.leaves;
  }
  // A run ends the moment that it is true, so whoever writes it, every read finds it false.
  variables[kInterrupted].input = false;

  for_each_effect(scene, [&](const Effect& effect) {
    note_cast_change(effect, by_scene);
    if (effect.target == kNone) return;
    VariableRole& role = variables[variable_named(scene, scene.exprs[effect.target])];
    if (!role.written) role.first_write = &effect;
    role.written = true;
  });
  if (!scene.layers.empty()) note_other_machines(scene);
  find_constants(scene);
  ReadMarker marker(scene, *this);
  for_each_expression(scene, [&](ExprId root, Whereabouts /*where*/) { marker.mark(root); });
  for_each_effect(scene, [&](const Effect& effect) {
    if (effect.kind != Effect::Kind::assign || effect.target == kNone) return;
    std::vector<Fixed>& stops = variables[variable_named(scene, scene.exprs[effect.target])].stops;
    for_each_node(scene, effect.value, [&](ExprId id) {
      if (constants_[id]) stops.push_back(*constants_[id]);
    });
  });
  for (VariableRole& role : variables) {
    append(role.stops, role.thresholds);
    role.stops.push_back(0);
    sort_unique(role.stops);
    sort_unique(role.thresholds);
    sort_unique(role.cuts);
  }
  for (const Promise& promise : scene.promises) variables[promise.flag].read = true;
  find_whole_variables(scene, variables);
}

void Usage::note_other_machines(const Scene& scene) {
  for_each_list(scene, [&](const Effects& list, Whereabouts where) {
    if ((where.cell == kNone ? kBus : scene.cells[where.cell].machine) == focus) return;
    for_each_effect(list, [&](const Effect& effect) {
      others_can_end |= can_end_a_run(scene, effect);
      others_recast |= effect.kind == Effect::Kind::join || effect.kind == Effect::Kind::leave;
      if (effect.target == kNone) return;
      const VarId id = variable_named(scene, scene.exprs[effect.target]);
      variables[id].foreign = id != kInterrupted && !variable_at(scene, id).is_of_promise;
    });
  });
  if (focus == kBus) return;
  variables[kTotalLoops].foreign = true;
  others_can_end |= !cells_of_kind(scene, CellKind::depot).empty();
  others_recast = cast_changes() && minds_the_cast(scene, scene.layers[focus - 1]);
}

std::vector<CellId> first_cells(const Scene& scene, const Usage& usage) {
  if (usage.focus == kBus) return cells_of_kind(scene, CellKind::ticket);
  return {scene.layers[usage.focus - 1]};
}

void Usage::find_constants(const Scene& scene) {
  constants_.reserve(scene.exprs.size());
  const auto operand = [&](ExprId id) { return id == kNone ? 0 : constants_[id]; };
  for (const Expr& node : scene.exprs) {
    std::optional<Fixed>& value = constants_.emplace_back();
    if (node.op == Op::constant) value = node.value;
    if (node.op == Op::variable && node.value >= kBuiltinCount) {
      const VariableRole& role = variables[node.value];
      if (!role.input && !role.written) value = scene.variables[node.value].start;
    }
    if (!is_plain_operator(node.op)) continue;
    const std::optional<Fixed> a = operand(node.a);
    const std::optional<Fixed> b = operand(node.b);
    const std::optional<Fixed> c = operand(node.c);
    if (a && b && c) value = checked_result(node.op, *a, *b, *c);
  }
}

std::vector<Fixed> cuts_of(Op comparison, Fixed bound) {
  if (comparison == Op::less || comparison == Op::greater_equal) return {bound};
  if (comparison == Op::less_equal || comparison == Op::greater) return {bound + 1};
  return {bound, bound + 1};
}

std::vector<std::int32_t> steps_from(const Scene& scene, const Conditions& conditions) {
  std::vector<std::int32_t> steps(scene.variables.size() + scene.actor_variables.size(),
                                  kUnrelated);
  std::int32_t round = 0;
  const auto add = [&](const Conditions& read) {
    for (const VarId id : variables_in(scene, read)) steps[id] = std::min(steps[id], round);
  };
  const std::function<bool(const Effect&)> matters = [&](const Effect& effect) {
    if (effect.target != kNone)
      return steps[variable_named(scene, scene.exprs[effect.target])] < round;
    return std::ranges::any_of(effect.body, matters) ||
           std::ranges::any_of(effect.otherwise, matters);
  };
  add(conditions);
  while (++round < kUnrelated) {
    for_each_effect(scene, [&](const Effect& effect) {
      if (!matters(effect)) return;
      add(effect.when);
      add({effect.value, effect.chance});
    });
  }
  return steps;
}

bool is_always_whole(const Scene& scene, const Usage& usage, ExprId expr) {
  bool whole = true;
  for_each_source(scene, expr,
                  [&](VarId id) { whole &= id != kNone && usage.variables[id].whole; });
  return whole;
}

}  // namespace animbus
