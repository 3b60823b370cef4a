#include "read/unity/scene_draft.h"

#include <fmt/core.h>

namespace animbus::unity {
namespace {

Variable as_boolean(Variable variable) {
  variable.type = Type::boolean;
  variable.min = 0;
  variable.max = kOne;
  return variable;
}

}  // namespace

SceneDraft::SceneDraft(Scene& target, const std::vector<Parameter>& parameters, Purpose use,
                       SizeLimit& limit)
    : scene(target), builder(target), purpose(use), budget(limit) {
  for (const Parameter& parameter : parameters) {
    const bool trigger = parameter.kind == Parameter::Kind::trigger;
    const Variable variable{.name = variable_names_.claim(parameter.name),
                            .start = trigger ? 0 : parameter.start,
                            .trigger = trigger,
                            .input = !trigger,
                            .whole = parameter.kind == Parameter::Kind::whole,
                            .span = parameter.span};
    builder.add(parameter.is_boolean() ? as_boolean(variable) : variable);
  }
}

ClipId SceneDraft::clip_of(const Motion& motion, Span span) {
  const auto [known, is_new] = clips_.try_emplace(motion.clip);
  if (!is_new) return known->second;
  return known->second = builder.add(Clip{
             .name = motion.clip, .length = motion.playing_time(), .used = true, .span = span});
}

VarId SceneDraft::make_up(std::string_view name, Variable variable) {
  variable.name = variable_names_.claim(name);
  variable.is_made_up = true;
  variable.span = scene.span;
  return builder.add(as_boolean(std::move(variable)));
}

VarId SceneDraft::never_for(const Transition* broken) {
  const auto [entry, is_new] = nevers_.try_emplace(broken);
  if (is_new) entry->second = make_up(fmt::format("(never {})", nevers_.size()), {.trigger = true});
  return entry->second;
}

VarId SceneDraft::routing() {
  if (routing_ == kNone) routing_ = make_up("(routing)", {});
  return routing_;
}

VarId SceneDraft::missed() {
  if (missed_ == kNone) missed_ = make_up("(missed)", {.input = true});
  return missed_;
}

}  // namespace animbus::unity
