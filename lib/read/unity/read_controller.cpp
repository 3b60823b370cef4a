#include "read/unity/read_controller.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "read/unity/names.h"
#include "read/unity/read_behaviours.h"
#include "read/unity/read_layer.h"

namespace animbus::unity {
namespace {

/// The controller at the end of a chain of override controllers.
struct Base {
  const Asset* asset = nullptr;
  std::string guid;
  const Object* object = nullptr;
  /// The one nearest to the base comes first.
  std::vector<ClipOverrides> overrides;
};

const Object* main_object(const Asset& asset) {
  const Object* object = asset.first(ClassId::override_controller);
  if (object == nullptr) object = asset.first(ClassId::controller);
  if (object == nullptr) {
    asset.refuse("the file holds no animator controller",
                 "a merge may have lost it; restore the file from version control");
  }
  return object;
}

ClipOverrides read_overrides(const Base& file) {
  ClipOverrides overrides;
  for (const YamlNode& pair : file.object->fields["m_Clips"].items()) {
    const Reference original = reference_from(file.guid, pair["m_OriginalClip"]);
    const YamlNode& field = pair["m_OverrideClip"];
    const MotionReference replacement = {reference_from(file.guid, field), field.span};
    if (original.id != 0 && replacement.to.id != 0) overrides.emplace(original, replacement);
  }
  return overrides;
}

/// Only a warning: the base may be in a package that is not checked out.
[[noreturn]] void refuse_without_base(const Reference& base, Span span) {
  Diagnostic error{.rule = "unknown-name", .severity = Severity::warning, .span = span};
  if (base.id == 0) {
    error.message = "this override controller has no base controller, so it plays nothing";
    error.help = "set its Controller in Unity";
  } else {
    error.message = fmt::format("the base controller, with the GUID {}, was not found", base.guid);
    error.help = "run animbus on the file inside its project, with the `.meta` files checked out";
  }
  throw Refusal{error};
}

Base find_base(const Asset& first, OpenAssets& assets) {
  Base base{.asset = &first, .object = main_object(first)};
  std::set<const Object*> seen;
  while (base.object->type == ClassId::override_controller) {
    const YamlNode& field = base.object->fields["m_Controller"];
    const Span span = span_or(field, base.object->header);
    if (!seen.insert(base.object).second) {
      throw Refusal{{.rule = "bad-value",
                     .span = span,
                     .message = "this override controller is based on itself",
                     .help = "set its Controller to an animator controller in Unity"}};
    }
    base.overrides.insert(base.overrides.begin(), read_overrides(base));
    const Reference next = reference_from(base.guid, field);
    base.guid = next.guid;
    base.asset = next.id != 0 ? assets.open(next.guid) : nullptr;
    if (base.asset == nullptr) refuse_without_base(next, span);
    base.object = base.asset->find(next.id);
    if (base.object == nullptr || base.object->type != ClassId::controller) {
      base.object = main_object(*base.asset);
    }
  }
  return base;
}

void refuse_unity_4(const Object& machine) {
  if (machine.class_name != "StateMachine") return;
  throw Refusal{{.rule = "syntax",
                 .span = machine.header,
                 .message = "this controller is in the format of Unity 4, which is not read",
                 .help = "open the project in Unity 5 or later and save the controller again, for "
                         "instance with AssetDatabase.ForceReserializeAssets"}};
}

/// A synced layer has no states of its own, only other motions and behaviours for its source's.
void read_synced_layer(const LayerContext& context, const YamlNode& fields, Layer& source) {
  context.budget.spend(source.states.size());
  std::map<std::int64_t, MotionPtr> motions;
  std::map<std::int64_t, std::vector<UnfoundMotion>> unfound;
  for (const YamlNode& pair : fields["m_Motions"].items()) {
    const std::int64_t state = reference_in(pair["m_State"]).id;
    motions[state] = context.motions.read(pair["m_Motion"]);
    unfound[state] = context.motions.take_unfound();
  }
  std::map<std::int64_t, std::vector<Drive>> drives;
  for (const YamlNode& pair : fields["m_Behaviours"].items()) {
    read_behaviours(context, pair["m_StateMachineBehaviours"], source,
                    drives[reference_in(pair["m_State"]).id]);
  }
  const bool affects_timing = flag_in(fields["m_SyncedLayerAffectsTiming"]);
  const Fixed weight =
      std::clamp(nearest_fixed(number_in(fields["m_DefaultWeight"])), Fixed{0}, kOne);
  for (State& state : source.states) {
    append(state.drives, drives[state.id]);
    append(state.unfound_motions, unfound[state.id]);
    const MotionPtr& own = motions[state.id];
    state.shows_no_restart &=
        (!own || own->is_absent() || own->is_still) && drives[state.id].empty();
    if (!affects_timing) continue;
    state.motion = mix_of(state.motion, own ? own : no_motion(), weight);
    context.budget.check_depth(state.motion->depth);
  }
}

void read_layers(const LayerContext& context, const YamlNode& list, Controller& controller) {
  UniqueNames names;
  std::vector<std::string> synced;
  // By place in the file's list.
  std::map<double, std::size_t> with_states;
  for (const YamlNode& fields : list.items()) {
    const YamlNode& written = fields["m_Name"];
    const YamlNode& machine = fields["m_StateMachine"];
    const std::string name = names.claim(written.text());
    const Object* root = context.asset.find(machine, ClassId::state_machine);
    if (root != nullptr) refuse_unity_4(*root);
    if (number_in(fields["m_SyncedLayerIndex"], -1) >= 0) {
      synced.push_back(name);
    } else if (root != nullptr) {
      auto layer = read_layer(context, *root, name, span_or(written, fields.span));
      if (!layer) continue;
      layer->is_additive = flag_in(fields["m_BlendingMode"]);
      with_states[static_cast<double>(&fields - list.items().data())] = controller.layers.size();
      controller.layers.push_back(std::move(*layer));
    } else if (reference_in(machine).id != 0 && reference_in(machine).guid.empty()) {
      controller.diagnostics.push_back(
          {.rule = "missing-destination",
           .span = machine.span,
           .message = fmt::format("the state machine of layer `{}` is missing from the file", name),
           .help = "a merge may have lost it; restore the file from version control"});
    } else if (reference_in(machine).id != 0) {
      controller.remarks.push_back(
          fmt::format("layer `{}` gives no scene, since its states are in another file", name));
    }
  }
  for (const YamlNode& fields : list.items()) {
    const double index = number_in(fields["m_SyncedLayerIndex"], -1);
    if (!(index >= 0)) continue;
    const auto source = with_states.find(index);
    Layer stateless;
    read_synced_layer(context, fields,
                      source != with_states.end() ? controller.layers[source->second] : stateless);
  }
  if (!synced.empty()) {
    controller.remarks.push_back("a synced layer follows its source, and gives no scene: " +
                                 some_of(synced));
  }
}

}  // namespace

Controller read_controller(std::string_view bytes, OpenAssets& assets, SizeLimit& budget) {
  Base base = find_base(assets.open_first(bytes), assets);
  const YamlNode& fields = base.object->fields;
  if (fields["m_AnimatorLayers"].is_null()) {
    base.asset->refuse("the controller has no list of layers, so the file may be cut off",
                       "restore it from version control");
  }
  Parameters parameters(fields["m_AnimatorParameters"]);
  Motions motions(assets, base.guid, std::move(base.overrides), parameters, budget);

  Controller controller{.file = base.asset->source()->name(), .remarks = parameters.remarks()};
  read_layers({*base.asset, parameters, motions, budget}, fields["m_AnimatorLayers"], controller);
  controller.parameters = parameters.all();
  drop_drives_of_animated(controller);
  controller.all_motions_read = motions.all_read();
  return controller;
}

}  // namespace animbus::unity
