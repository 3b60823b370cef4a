#include "read/unity/build_scene.h"

#include "model/keys.h"
#include "read/unity/build_layer.h"
#include "read/unity/terms.h"

namespace animbus::unity {
namespace {

constexpr Origin kController = {
    .has_only_phases = true,
    .is_scripted = true,
    .stage = "layer",
    .phase = "state",
    .road = "transition",
    .any_phase = "Any State",
    .entry = "Entry",
    .to_correct = "correct its conditions, or delete it",
    .to_restart = "delete it, or tick Can Transition To Self",
    .to_stop_restarts =
        "untick Can Transition To Self in the transition's Settings, or use a trigger",
    .to_delay_a_rival = "give the other a condition, or a later exit time",
    .to_outrank_a_rival =
        "move it above the other in the Inspector, or narrow the other's conditions",
    .to_narrow_an_earlier_list = "narrow the other's conditions: Any State is looked at first",
    .to_clear_a_trigger = "call ResetTrigger on entering the state that listens for it",
};

enum OwnCell : CellId { kTicket, kStage };

void add_cells(std::span<const Layer* const> layers, SceneBuilder& builder) {
  UniqueNames names;
  for (const Layer* layer : layers) names.claim(layer->name);
  const Span span = layers.front()->span;
  builder.add(Cell{.name = names.claim("start") == "start" ? "start" : names.claim("begin"),
                   .kind = CellKind::ticket,
                   .span = span});
  for (const Layer* layer : layers) {
    builder.add(Cell{.name = layer->name,
                     .kind = layer == layers.front() ? CellKind::stage : CellKind::layer,
                     .own_ignitions = true,
                     .span = layer->span});
  }
  builder.add(Road{.from_cell = kTicket, .to_cell = kStage, .span = span});
}

void fire_triggers_that_start_set(const std::vector<Parameter>& parameters, SceneDraft& draft) {
  const Span span = draft.scene.span;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].kind != Parameter::Kind::trigger || parameters[i].start == 0) continue;
    draft.scene.cells[kTicket].hooks.on_enter.push_back(
        {.kind = Effect::Kind::fire,
         .target = draft.builder.variable(variable_of(i), span),
         .span = span});
  }
}

}  // namespace

BuiltScene build_scene(std::span<const Layer* const> layers,
                       const std::vector<Parameter>& parameters, Purpose purpose,
                       SizeLimit& budget) {
  budget.spend(parameters.size());
  BuiltScene built{{.name = layers.front()->name,
                    .origin = &kController,
                    .span = layers.front()->span,
                    .endless = true,
                    .frame = kFrame,
                    .source_clock_is_unknown = purpose == Purpose::lint}};
  SceneDraft draft(built.scene, parameters, purpose, budget);
  add_cells(layers, draft.builder);
  fire_triggers_that_start_set(parameters, draft);
  CellId cell = kStage;
  for (const Layer* layer : layers) {
    if (!build_layer(*layer, cell++, draft)) built.roughly_routed.push_back(layer->name);
  }
  assign_keys(built.scene);
  draft.builder.settle_cast();
  built.scene.scenarios = {draft.builder.plain_scenario("default", built.scene.span)};
  return built;
}

}  // namespace animbus::unity
