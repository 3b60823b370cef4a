#include "read/unity/read_transitions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace animbus::unity {
namespace {

/// Keeps what a duration or an exit time is multiplied into within a scene's numbers.
constexpr Fixed kLongestTiming = 100'000 * kOne;

bool is_soloed(const Object* transition) {
  return flag_in(transition->fields["m_Solo"]) && !flag_in(transition->fields["m_Mute"]);
}

Interruption interruption_in(const YamlNode& field) {
  using enum Interruption;
  constexpr std::array kByCode = {none, source, target, source_then_target, target_then_source};
  const double code = number_in(field);
  if (code >= 0 && code < static_cast<double>(kByCode.size()))
    return kByCode.at(static_cast<std::size_t>(code));
  refuse_code(field, "m_InterruptionSource", field.span);
}

void read_timing(const YamlNode& fields, Transition& transition) {
  const Fixed duration = std::clamp(nearest_fixed(number_in(fields["m_TransitionDuration"])),
                                    Fixed{0}, kLongestTiming);
  const bool is_fixed = flag_in(fields["m_HasFixedDuration"]);
  transition.seconds = std::max(kFrame, is_fixed ? duration : 0);
  transition.share = is_fixed ? 0 : duration;
  transition.to_self = number_in(fields["m_CanTransitionToSelf"], 1) != 0;
  if (flag_in(fields["m_HasExitTime"])) {
    // A state begins at 0, so it first crosses 0 as its second loop begins.
    const double time = number_in(fields["m_ExitTime"]);
    transition.exit_time =
        time > 0 ? std::clamp(nearest_fixed(time), Fixed{1}, kLongestTiming) : kOne;
    // Dragging the marker to the left leaves such numbers as 0.000000002.
    if (nearest_fixed(time) == 0)
      transition.zero_exit_time = span_or(fields["m_ExitTime"], transition.span);
  }
  transition.offset =
      std::clamp(nearest_fixed(number_in(fields["m_TransitionOffset"])), Fixed{0}, kOne);
  if (!transition.has_duration()) return;
  transition.interrupted_by = interruption_in(fields["m_InterruptionSource"]);
  transition.ordered = number_in(fields["m_OrderedInterruption"], 1) != 0;
}

/// Whether Solo on a muted transition still silences the others is not known.
bool has_muted_solo(const Asset& asset, const YamlNode& list) {
  return std::ranges::any_of(list.items(), [&](const YamlNode& reference) {
    const Object* object = asset.find(reference, ClassId::state_transition);
    return object != nullptr && flag_in(object->fields["m_Solo"]) && !is_soloed(object);
  });
}

}  // namespace

std::vector<Transition> TransitionReader::read(const YamlNode& list, const Origin& origin) {
  std::vector<Transition> transitions;
  const bool may_be_silenced = origin.is_any_state && has_muted_solo(context_.asset, list);
  for (const Object* object : unmuted(list, origin)) {
    const std::optional<Destination> to = find_destination(*object, origin);
    Transition transition{.name = fit_name(object->fields["m_Name"].text()),
                          .is_uncertain = may_be_silenced && !is_soloed(object),
                          .span = object->header};
    transition.words = fmt::format("the transition {}from {}{} in layer `{}`",
                                   transition.name.empty() ? "" : "`" + transition.name + "` ",
                                   origin.words, to ? " to " + words_for(*to) : "", layer_.name);
    read_conditions(*object, transition);
    if (!to) continue;
    transition.to = *to;
    if (origin.timed) {
      read_timing(object->fields, transition);
      check_timing(*object, origin, transition);
    }
    transitions.push_back(std::move(transition));
  }
  return transitions;
}

std::vector<const Object*> TransitionReader::unmuted(const YamlNode& list, const Origin& origin) {
  std::vector<const Object*> objects;
  for (const YamlNode& reference : list.items()) {
    const ClassId type = origin.timed ? ClassId::state_transition : ClassId::plain_transition;
    if (const Object* object = context_.asset.find(reference, type)) {
      objects.push_back(object);
      // A muted transition uses its parameters too.
      const auto conditions = object->fields["m_Conditions"].items();
      context_.budget.spend(1 + conditions.size());
      for (const YamlNode& test : conditions) {
        context_.parameters.use(test["m_ConditionEvent"].text());
      }
    } else if (reference_in(reference).id != 0 && !is_left_out(reference)) {
      layer_.diagnostics.push_back(
          {.rule = "missing-destination",
           .span = reference.span,
           .message = fmt::format("a transition from {} in layer `{}` is missing from the file",
                                  origin.words, layer_.name),
           .help = "a merge may have lost it; draw it again in Unity, and delete this line"});
    }
  }
  const bool has_solo = std::ranges::any_of(objects, is_soloed);
  std::erase_if(objects, [&](const Object* object) {
    return has_solo ? !is_soloed(object) : flag_in(object->fields["m_Mute"]);
  });
  return objects;
}

std::optional<Destination> TransitionReader::find_destination(const Object& object,
                                                              const Origin& origin) {
  if (flag_in(object.fields["m_IsExit"])) {
    return Destination{Destination::Kind::exit, origin.machine};
  }
  const YamlNode& state = object.fields["m_DstState"];
  const YamlNode& machine = object.fields["m_DstStateMachine"];
  const bool to_machine = reference_in(state).id == 0 && reference_in(machine).id != 0;
  const YamlNode& field = to_machine ? machine : state;
  const std::int64_t id = reference_in(field).id;

  std::string fault = "has no destination";
  if (is_left_out(field)) return std::nullopt;
  if (local_id_in(field) != id) {
    fault = fmt::format("leads to a {} in another file", to_machine ? "state machine" : "state");
  } else if (const auto found = places_.find(id); found != places_.end()) {
    const Destination to = found->second;
    if (to.kind == Destination::Kind::state || layer_.machines[to.index].default_state != kNone) {
      return to;
    }
    fault = fmt::format("leads to {}, which has no states", words_for(to));
  } else if (const Object* stray = context_.asset.find(id)) {
    fault =
        fmt::format("leads to `{}`, which is not in this layer", stray->fields["m_Name"].text());
  } else if (id != 0) {
    fault =
        fmt::format("leads to a {} that no longer exists", to_machine ? "state machine" : "state");
  }
  layer_.diagnostics.push_back({.rule = "missing-destination",
                                .span = span_or(field, object.header),
                                .message = fmt::format("a transition from {} in layer `{}` {}",
                                                       origin.words, layer_.name, fault),
                                .help = "delete the transition, or draw it again to a state"});
  return std::nullopt;
}

bool TransitionReader::is_left_out(const YamlNode& reference) const {
  return layer_.parts_elsewhere > 0 && !reference_in(reference).guid.empty();
}

std::string TransitionReader::words_for(Destination destination) const {
  if (destination.kind == Destination::Kind::exit) return "Exit";
  if (destination.kind == Destination::Kind::entry) {
    return fmt::format("the state machine `{}`", layer_.machines[destination.index].name);
  }
  return fmt::format("`{}`", layer_.states[destination.index].name);
}

void TransitionReader::read_conditions(const Object& object, Transition& transition) {
  for (const YamlNode& fields : object.fields["m_Conditions"].items()) {
    if (auto condition =
            context_.parameters.read_condition(fields, transition.words, layer_.diagnostics)) {
      transition.conditions.push_back(*condition);
    } else {
      transition.broken = true;
    }
  }
}

void TransitionReader::check_timing(const Object& object, const Origin& origin,
                                    Transition& transition) {
  const Span span = span_or(object.fields["m_HasExitTime"], object.header);
  if (!transition.exit_time && object.fields["m_Conditions"].items().empty()) {
    transition.broken = true;
    layer_.diagnostics.push_back(
        {.rule = "ignored-transition",
         .span = span,
         .message = transition.words + " has no exit time and no condition, so Unity ignores it",
         .help = "tick Has Exit Time or add a condition; if it is not needed, delete it"});
  } else if (transition.exit_time && origin.frozen) {
    transition.broken = true;
    layer_.diagnostics.push_back(
        {.rule = "dead-road",
         .severity = Severity::warning,
         .span = span,
         .message =
             transition.words + " is never taken: at speed 0 the state never reaches its exit time",
         .help = "give the state a speed, or untick Has Exit Time and use a condition"});
  }
}

}  // namespace animbus::unity
