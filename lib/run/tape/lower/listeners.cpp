#include "run/tape/lower/listeners.h"

#include "model/walk.h"

namespace animbus::tape {

Listeners::Listeners(const Program& program)
    : program_(program),
      of_variables_(program.ranges.size()),
      of_places_(program.scene->machine_count()),
      restless_(of_places_.size()),
      roads_(of_places_.size()) {
  const Scene& scene = *program.scene;
  for (RoadId id = 0; id < std::ssize(scene.roads); ++id)
    roads_[scene.machine_of(scene.roads[id])].push_back(id);
  for (const Phase& phase : scene.phases) {
    const MachineId machine = scene.machine_of(phase);
    if (phase.is_live() && phase.play.per_actor)
      add_once(of_variables_[kActorCount].paces, machine);
    restless_[machine].looks |=
        !phase.hooks.on_update.empty() || !scene.cells[phase.stage].hooks.on_update.empty();
    for (const ExprId live : {phase.live_speed, phase.live_length})
      listen(machine, live, Reader::pace);
  }
  if (scene.layers.empty()) return;
  for (MachineId machine = 0; machine < scene.machine_count(); ++machine) {
    for (const ExprId part : scene.always) listen(machine, part, Reader::always);
    for (const RoadId id : roads_[machine]) {
      const Road& road = scene.roads[id];
      // In a fade, any road may be due by the source's clock.
      if (!road.immediate && !road.exit_time && !program.keeps_sources) continue;
      restless_[machine].looks |= road.chance != kNone;
      for (const ExprId part : road.when) listen(machine, part, Reader::look);
      listen(machine, road.weight, Reader::look);
    }
  }
}

void Listeners::listen(MachineId machine, ExprId expr, Reader reader) {
  const Scene& scene = *program_.scene;
  const bool paces = reader == Reader::pace;
  bool& is_restless = paces ? restless_[machine].paces : restless_[machine].looks;
  const auto join = [&](Audience& audience) {
    add_once(paces ? audience.paces : audience.looks, machine);
  };
  for_each_node(scene, expr, [&](ExprId id) {
    const Node& node = program_.nodes[id];
    const auto variable = static_cast<VarId>(node.value);
    if (node.op == Op::at_other) {
      join(of_places_[scene.cells[node.value].machine]);
    } else if (reads_actors(node.op)) {
      // Going through them costs work at every look.
      is_restless |= goes_through_actors(node.op);
      join(of_variables_[kActorCount]);
    } else if (node.op != Op::variable) {
      is_restless |= node.op >= Op::randint;
    } else if (is_timer(variable) || variable == kTotalLoops) {
      is_restless = true;
    } else if (contains(kOwnBuiltins, variable)) {
      // They change only in the machine's own turn; but `always` reads those of the bus.
      is_restless |= reader == Reader::always;
    } else {
      // A layer reads a trigger in `always` as the bus does, which may use it untold.
      is_restless |= reader == Reader::always && scene.variables[variable].trigger;
      join(of_variables_[variable]);
    }
  });
}

}  // namespace animbus::tape
