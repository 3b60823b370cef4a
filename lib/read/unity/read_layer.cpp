#include "read/unity/read_layer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/text.h"
#include "read/unity/names.h"
#include "read/unity/read_transitions.h"

namespace animbus::unity {
namespace {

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
    summarise();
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
      const Object* state = context_.asset.find(child["m_State"], ClassId::state);
      if (state == nullptr || !place(*state, Destination::Kind::state, states_.size())) continue;
      const YamlNode& state_name = state->fields["m_Name"];
      layer_.states.push_back(
          {.name = fit_name(state_name.text()), .span = span_or(state_name, state->header)});
      states_.push_back({state, index, inner + layer_.states.back().name});
    }
    for (const YamlNode& child : object.fields["m_ChildStateMachines"].items()) {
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
    const auto found = places_.find(id);
    if (found != places_.end() && found->second.kind == Destination::Kind::state) {
      machine.default_state = found->second.index;
    } else if (id != 0 && machine.default_state != kNone) {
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
    behaviours_ += read_behaviours(context_, fields["m_StateMachineBehaviours"]);
    machine.from_entry = transitions_.read(
        fields["m_EntryTransitions"], {.words = "Entry" + of_machine(machine), .machine = index});
    const std::vector<Transition> any_state = transitions_.read(
        fields["m_AnyStateTransitions"], {.words = "Any State", .machine = index, .timed = true});
    append(layer_.any_state, any_state);

    // Unity 5 writes this table as a mapping whose keys are all `data`.
    const YamlNode& table = fields["m_StateMachineTransitions"];
    for (const YamlNode& pair : table.items()) read_after_exit(pair, index);
    for (const YamlEntry& entry : table.entries()) read_after_exit(entry.value, index);
  }

  void read_after_exit(const YamlNode& pair, std::int32_t parent) {
    const auto found = places_.find(reference_in(pair["first"]).id);
    if (found == places_.end() || found->second.kind != Destination::Kind::entry) return;
    Machine& child = layer_.machines[found->second.index];
    if (child.parent != parent) return;
    child.after_exit = transitions_.read(
        pair["second"],
        {.words = fmt::format("the state machine `{}`", child.name), .machine = parent});
  }

  /// The parameter that drives a property of a state, such as `m_Speed`, if one does.
  const Parameter* driver(const YamlNode& fields, const std::string& property) {
    if (!flag_in(fields[property + "ParameterActive"])) return nullptr;
    return context_.parameters.use(fields[property + "Parameter"].text());
  }

  void read_state(const FoundState& found, State& state) {
    const YamlNode& fields = found.object->fields;
    behaviours_ += read_behaviours(context_, fields["m_StateMachineBehaviours"]);
    for (const char* property : {"m_Mirror", "m_CycleOffset", "m_Time"}) driver(fields, property);

    const Motion& motion = context_.motions.read(fields["m_Motion"]);
    state.clip = motion.clip;
    state.seconds = motion.seconds;
    state.length_assumed = motion.length != Motion::Length::known;
    if (motion.length == Motion::Length::unread) unread_.push_back(state.name);
    if (motion.length == Motion::Length::blended) blended_.push_back(state.name);

    double speed = number_in(fields["m_Speed"], 1);
    if (const Parameter* multiplier = driver(fields, "m_Speed")) {
      if (multiplier->start != 0) speed *= to_double(multiplier->start);
      driven_.push_back(state.name);
    }
    // A loop of the shortest clip must still take time.
    constexpr Fixed kFastest = 1000 * kOne;
    const bool frozen = speed == 0 || std::isnan(speed);
    if (!frozen) state.speed = std::clamp(nearest_fixed(std::abs(speed)), Fixed{1}, kFastest);

    state.transitions = transitions_.read(fields["m_Transitions"], {.words = "`" + state.name + "`",
                                                                    .machine = found.machine,
                                                                    .timed = true,
                                                                    .frozen = frozen});
  }

  void summarise() {
    const auto assume = [&](const std::vector<std::string>& states, std::string_view what) {
      if (states.empty()) return;
      layer_.assumed.push_back(fmt::format("assumed {}: {}", what, some_of(states)));
    };
    assume(unread_, "1 s for clips that are in a model or were not found");
    assume(blended_, "the mean length of its clips for a blend tree");
    assume(driven_, "a speed parameter's default, or 1 if that is 0");

    const auto leave_out = [&](std::string_view prefix, std::size_t count, std::string_view noun) {
      if (count > 0) layer_.left_out.push_back(std::string(prefix) + counted(count, noun));
    };
    leave_out("interruption of ", transitions_.interruptible(), "transition");
    leave_out("", transitions_.with_offset(), "transition offset");
    leave_out("", behaviours_, "behaviour");
  }

  const LayerContext& context_;
  Layer& layer_;
  std::unordered_map<std::int64_t, Destination> places_;
  TransitionReader transitions_;
  /// These two run parallel to the layer's.
  std::vector<const Object*> machines_;
  std::vector<FoundState> states_;
  /// Names of states.
  std::vector<std::string> unread_;
  std::vector<std::string> blended_;
  std::vector<std::string> driven_;
  std::size_t behaviours_ = 0;
};

}  // namespace

std::optional<Layer> read_layer(const LayerContext& context, const Object& root, std::string name,
                                Span span) {
  Layer layer{.name = std::move(name), .span = span};
  if (!LayerReader(context, layer).read(root)) return std::nullopt;
  return layer;
}

std::size_t read_behaviours(const LayerContext& context, const YamlNode& list) {
  std::size_t count = 0;
  for (const YamlNode& reference : list.items()) {
    const Object* behaviour = context.asset.find(reference_in(reference).id);
    if (behaviour == nullptr) continue;
    context.budget.spend(1);
    context.parameters.use_all_named_in(behaviour->fields);
    ++count;
  }
  return count;
}

}  // namespace animbus::unity
