#include "analysis/slices.h"

#include <numeric>

#include "model/builder.h"
#include "model/walk.h"

namespace animbus {
namespace {

std::vector<MachineId> all_machines(const Scene& scene) {
  std::vector<MachineId> all(scene.machine_count());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

bool can_be_cut(const Scene& scene, const Road& fading) {
  const auto any_is_immediate = [&](const std::vector<RoadId>& roads) {
    return std::ranges::any_of(roads, [&](RoadId id) { return scene.roads[id].immediate; });
  };
  return fading.interrupted_by != Interruption::none ||
         any_is_immediate(scene.cells[fading.from_cell].from_any) ||
         (scene.machine_of(fading) == kBus && any_is_immediate(scene.from_any));
}

}  // namespace

Influences::Influences(const Scene& scene, const std::vector<bool>& inputs)
    : scene_(scene), inputs_(inputs) {
  survey();
  if (!scene.endless || !cells_of_kind(scene, CellKind::depot).empty()) enders_.push_back(kBus);
}

Influences::Influences(const Scene& scene, const Scenario& scenario) : scene_(scene) {
  survey();
  enders_.push_back(kBus);
  const auto note = [&](const Effect& effect) {
    for (const ExprId part : effect.when) add_reads(needs_[kBus], part);
    for (const ExprId part : {effect.value, effect.chance}) add_reads(needs_[kBus], part);
  };
  for_each_effect(scenario.each_loop, note);
  if (scenario.timeline) {
    for_each_action(*scenario.timeline, [&](const Action& action) {
      for_each_effect(action.effects, note);
      add_reads(needs_[kBus], action.seconds);
      for (const Move& move : action.moves) {
        add_reads(needs_[kBus], move.amount);
        needs_[kBus].variables.push_back(move.target);
      }
    });
  }
  note_stops(scenario);
}

void Influences::survey() {
  const std::size_t variables = scene_.variables.size() + scene_.actor_variables.size();
  inputs_.resize(variables);
  drifting_.resize(variables);
  writers_.resize(variables);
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
      if (variable_at(scene_, id).trigger) add_once(writers_[id], scene_.machine_of(road));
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

// Another machine's stop, or its turn, makes a machine look once more. That changes nothing unless
// a look has effects, rolls a chance, or may find what the one before did not.
void Influences::note_stops(const Scenario& scenario) {
  for (const VarId clock : {kTime, kPhaseTime, kProgress}) drifting_[clock] = true;
  const std::vector<MachineId> all = all_machines(scene_);
  const auto needs_all = [&](MachineId machine) { needs_[machine].machines = all; };
  if (scenario.timeline) {
    for_each_action(*scenario.timeline, [&](const Action& action) {
      for (const Move& move : action.moves) {
        drifting_[move.target] = true;
        // Where it is clamped, or ends the run, it matters in which steps it moves.
        if (action.kind == Action::Kind::by || move.target == kIntegrity) needs_all(kBus);
      }
    });
  }
  const auto any_drifts = [&](const Conditions& parts) {
    return std::ranges::any_of(parts, [&](ExprId part) { return drifts(part); });
  };
  for (const Cell& cell : scene_.cells) {
    if (!cell.hooks.on_update.empty()) needs_all(cell.machine);
  }
  for (const Phase& phase : scene_.phases) {
    if (!phase.hooks.on_update.empty() || any_drifts({phase.live_speed, phase.live_length}))
      needs_all(scene_.machine_of(phase));
  }
  for (const Road& road : scene_.roads) {
    const bool is_tried_in_loops =
        road.immediate || road.exit_time.has_value() || road.can_be_cut_by_source();
    const bool may_differ = road.chance != kNone || any_drifts(road.when) || drifts(road.weight);
    // A fade bars in its first instant what a look at any later stop may take.
    const bool may_wait_for_a_stop = road.fades() && scene_.frame == 0 && can_be_cut(scene_, road);
    if ((is_tried_in_loops && may_differ) || may_wait_for_a_stop)
      needs_all(scene_.machine_of(road));
  }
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
    if (drifts(part)) needs.machines = all_machines(scene_);
  }
  return closure(needs);
}

Machines Influences::around_variable(VarId variable) const { return closure({{variable}, {kBus}}); }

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
