#include "analysis/slices.h"

#include <numeric>

#include "analysis/bounds.h"
#include "model/builder.h"
#include "model/walk.h"

namespace animbus {
namespace {

std::vector<MachineId> all_machines(const Scene& scene) {
  std::vector<MachineId> all(scene.machine_count());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace

Influences::Influences(const Scene& scene, const Usage& usage) : scene_(scene) {
  // Machines can answer each other through an input that their effects write.
  for (const VariableRole& role : usage.variables) inputs_.push_back(role.input && !role.written);
  survey();
  if (!scene.endless || !cells_of_kind(scene, CellKind::depot).empty()) enders_.push_back(kBus);
}

Influences::Influences(const Scene& scene, const Scenario& scenario) : scene_(scene) {
  survey();
  enders_.push_back(kBus);
  note_scenario(scenario);
  note_overflows(scenario);
  note_stops(scenario);
  for (Needs& needs : needs_) {
    sort_unique(needs.variables);
    sort_unique(needs.machines);
  }
}

// What the scenario does counts as the bus's doing.
void Influences::note_scenario(const Scenario& scenario) {
  Needs& needs = needs_[kBus];
  const auto note = [&](const Effect& effect) {
    for (const ExprId part : effect.when) add_reads(needs, part);
    for (const ExprId part : {effect.value, effect.chance}) add_reads(needs, part);
    if (effect.target == kNone) return;
    add_reads(needs, scene_.exprs[effect.target].a);
    add_once(writers_[variable_named(scene_, scene_.exprs[effect.target])], kBus);
  };
  for_each_effect(scenario.each_loop, note);
  if (!scenario.timeline) return;
  for_each_action(*scenario.timeline, [&](const Action& action) {
    for_each_effect(action.effects, note);
    add_reads(needs, action.seconds);
    for (const Move& move : action.moves) {
      add_reads(needs, move.amount);
      needs.variables.push_back(move.target);
      add_once(writers_[move.target], kBus);
    }
  });
}

// Whether a write overflows depends on all the others to that variable.
void Influences::note_overflows(const Scenario& scenario) {
  const Program program = compile(scene_, scenario);
  const Bounds bounds(program, {});
  for (const Instruction& write : program.instructions) {
    if (write.target == kNone || write.arithmetic == Instruction::Arithmetic::assign ||
        !bounds.may_fault(write))
      continue;
    const VarId target = program.variable_in(write.target);
    for (const MachineId writer : writers_[target]) needs_[writer].variables.push_back(target);
  }
}

void Influences::survey() {
  const std::size_t variables = scene_.variables.size() + scene_.actor_variables.size();
  inputs_.resize(variables);
  drifting_.resize(variables);
  writers_.resize(variables);
  users_.resize(variables);
  needs_.resize(scene_.machine_count());
  machine_named_.resize(scene_.symbols.size());
  for (const Cell& cell : scene_.cells) machine_named_[cell.symbol] = cell.machine;
  const auto machine_at = [&](Whereabouts where) {
    return where.cell == kNone ? kBus : scene_.cells[where.cell].machine;
  };
  const std::vector<bool> only_watches = nodes_of_promises(scene_);
  for_each_expression(scene_, [&](ExprId root, Whereabouts where) {
    if (!only_watches[root]) add_reads(needs_[machine_at(where)], root);
  });
  // Every look tests these, with the bus's own built-in variables.
  for (Needs& needs : needs_) {
    for (const ExprId part : scene_.always) add_reads(needs, part);
    if (!scene_.always.empty()) needs.machines.push_back(kBus);
  }
  for_each_list(scene_, [&](const Effects& list, Whereabouts where) {
    for_each_effect(list, [&](const Effect& effect) {
      if (can_end_a_run(scene_, effect)) add_once(enders_, machine_at(where));
      if (effect.target != kNone)
        add_once(writers_[variable_named(scene_, scene_.exprs[effect.target])], machine_at(where));
    });
  });
  for (const Road& road : scene_.roads) {
    for (const VarId id : variables_in(scene_, road.when)) {
      if (!variable_at(scene_, id).trigger) continue;
      add_once(writers_[id], scene_.machine_of(road));
      add_once(users_[id], scene_.machine_of(road));
    }
  }
  writers_[kTotalLoops] = {kBus};
}

void Influences::add_reads(Needs& needs, ExprId expr) const {
  for_each_node(scene_, expr, [&](ExprId id) {
    const Expr& node = scene_.exprs[id];
    if (node.op == Op::at_other) needs.machines.push_back(machine_named_[node.value]);
    if (const VarId read = variable_named(scene_, node); read != kNone && !inputs_[read])
      needs.variables.push_back(read);
  });
}

bool Influences::drifts(ExprId expr) const {
  return std::ranges::any_of(variables_in(scene_, {expr}), [&](VarId id) { return drifting_[id]; });
}

bool Influences::reads_shared_trigger(ExprId expr, MachineId asker) const {
  return std::ranges::any_of(variables_in(scene_, {expr}), [&](VarId id) {
    return std::ssize(users_[id]) > (contains(users_[id], asker) ? 1 : 0);
  });
}

bool Influences::waits_for_clearing(ExprId condition, MachineId asker) const {
  const Expr& node = scene_.exprs[condition];
  if (node.op == Op::logical_and || node.op == Op::logical_or)
    return waits_for_clearing(node.a, asker) || waits_for_clearing(node.b, asker);
  return node.op != Op::variable && reads_shared_trigger(condition, asker);
}

// Another machine's stop, or its turn, makes a machine look once more. That changes nothing unless
// a look has effects, rolls a chance, or may find what the one before did not.
void Influences::note_stops(const Scenario& scenario) {
  for (const VarId clock : {kTime, kPhaseTime, kProgress}) drifting_[clock] = true;
  const std::vector<MachineId> all = all_machines(scene_);
  const auto needs_all = [&](MachineId machine) { needs_[machine].machines = all; };
  if (scenario.timeline) {
    for_each_action(*scenario.timeline, [&](const Action& action) {
      // It is tested at any machine's stop, and its end makes them all look.
      if (action.kind == Action::Kind::wait_until) needs_all(kBus);
      for (const Move& move : action.moves) {
        drifting_[move.target] = true;
        // Where it is clamped, or ends the run, it matters in which steps it moves.
        if (action.kind == Action::Kind::by || move.target == kIntegrity) needs_all(kBus);
      }
    });
  }
  const auto may_change = [&](const Conditions& parts, MachineId asker) {
    return std::ranges::any_of(
        parts, [&](ExprId part) { return drifts(part) || waits_for_clearing(part, asker); });
  };
  for (const ExprId part : scene_.always) {
    if (drifts(part) || reads_shared_trigger(part, kBus)) needs_all(kBus);
  }
  for (const Cell& cell : scene_.cells) {
    if (!cell.hooks.on_update.empty()) needs_all(cell.machine);
  }
  for (const Phase& phase : scene_.phases) {
    if (!phase.hooks.on_update.empty() || drifts(phase.live_speed) || drifts(phase.live_length))
      needs_all(scene_.machine_of(phase));
  }
  Machines keeps_sources(all.size());
  for (const Road& road : scene_.roads) {
    if (road.can_be_cut_by_source()) keeps_sources[scene_.machine_of(road)] = true;
  }
  for (const Road& road : scene_.roads) {
    const MachineId machine = scene_.machine_of(road);
    const bool is_tried_within_loops = road.immediate || road.cuts_fades ||
                                       road.exit_time.value_or(0) % kOne != 0 ||
                                       (road.from_phase != kNone && keeps_sources[machine]);
    const bool may_open_unseen =
        road.immediate && (may_change(road.when, machine) || drifts(road.weight) ||
                           reads_shared_trigger(road.weight, machine));
    if ((is_tried_within_loops && road.chance != kNone) || may_open_unseen) needs_all(machine);
  }
}

void Influences::add_needs(MachineId machine, const std::vector<MachineId>& others) {
  append(needs_[machine].machines, others);
}

Machines Influences::closure(const Needs& first) const {
  Machines found(needs_.size());
  std::vector<const Needs*> pending = {&first};
  const auto add = [&](const std::vector<MachineId>& machines) {
    for (const MachineId machine : machines) {
      if (!found[machine]) pending.push_back(&needs_[machine]);
      found[machine] = true;
    }
  };
  add(enders_);
  while (!pending.empty()) {
    const Needs& needs = *pending.back();
    pending.pop_back();
    add(needs.machines);
    for (const VarId variable : needs.variables) add(writers_[variable]);
  }
  return found;
}

Machines Influences::around(MachineId machine) const { return closure({.machines = {machine}}); }

Machines Influences::around(const Conditions& conditions) const {
  Needs needs = {.machines = {kBus}};
  for (const ExprId part : conditions) {
    add_reads(needs, part);
    // Even in the open world, a trigger that is used up is clear at the rest.
    for (const VarId id : variables_in(scene_, {part})) append(needs.machines, users_[id]);
    if (drifts(part)) needs.machines = all_machines(scene_);
  }
  return closure(needs);
}

Machines Influences::around_variable(VarId variable) const { return closure({{variable}, {kBus}}); }

// A promise is tested before the roads of every machine, too. That shows nothing new, unless a
// layer has yet to take its turn or a trigger has yet to be cleared.
Machines Influences::around_promise(const Promise& promise) const {
  const Conditions conditions = promise.conditions();
  Machines found = around(conditions);
  if (promise.after.empty() || !contains(found, false)) return found;
  Needs needs;
  for (const ExprId part : conditions) {
    add_reads(needs, part);
    if (reads_shared_trigger(part, kBus)) return Machines(found.size(), true);
  }
  std::vector<MachineId> sources = needs.machines;
  for (const VarId id : needs.variables) {
    append(sources, writers_[id]);
    if (id < kBuiltinCount) sources.push_back(kBus);
  }
  sort_unique(sources);
  if (sources.size() < 2) return found;
  for (MachineId earlier = kBus; earlier < sources.back(); ++earlier)
    needs.machines.push_back(earlier);
  return closure(needs);
}

Slice::Slice(const Scene& whole, const Machines& kept)
    : scene(whole), machines(kept.size(), kNone) {
  scene.cells.clear();
  scene.layers.clear();
  scene.phases.clear();
  scene.roads.clear();
  scene.from_any.clear();
  SceneBuilder builder(scene);
  if (!kept[kBus]) {
    builder.add(Cell{.kind = CellKind::ticket, .span = whole.span});
    for (Scenario& scenario : scene.scenarios) scenario.ticket = kNone;
  }
  std::vector<CellId> cell_ids(whole.cells.size(), kNone);
  std::vector<PhaseId> phase_ids(whole.phases.size(), kNone);
  for (CellId id = 0; id < std::ssize(whole.cells); ++id) {
    const Cell& original = whole.cells[id];
    if (!kept[original.machine]) continue;
    Cell cell = original;
    for (auto* list : {&cell.roads, &cell.from_any, &cell.phases}) list->clear();
    const bool stands_in = !kept[kBus] && scene.cells.size() == 1;
    if (stands_in) std::tie(cell.kind, cell.machine) = std::pair(CellKind::stage, kBus);
    Cell& added = scene.cells[cell_ids[id] = builder.add(std::move(cell))];
    added.kind = original.kind;
    machines[original.machine] = added.machine;
    for (const PhaseId old : original.phases) {
      Phase phase = whole.phases[old];
      phase.stage = cell_ids[id];
      phase.roads.clear();
      phase_ids[old] = builder.add(std::move(phase));
      phases.push_back(old);
    }
    for (PhaseId& ignition : added.ignitions) ignition = phase_ids[ignition];
  }
  if (!kept[kBus]) {
    builder.add(Road{.from_cell = 0, .to_cell = 1, .span = scene.cells[1].span});
    roads.push_back(kNone);
  }
  for (RoadId id = 0; id < std::ssize(whole.roads); ++id) {
    Road road = whole.roads[id];
    if (!kept[whole.machine_of(road)]) continue;
    for (CellId* cell : {&road.from_cell, &road.to_cell}) {
      if (*cell != kNone) *cell = cell_ids[*cell];
    }
    for (PhaseId* phase : {&road.from_phase, &road.to_phase}) {
      if (*phase != kNone) *phase = phase_ids[*phase];
    }
    builder.add(std::move(road));
    roads.push_back(id);
  }
}

}  // namespace animbus
