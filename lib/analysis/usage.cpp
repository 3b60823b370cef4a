#include "analysis/usage.h"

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
    if (value == kNone) return;
    const Expr& node = scene_.exprs[value];
    if (node.type != Type::number || node.op == Op::floor || node.op == Op::count ||
        node.op == Op::randint) {
      return;
    }
    if (const VarId source = variable_named(scene_, node); source != kNone) {
      feeds_[source].push_back(target);
    } else if (node.op == Op::divide || node.op == Op::uniform ||
               (node.op == Op::constant && !is_whole(node.value))) {
      uses_[target].whole = false;
    } else {
      for (const ExprId operand : {node.a, node.b, node.c}) note_value(target, operand);
    }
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
    const bool may_be = it.whole || (id >= kBuiltinCount && !uses[id].input);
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

void mark_scenario_writes(const Scene& scene, const Scenario& scenario,
                          std::vector<VariableRole>& uses) {
  for (const Setting& setting : scenario.set) uses[setting.variable].input = true;
  for_each_scenario_effect(scenario, [&](const Effect& effect) {
    if (effect.target == kNone) return;
    uses[variable_named(scene, scene.exprs[effect.target])].input = true;
  });
  if (!scenario.timeline) return;
  for_each_action(*scenario.timeline, [&](const Action& action) {
    for (const Move& move : action.moves) uses[move.target].input = true;
  });
}

std::optional<Fixed> literal_of(const Scene& scene, ExprId id) {
  const Expr& node = scene.exprs[id];
  if (node.op == Op::constant) return node.value;
  if (node.op == Op::negate && scene.exprs[node.a].op == Op::constant) {
    return -scene.exprs[node.a].value;
  }
  return std::nullopt;
}

void mark_reads(const Scene& scene, ExprId id, std::optional<Fixed> compared_with,
                std::vector<VariableRole>& uses) {
  if (id == kNone) return;
  const Expr& node = scene.exprs[id];
  if (const VarId variable = variable_named(scene, node); variable != kNone) {
    uses[variable].read = true;
    ++uses[variable].reads;
    if (compared_with) uses[variable].thresholds.push_back(*compared_with);
    if (!compared_with && node.type == Type::number) uses[variable].read_exactly = true;
  }
  const bool compares = is_comparison(node.op);
  mark_reads(scene, node.a, compares ? literal_of(scene, node.b) : std::nullopt, uses);
  mark_reads(scene, node.b, compares ? literal_of(scene, node.a) : std::nullopt, uses);
  mark_reads(scene, node.c, std::nullopt, uses);
}

}  // namespace

CastChanges cast_changes_of(const Scenario& scenario) {
  CastChanges changes;
  for_each_scenario_effect(scenario, [&](const Effect& it) { note_cast_change(it, changes); });
  return changes;
}

Usage::Usage(const Scene& scene)
    : variables(scene.variables.size() + scene.actor_variables.size()) {
  for (VarId id = 0; id < static_cast<VarId>(variables.size()); ++id) {
    variables[id].input = variable_at(scene, id).input || variable_at(scene, id).trigger;
  }
  for (const VarId id : {kCurrentSpeed, kIntegrity, kRcActive}) variables[id].input = true;
  for (const Scenario& scenario : scene.scenarios) {
    mark_scenario_writes(scene, scenario, variables);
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
  for_each_expression(scene, [&](ExprId root, Whereabouts /*where*/) {
    mark_reads(scene, root, std::nullopt, variables);
  });
  for (VariableRole& role : variables) {
    std::vector<Fixed>& all = role.thresholds;
    sort_unique(all);
  }
  find_whole_variables(scene, variables);
}

}  // namespace animbus
