#include "read/unity/read_layer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "read/unity/names.h"
#include "read/unity/read_behaviours.h"
#include "read/unity/read_transitions.h"

namespace animbus::unity {
namespace {

bool shows_no_restart(const State& state) {
  const auto differs_each_time = [](const Drive& it) {
    return it.kind == Drive::Kind::add || it.kind == Drive::Kind::random;
  };
  return (state.motion->is_absent() || state.motion->is_still || state.is_posed ||
          state.speed == 0) &&
         std::ranges::none_of(state.drives, differs_each_time);
}

class LayerReader {
 public:
  LayerReader(const LayerContext& context, Layer& layer)
      : context_(context), layer_(layer), transitions_(context, layer, places_) {}

  /// False if there are no states.
  bool read(const Object& root) {
    collect(root, kNone, "", 0);
    if (layer_.states.empty()) return false;
    name_states();
    for (std::size_t i = 0; i < machines_.size(); ++i) read_default_state(i);
    for (std::size_t i = 0; i < machines_.size(); ++i) read_machine(static_cast<std::int32_t>(i));
    for (std::size_t i = 0; i < states_.size(); ++i) read_state(states_[i], layer_.states[i]);
    doubt_inner_any_states();
    return true;
  }

 private:
  struct FoundState {
    const Object* object;
    std::int32_t machine;
    /// As scripts name it, without the layer: `Combat.Idle`.
    std::string path;
  };

  /// Takes each object once, so a machine that holds itself does no harm.
  bool place(const Object& object, Destination::Kind kind, std::size_t index) {
    context_.budget.spend(1);
    return places_.emplace(object.id, Destination{kind, static_cast<std::int32_t>(index)}).second;
  }

  void note_if_elsewhere(const YamlNode& child) {
    if (!reference_in(child).guid.empty()) ++layer_.parts_elsewhere;
  }

  void collect(const Object& object, std::int32_t parent, const std::string& prefix, int depth) {
    context_.budget.check_depth(depth);
    if (!place(object, Destination::Kind::entry, machines_.size())) return;
    const auto index = static_cast<std::int32_t>(machines_.size());
    const YamlNode& name = object.fields["m_Name"];
    const std::string path = parent == kNone ? "" : prefix + fit_name(name.text());
    const std::string inner = parent == kNone ? "" : path + ".";
    machines_.push_back(&object);
    layer_.machines.push_back({.name = parent == kNone ? layer_.name : path,
                               .parent = parent,
                               .span = span_or(name, object.header)});
    const std::size_t first_state = states_.size();
    for (const YamlNode& child : object.fields["m_ChildStates"].items()) {
      note_if_elsewhere(child["m_State"]);
      const Object* state = context_.asset.find(child["m_State"], ClassId::state);
      if (state == nullptr || !place(*state, Destination::Kind::state, states_.size())) continue;
      const YamlNode& state_name = state->fields["m_Name"];
      layer_.states.push_back({.name = fit_name(state_name.text()),
                               .written = std::string(state_name.text()),
                               .id = state->id,
                               .span = span_or(state_name, state->header)});
      states_.push_back({state, index, inner + layer_.states.back().name});
    }
    for (const YamlNode& child : object.fields["m_ChildStateMachines"].items()) {
      note_if_elsewhere(child["m_StateMachine"]);
      const Object* machine = context_.asset.find(child["m_StateMachine"], ClassId::state_machine);
      if (machine != nullptr) collect(*machine, index, inner, depth + 1);
    }
    if (states_.size() > first_state) {
      layer_.machines[index].default_state = static_cast<std::int32_t>(first_state);
    }
  }

  void name_states() {
    std::unordered_map<std::string, int> uses;
    for (const State& state : layer_.states) ++uses[state.name];
    UniqueNames names;
    for (std::size_t i = 0; i < states_.size(); ++i) {
      std::string& name = layer_.states[i].name;
      name = names.claim(uses[name] > 1 ? states_[i].path : name);
    }
  }

  /// Until now, each machine's default is its first state.
  void read_default_state(std::size_t index) {
    Machine& machine = layer_.machines[index];
    const YamlNode& field = machines_[index]->fields["m_DefaultState"];
    const std::int64_t id = reference_in(field).id;
    const auto found = places_.find(local_id_in(field));
    if (found != places_.end() && found->second.kind == Destination::Kind::state) {
      machine.default_state = found->second.index;
    } else if (id != 0 && machine.default_state != kNone &&
               (local_id_in(field) != 0 || layer_.parts_elsewhere == 0)) {
      layer_.diagnostics.push_back(
          {.rule = "missing-destination",
           .span = field.span,
           .message = fmt::format("the default state{} in layer `{}` no longer exists",
                                  of_machine(machine), layer_.name),
           .help = fmt::format("set a default state in Unity; `{}` stands in for it here",
                               layer_.states[machine.default_state].name)});
    }
  }

  static std::string of_machine(const Machine& machine) {
    return machine.parent == kNone ? "" : fmt::format(" of `{}`", machine.name);
  }

  void read_machine(std::int32_t index) {
    const YamlNode& fields = machines_[index]->fields;
    Machine& machine = layer_.machines[index];
    std::vector<Drive>& drives = machine_drives_.emplace_back();
    if (machine.parent != kNone) inherit_drives(machine.parent, drives);
    read_behaviours(context_, fields["m_StateMachineBehaviours"], layer_, drives);
    machine.from_entry = transitions_.read(
        fields["m_EntryTransitions"], {.words = "Entry" + of_machine(machine), .machine = index});
    const std::vector<Transition> any_state = transitions_.read(
        fields["m_AnyStateTransitions"],
        {.words = "Any State", .machine = index, .timed = true, .is_any_state = true});
    has_inner_any_state_ |= machine.parent != kNone && !any_state.empty();
    append(layer_.any_state, any_state);

    // Unity 5 writes this table as a mapping whose keys are all `data`.
    const YamlNode& table = fields["m_StateMachineTransitions"];
    for (const YamlNode& pair : table.items()) read_after_exit(pair, index);
    for (const YamlEntry& entry : table.entries()) read_after_exit(entry.value, index);
  }

  void read_after_exit(const YamlNode& pair, std::int32_t parent) {
    const auto found = places_.find(local_id_in(pair["first"]));
    if (found == places_.end() || found->second.kind != Destination::Kind::entry) return;
    Machine& child = layer_.machines[found->second.index];
    if (child.parent != parent) return;
    child.after_exit = transitions_.read(
        pair["second"],
        {.words = fmt::format("the state machine `{}`", child.name), .machine = parent});
  }

  /// Where those of a sub-state machine apply, and in what order, is not known.
  void doubt_inner_any_states() {
    for (Transition& transition : layer_.any_state) transition.is_uncertain |= has_inner_any_state_;
  }

  /// A machine's behaviours see each state within it being entered.
  void inherit_drives(std::int32_t machine, std::vector<Drive>& drives) {
    context_.budget.spend(machine_drives_[machine].size());
    drives = machine_drives_[machine];
  }

  /// The parameter that sets a property of a state, such as `m_Speed`, if one does.
  const Parameter* parameter_for(const YamlNode& fields, const std::string& property) {
    if (!flag_in(fields[property + "ParameterActive"])) return nullptr;
    return context_.parameters.use(fields[property + "Parameter"].text());
  }

  void read_speed(const YamlNode& fields, State& state) {
    const double speed = std::abs(number_in(fields["m_Speed"], 1));
    state.speed = speed > 0 ? std::clamp(nearest_fixed(speed), Fixed{1}, kFastest) : 0;
    const Parameter* multiplier = parameter_for(fields, "m_Speed");
    if (multiplier != nullptr && multiplier->kind == Parameter::Kind::real && state.speed != 0)
      state.speed_parameter = context_.parameters.index_of(*multiplier);
  }

  void read_state(const FoundState& found, State& state) {
    const YamlNode& fields = found.object->fields;
    inherit_drives(found.machine, state.drives);
    const std::size_t behaviours_before = layer_.other_behaviours;
    read_behaviours(context_, fields["m_StateMachineBehaviours"], layer_, state.drives);
    state.has_behaviours = layer_.other_behaviours > behaviours_before;
    state.writes_defaults = number_in(fields["m_WriteDefaultValues"], 1) != 0;
    state.write_defaults_span = span_or(fields["m_WriteDefaultValues"], state.span);
    for (const char* property : {"m_Mirror", "m_CycleOffset"}) parameter_for(fields, property);
    state.is_posed = parameter_for(fields, "m_Time") != nullptr;
    state.motion = context_.motions.read(fields["m_Motion"]);
    state.unfound_motions = context_.motions.take_unfound();
    read_speed(fields, state);
    state.shows_no_restart = shows_no_restart(state);
    state.transitions =
        transitions_.read(fields["m_Transitions"], {.words = "`" + state.name + "`",
                                                    .machine = found.machine,
                                                    .timed = true,
                                                    .frozen = state.speed == 0 && !state.is_posed});
  }

  const LayerContext& context_;
  Layer& layer_;
  std::unordered_map<std::int64_t, Destination> places_;
  TransitionReader transitions_;
  /// These three run parallel to the layer's.
  std::vector<const Object*> machines_;
  std::vector<FoundState> states_;
  std::vector<std::vector<Drive>> machine_drives_;
  bool has_inner_any_state_ = false;
};

}  // namespace

std::optional<Layer> read_layer(const LayerContext& context, const Object& root, std::string name,
                                Span span) {
  Layer layer{.name = std::move(name), .span = span};
  if (!LayerReader(context, layer).read(root)) return std::nullopt;
  return layer;
}

}  // namespace animbus::unity
